"""Whether work is getting done, judged by what the database holds."""

import shutil
from collections.abc import Callable
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Exists, OuterRef
from django.utils import timezone

from moderator.models import ClubClock, IncomingMail, MailboxCursor, Outage, OutgoingMail

BLIP = timedelta(seconds=15)  # A shorter outage is not worth waking anyone.
MANY_RECIPIENTS = 3  # If fewer recipients than this are failing, their own servers are to blame.
LEAST_FREE = 50_000_000  # Bytes, which is room for the largest mail.

started_at = timezone.now()


def troubles() -> list[str]:
    """Lists what is wrong. Time before startup is ignored, so an old backlog does not count."""
    now, outage = timezone.now(), Outage.current()
    signs = _SIGNS if outage else _SIGNS + _SIGNS_OF_THE_OUTBOX
    found = [
        trouble
        for minutes, is_so, trouble in signs
        if (since := now - timedelta(minutes=minutes)) > started_at and is_so(since)
    ]
    if outage and now - max(outage.since, started_at) > BLIP:
        found.append(f"mail is not going out: {outage.said}")
    return [*found, "the disk is nearly full"] if is_disk_nearly_full() else found


def is_disk_nearly_full() -> bool:
    return shutil.disk_usage(settings.TURNPOST_DATA_DIR).free < LEAST_FREE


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
    waiting = OutgoingMail.objects.sendable()
    earlier = waiting.filter(holder=OuterRef("holder"), pk__lt=OuterRef("pk"))
    return waiting.filter(~Exists(earlier), due_at__lt=since).exists()


def _sending_fails(since: datetime) -> bool:
    failing = OutgoingMail.objects.sendable().filter(refused_since__lt=since)
    recipients = failing.values("address", "holder__player").distinct()[:MANY_RECIPIENTS]
    return len(recipients) == MANY_RECIPIENTS and not _has_sent(since)


def _mailbox_is_unread(since: datetime) -> bool:
    read = MailboxCursor.objects.filter(read_at__gte=since)
    return bool(settings.TURNPOST_IMAP) and not read.exists()


def _has_sent(since: datetime) -> bool:
    return OutgoingMail.objects.filter(sent_at__gte=since).exists()


# Each row has the minutes that a trouble must last, its test, and its message.
_Signs = list[tuple[int, Callable[[datetime], bool], str]]
_SIGNS: _Signs = [
    (1, _inbox_is_stuck, "incoming mail is not being handled: look at the worker for moves"),
    (3, _beat_is_silent, "nothing runs on schedule: look at beat, the broker and the workers"),
    (10, _mailbox_is_unread, "the club's mailbox cannot be read: run check_mail"),
]
_SIGNS_OF_THE_OUTBOX: _Signs = [  # An outage would explain any of these.
    (2, _outbox_is_stuck, "the outbox stands still: look at the workers for pictures and mail"),
    (5, _sending_fails, "outgoing mail keeps failing: run check_mail"),
    (15, _outbox_is_behind, "the outbox is more than 15 minutes behind"),
]
