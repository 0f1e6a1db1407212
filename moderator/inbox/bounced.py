"""Acting on a bounce, whether it came as a mail or as a mail service's event."""

from collections.abc import Iterable
from datetime import timedelta

from django.utils import timezone

from moderator.inbox.letter import Letter
from moderator.models import OutgoingMail
from moderator.outbox import bouncing, failures
from moderator.reader import bounces
from moderator.transport import addresses, replies

LONGEST_DELIVERY = timedelta(days=7)


def note(letter: Letter) -> OutgoingMail | None:
    """Returns the mail that bounced, if it is ours."""
    bounce = bounces.read(letter.message)
    ours = find([letter.token, *addresses.tokens_in_returned_mail(letter.raw)], bounce.recipients)
    if ours and bounce.is_hard:
        act(ours, bounce.reason, bounce.explanation)
    return ours


def find(tokens: Iterable[str], recipients: list[str]) -> OutgoingMail | None:
    sent = OutgoingMail.objects.exclude(address="").order_by("-pk")
    if tokens := list(filter(None, tokens)):
        return sent.filter(token__in=tokens).first()
    # Some servers return nothing of the mail.
    lately = sent.filter(sent_at__gt=timezone.now() - LONGEST_DELIVERY)
    return lately.filter(address__in=recipients[:20]).first()


def act(ours: OutgoingMail, reason: str, explanation: Iterable[str] = ()) -> None:
    """Flags the address, unless it was the club's own provider that kept the mail back."""
    limit = next(filter(replies.tells_of_a_limit, [reason, *explanation]), None)
    if limit and not replies.denies_the_mailbox(reason):
        failures.take_back(ours, limit)
    else:
        bouncing.flag(ours, ours.address, reason)
