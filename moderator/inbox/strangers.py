"""Which mail from outside the club is answered. Most of it is spam with a forged sender."""

from datetime import timedelta

from django.utils import timezone

from moderator.models import IncomingMail, OutgoingMail, Question
from moderator.reader.commands import WAYS_IN
from moderator.reader.sorting import Reading

MOST_A_DAY = 5  # Answers to one address, which may be a forger's victim.
MOST_WAITING = 1000  # Answers to all strangers together. See `outbox.budget`.
MOST_CHAT = 8  # Lines.

_FOOTER_WORDS = ("unsubscribe", "yes", "no", "mine")


def asks_for_something(address: str, read: Reading) -> bool:
    """Spam has words like "Help" and "Unsubscribe" too, among many lines of its own."""
    verbs = {command.verb for command in read.commands}
    if "unsubscribe" in verbs and Question.objects.filter(address=address).exists():
        return True
    is_brief = len(read.ignored) <= MOST_CHAT
    return bool(verbs & set(WAYS_IN) or (verbs - set(_FOOTER_WORDS) and is_brief))


def has_had_enough(mail: IncomingMail) -> bool:
    day_ago = timezone.now() - timedelta(days=1)
    theirs = IncomingMail.objects.filter(sender=mail.sender, received_at__gt=day_ago)
    waiting = OutgoingMail.objects.waiting().filter(game=None, is_for_stranger=True)
    return theirs.exclude(answer=None).count() >= MOST_A_DAY or waiting.count() > MOST_WAITING
