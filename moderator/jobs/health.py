"""Whether work is getting done, judged by what the database holds."""

from collections.abc import Callable
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Exists, OuterRef
from django.utils import timezone

from moderator.models import ClubClock, IncomingMail, MailboxCursor, OutgoingMail

MANY_RECIPIENTS = 3  # If fewer recipients than this are failing, their own servers are to blame.

started_at = timezone.now()


def troubles() -> list[str]:
    """Lists what is wrong. Time before startup is ignored, so an old backlog does not count."""
    now = timezone.now()
    return [
        trouble
        for minutes, is_so, trouble in _SIGNS
        if (since := now - timedelta(minutes=minutes)) > started_at and is_so(since)
    ]


def _beat_is_silent(since: datetime) -> bool:
    """Beat has a worker look at the clocks every minute."""
    return not ClubClock.objects.filter(checked_at__gte=since).exists()


def _inbox_is_stuck(since: datetime) -> bool:
    waiting = IncomingMail.objects.filter(outcome=IncomingMail.Outcome.WAITING)
    return waiting.filter(received_at__lt=since).exists()


def _outbox_is_stuck(since: datetime) -> bool:
    return _outbox_is_behind(since) and not _has_sent(since)


def _outbox_is_behind(since: datetime) -> bool:
    """Ignores postponed mail, and any mail queued behind it for the same player."""
    waiting = OutgoingMail.objects.waiting()
    earlier = waiting.filter(holder=OuterRef("holder"), pk__lt=OuterRef("pk"))
    return waiting.filter(~Exists(earlier), due_at__lt=since).exists()


def _sending_fails(since: datetime) -> bool:
    failing = OutgoingMail.objects.waiting().filter(created_at__lt=since).exclude(error="")
    about_one_mail = r"^SMTP(RecipientsRefused|DataError)"
    recipients = failing.values("address", "holder__player").distinct()[:MANY_RECIPIENTS]
    return not _has_sent(since) and (
        failing.exclude(error__regex=about_one_mail).exists() or len(recipients) == MANY_RECIPIENTS
    )


def _mailbox_is_unread(since: datetime) -> bool:
    read = MailboxCursor.objects.filter(read_at__gte=since)
    return bool(settings.TURNPOST_IMAP) and not read.exists()


def _has_sent(since: datetime) -> bool:
    return OutgoingMail.objects.filter(sent_at__gte=since).exists()


# Each row has the minutes that a trouble must last, its test, and its message.
_SIGNS: list[tuple[int, Callable[[datetime], bool], str]] = [
    (1, _inbox_is_stuck, "incoming mail is not being handled: look at the worker for moves"),
    (2, _outbox_is_stuck, "the outbox stands still: look at the workers for pictures and mail"),
    (3, _beat_is_silent, "nothing runs on schedule: look at beat, the broker and the workers"),
    (5, _sending_fails, "outgoing mail keeps failing: run check_mail"),
    (10, _mailbox_is_unread, "the club's mailbox cannot be read: run check_mail"),
    (15, _outbox_is_behind, "the outbox is more than 15 minutes behind"),
]
