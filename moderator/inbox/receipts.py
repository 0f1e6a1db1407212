"""Keeping what came of a mail, since an answer's own row is emptied once it is sent."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db.models import Q

from moderator.models import IncomingMail, OutgoingMail
from moderator.outbox import notices

Outcome = IncomingMail.Outcome

_ANSWERED = (Outcome.PLAYED, Outcome.ANSWERED, Outcome.REFUSED, Outcome.HELD, Outcome.UNANSWERED)
_READ = ("outcome", "sender", "in_reply_to", "reading", "error")


@contextmanager
def kept(mail: IncomingMail) -> Iterator[None]:
    """Act on a mail within this, in a transaction. It is then saved, with its answer."""
    latest = OutgoingMail.objects.order_by("-pk").values_list("pk", flat=True).first()
    yield
    if ours := mail.in_reply_to:
        mail.game_id = ours.game_id
    # A duplicate or a robot's mail takes no lock, so a new row would be about something else.
    if mail.outcome in _ANSWERED:
        mail.answer = OutgoingMail.objects.filter(_to_author(mail), pk__gt=latest or 0).last()
    if mail.outcome == Outcome.REFUSED and mail.answer:
        mail.error = _refusal(mail.answer)
    mail.save(update_fields=[*_READ, "game", "first_entry", "answer"])


def _to_author(mail: IncomingMail) -> Q:
    ours = mail.in_reply_to
    if ours and ours.holder and ours.holder.player:
        return Q(holder=ours.holder) | Q(address=ours.holder.player.email, holder=None)
    return Q(address=ours.address if ours else mail.sender, holder=None)


def _refusal(answer: OutgoingMail) -> str:
    content = notices.answer_in(answer)
    refusal = content.refusal if content else None
    return f"{refusal.rule}: {refusal.problem}" if refusal else ""
