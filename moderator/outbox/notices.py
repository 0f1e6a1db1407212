"""Who is owed which mail. These rows commit with the move, so a crash loses no notice."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import msgspec

from games.models import Game, Tenure
from games.rules.refusal import Refusal
from moderator import doorbell
from moderator.models import OutgoingMail

Kind = OutgoingMail.Kind


@dataclass(frozen=True)
class Answer:
    """What a mail says to its recipient alone, about orders that they sent."""

    message_id: str = ""
    orders: Sequence[str] = ()
    ignored: Sequence[str] = ()
    refusal: Refusal | None = None
    remarks: Sequence[str] = ()


def tell_table(game: Game, holders: Sequence[Tenure], answers: Mapping[Tenure, Answer]) -> None:
    """One mail for each person. The player to move comes first, as the game waits for them."""
    people = [holder for holder in holders if holder.player]
    for holder in sorted(people, key=lambda each: each.seat.number != game.to_move):
        if game.to_move is None:
            kind = Kind.RESULT
        else:
            kind = Kind.TURN if holder.seat.number == game.to_move else Kind.UPDATE
        _write(game, holder, kind, answers.get(holder))
    doorbell.ring("send_mail", game.pk)


def refuse(game: Game, holder: Tenure, answer: Answer) -> None:
    _write(game, holder, Kind.REFUSED, answer)
    doorbell.ring("send_mail", game.pk)


def answer_in(mail: OutgoingMail) -> Answer | None:
    return msgspec.convert(mail.answer, Answer) if mail.answer else None


def _write(game: Game, holder: Tenure, kind: Kind, answer: Answer | None) -> None:
    earlier = holder.mails.exclude(status=OutgoingMail.Status.FAILED).order_by("-pk")
    OutgoingMail.objects.create(
        game=game,
        holder=holder,
        kind=kind,
        position_number=game.position_number,
        order_count=game.order_count,
        news_after=earlier.values_list("head_number", flat=True).first() or 0,
        head_number=game.head_number,
        position=game.position,
        answer=msgspec.to_builtins(answer),
    )
