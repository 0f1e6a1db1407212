"""Taking orders back, ending a game early, and resigning: what may need someone's word first.

Each function wants the game's lock held, raises `Refusal`, and either gives what to tell the
player or, having changed the game and told everyone, gives None.
"""

from collections.abc import Sequence
from datetime import datetime

from games import ledger
from games.models import Game, LedgerEntry, Source, Tenure
from games.rules.refusal import Refusal
from games.rules.view import Choice
from games.rules.wording import listed
from moderator import referee
from moderator.models import Clock, Motion, PendingCorrection
from moderator.outbox import memos, notices, remedies
from moderator.outbox.notices import Answer

Kind = Motion.Kind

UNSEEN = "A newer request is waiting. Answer the mail or page that shows it."

_BY_HAND = (Source.MAIL, Source.WEB, Source.API)
_REPLIES = (Choice("agree", "to allow it"), Choice("object", "to play on as things are"))


def undo(game: Game, holder: Tenure, source: Source, answer: Answer, seen: int) -> str | None:
    """At once if it touches nobody else. Otherwise those affected are asked."""
    _check_running(game)
    entries, seat = _since_last_submission(game, holder), holder.seat.number
    later = game.entries.filter(number__gt=seen)
    causes = later.filter(seat=seat, source__in=_BY_HAND).values("cause").distinct()
    if any(map(ledger.is_rewrite, later)) or causes.count() > 1:
        raise Refusal(
            "Undo", "Much has happened since that mail. Reply to this one if you mean it."
        )
    acted = {e.seat for e in entries if e.source != Source.FORCED and e.seat != seat}
    people = _other_people(game, holder)
    # A bot cannot speak for itself, and a card that was seen was seen to everyone's cost.
    concerns_all = any(e.payload["revealed"] or e.source == Source.BOT for e in entries)
    asked = [other for other in people if concerns_all or other.seat.number in acted]
    if not asked:
        referee.take_back(holder, entries, source, {holder: answer})
        return None
    own = [f'"{e.payload["order"][:40]}"' for e in entries if e.cause == entries[0].cause][:1]
    since = f", and the {len(entries) - 1} after it" if len(entries) > 1 else ""
    return _ask(game, holder, Kind.UNDO, asked, f"to take back the order {listed(own)}{since}")


def end_game(game: Game, holder: Tenure, source: Source, answer: Answer) -> str | None:
    _check_running(game)
    if asked := _other_people(game, holder):
        return _ask(
            game, holder, Kind.END, asked, "to end the game now, with the scores as they stand"
        )
    referee.end_game(holder, source, {holder: answer})
    return None


def agree(
    game: Game, holder: Tenure, source: Source, answer: Answer, as_of: datetime
) -> str | None:
    """`as_of` dates the mail that they answer, since a yes is only to what they have seen."""
    motion = _waiting_for(game, holder, as_of)
    motion.waiting_for.remove(holder.seat.number)
    holders = game.holders()
    if waiting := [holders[seat] for seat in motion.waiting_for]:
        motion.save()
        return f"You have agreed. It still waits for {listed(waiting)}."
    motion.delete()
    if motion.kind == Kind.END:
        referee.end_game(motion.proposer, source, {holder: answer})
    else:
        entries = _since_last_submission(game, motion.proposer)
        referee.take_back(motion.proposer, entries, source, {holder: answer}, was_agreed=True)
    return None


def object_to(game: Game, holder: Tenure, as_of: datetime) -> str:
    motion = _waiting_for(game, holder, as_of)
    motion.delete()
    for other in game.holders():
        if other == motion.proposer or other.seat.number in set(motion.waiting_for) - {
            holder.seat.number
        }:
            notices.tell(
                game, other, notices.Kind.NOTICE, f"{holder} has objected, so play goes on."
            )
    return "You have objected, so play goes on."


def resign(game: Game, holder: Tenure) -> str:
    _check_running(game)
    holder.motions.get_or_create(game=game, kind=Kind.RESIGN)
    return (
        'To give up your seat for good, reply "confirm resign". The bot will then finish the game '
        "in your place. Until you do, nothing changes."
    )


def confirm_resign(game: Game, holder: Tenure, source: Source, as_of: datetime) -> str | None:
    _check_running(game)
    if not holder.motions.filter(kind=Kind.RESIGN, made_at__lte=as_of).exists():
        return resign(game, holder)
    policy = Clock.objects.filter(game=game).values_list("policy", flat=True).first()
    if policy in (None, Clock.Policy.MODERATOR):
        news = "The bot has taken their seat, so that the others can finish."
        remedy = remedies.in_the_panel("To seat a member there instead", "game", game.pk)
        memos.tell_moderators(memos.Memo(f"{holder} has resigned from {game}", [news, remedy]))
    referee.hand_to_bot(holder, source, "You have resigned", plays_safe=policy == Clock.Policy.SAFE)
    return None


def _check_running(game: Game) -> None:
    if game.to_move is None:
        raise Refusal("Game over", "The game has ended.")


def _other_people(game: Game, holder: Tenure) -> list[Tenure]:
    return [other for other in game.holders() if other != holder and other.player]


def _since_last_submission(game: Game, holder: Tenure) -> list[LedgerEntry]:
    """The orders from the start of the holder's last submission to now."""
    orders = ledger.orders_in_force(list(game.entries.filter(number__gte=holder.from_entry)))
    own = [e for e in orders if e.seat == holder.seat.number and e.source in _BY_HAND]
    if not own:
        raise Refusal("Undo", "You have sent no orders that could be taken back.")
    since = game.entries.filter(number__gt=own[-1].cause, source=Source.MODERATOR)
    if since.exclude(kind__in=ledger.BESIDE_THE_GAME).exists():
        raise Refusal(
            "Undo",
            "A moderator has corrected the game since your last orders, and only a moderator can "
            'go back past that. Write "moderator" and what you would like.',
        )
    return [entry for entry in orders if entry.number >= own[-1].cause]


def _ask(game: Game, proposer: Tenure, kind: Kind, asked: Sequence[Tenure], what: str) -> str:
    if pending := game.motions.exclude(kind=Kind.RESIGN).first():
        whose = "Your" if pending.proposer == proposer else f"{pending.proposer}'s"
        raise Refusal("One request at a time", f"{whose} request is still waiting for an answer.")
    correction = PendingCorrection.objects.filter(game=game).first()
    if correction and correction.waiting_for:
        raise Refusal("One request at a time", "A moderator's is still waiting for an answer.")
    game.motions.create(
        proposer=proposer,
        kind=kind,
        waiting_for=[other.seat.number for other in asked],
    )
    for other in asked:
        request = f"{proposer} would like {what}. The request lapses if anyone moves."
        lead = f"{proposer} asks for your agreement."
        notices.tell(game, other, notices.Kind.REQUEST, request, lead=lead, choices=_REPLIES)
    return f"That needs the agreement of {listed(asked)}, which has been asked for."


def _waiting_for(game: Game, holder: Tenure, as_of: datetime) -> Motion:
    motion = game.motions.exclude(kind=Kind.RESIGN).first()
    if motion is None or holder.seat.number not in motion.waiting_for:
        raise Refusal("Requests", "No request is waiting for your answer.")
    if motion.made_at > as_of:
        raise Refusal("Requests", UNSEEN)
    return motion
