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
    message_id: str = ""  # Of the mail that it answers.


def send(
    address: str, memo: Memo, kind: Kind = Kind.CLUB, question: Question | None = None
) -> OutgoingMail:
    content = msgspec.to_builtins(memo)
    mail = OutgoingMail.objects.create(address=address, kind=kind, memo=content, question=question)
    if kind not in OutgoingMail.IN_BULK:
        queueing.enqueue("send_mail", None)
    elif not OutgoingMail.objects.bulletins().exclude(pk=mail.pk).exists():
        queueing.enqueue("send_bulletins")  # Once, as hundreds of rings would fill the queue.
    return mail


def moderators() -> list[Player]:
    """Those whom a mail can reach."""
    active = Player.objects.filter(is_moderator=True, is_active=True).order_by("name")
    return list(active.exclude(email=addresses.PLACEHOLDER))


def send_bulletin(copies: Mapping[str, Memo]) -> list[OutgoingMail]:
    """Each address's own copy, stored in one go."""
    mails = OutgoingMail.objects.bulk_create(
        OutgoingMail(address=address, kind=Kind.BULLETIN, memo=msgspec.to_builtins(memo))
        for address, memo in copies.items()
    )
    queueing.enqueue("send_bulletins")
    return mails


def tell_moderators(
    memo: Memo, question: Question | None = None, kind: Kind = Kind.MODERATOR
) -> bool:
    """Whether there was any moderator with a real address."""
    reachable = moderators()
    for moderator in reachable:
        send(moderator.email, memo, kind, question)
    return bool(reachable)


def memo_in(mail: OutgoingMail) -> Memo:
    return msgspec.convert(mail.memo, Memo)
