"""Mail that shows no position: questions, invitations, and answers from the club."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import msgspec

from games.models import Player
from games.rules.view import Choice, Section
from moderator.jobs import queueing
from moderator.models import OutgoingMail, Question
from moderator.transport import addresses

Kind = OutgoingMail.Kind


@dataclass(frozen=True)
class Memo:
    headline: str  # Also the subject.
    paragraphs: Sequence[str] = ()
    sections: Sequence[Section] = ()
    choices: Sequence[Choice] = ()
    message_id: str = ""  # The Message-ID of the mail that this memo answers.


def send(
    address: str,
    memo: Memo,
    kind: Kind = Kind.CLUB,
    question: Question | None = None,
    *,
    is_for_stranger: bool = False,
) -> OutgoingMail:
    mail = OutgoingMail.objects.create(
        address=address,
        kind=kind,
        memo=msgspec.to_builtins(memo),
        question=question,
        is_for_stranger=is_for_stranger,
    )
    if not (kind in OutgoingMail.IN_BULK or is_for_stranger):
        queueing.enqueue("send_mail", None)
    elif not OutgoingMail.objects.bulletins().due().exclude(pk=mail.pk).exists():
        queueing.enqueue("send_bulletins")  # Only once, or hundreds of tasks would fill the queue.
    return mail


def moderators() -> list[Player]:
    """Returns the active moderators who have a real address."""
    active = Player.objects.filter(is_moderator=True, is_active=True).order_by("name")
    return list(active.exclude(email=addresses.PLACEHOLDER))


def send_bulletin(copies: Mapping[str, Memo]) -> list[OutgoingMail]:
    """Stores each address's own copy of a bulletin, in one query."""
    mails = OutgoingMail.objects.bulk_create(
        OutgoingMail(address=address, kind=Kind.BULLETIN, memo=msgspec.to_builtins(memo))
        for address, memo in copies.items()
    )
    queueing.enqueue("send_bulletins")
    return mails


def tell_moderators(
    memo: Memo, question: Question | None = None, kind: Kind = Kind.MODERATOR
) -> bool:
    """Returns False if no moderator has a real address."""
    reachable = moderators()
    for moderator in reachable:
        send(moderator.email, memo, kind, question)
    return bool(reachable)


def memo_in(mail: OutgoingMail) -> Memo:
    return msgspec.convert(mail.memo, Memo)
