"""Erases the contents of old mail, once nobody is likely to ask about it."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from moderator.models import IncomingMail, OutgoingMail, Question

Outcome = IncomingMail.Outcome

RECENT = timedelta(days=30)  # Earlier purges have seen to anything older.


@transaction.atomic
def purge() -> None:
    """Keeps the rows and their hashes, so that a duplicate is still recognised."""
    now = timezone.now()
    cutoff = now - timedelta(days=settings.TURNPOST_KEEP_MAIL_DAYS)
    kept = IncomingMail.objects.filter(received_at__lt=cutoff, is_purged=False)
    old = kept.exclude(outcome=Outcome.WAITING)
    Question.objects.open().filter(mail__in=old).update(settled_at=now)
    old.filter(outcome=Outcome.HELD).update(outcome=Outcome.DISCARDED)
    old.update(is_purged=True, raw=b"", reading=None, error="", recipient="", return_path="")
    remembered = OutgoingMail.objects.filter(created_at__lt=cutoff, created_at__gt=cutoff - RECENT)
    remembered.exclude(words=b"").update(words=b"")
    unsent = OutgoingMail.objects.filter(status=OutgoingMail.Status.FAILED, created_at__lt=cutoff)
    unsent.update(position="", answer=None, memo=None, is_dismissed=True)
