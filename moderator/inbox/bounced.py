"""Acting on a bounce."""

from datetime import timedelta

from django.utils import timezone

from moderator.inbox.letter import Letter
from moderator.models import OutgoingMail
from moderator.outbox import bouncing
from moderator.reader import bounces
from moderator.transport import addresses

LONGEST_DELIVERY = timedelta(days=7)


def note(letter: Letter) -> OutgoingMail | None:
    """Flags the address after a hard bounce. Returns the mail that bounced, if it is ours."""
    bounce = bounces.read(letter.message)
    sent = OutgoingMail.objects.exclude(address="").order_by("-pk")
    tokens = [letter.token, *addresses.tokens_in_returned_mail(letter.raw)]
    ours = sent.filter(token__in=tokens).first()
    if ours is None and not any(tokens):  # Some servers return nothing of the mail.
        lately = sent.filter(sent_at__gt=timezone.now() - LONGEST_DELIVERY)
        ours = lately.filter(address__in=bounce.recipients[:20]).first()
    if ours and bounce.is_hard:
        bouncing.flag(ours, ours.address, bounce.reason)
    return ours
