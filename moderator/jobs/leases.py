"""Leases on mail rows, so that a worker's death loses no work.

A lease postpones the row's `due_at`, and adds one to `unfinished` until it is released. If the
worker dies, the row soon falls due again. A high count marks a poison row that kills every worker.
"""

from datetime import datetime, timedelta
from typing import Any, Protocol

from django.db.models import F, QuerySet
from django.utils import timezone

LEASE = timedelta(seconds=20)  # After this, a worker is taken to have died.
MAX_DEATHS = 5
POISON_REASON = f"Its worker stopped {MAX_DEATHS} times in a row before it was done."


class Leased(Protocol):
    unfinished: Any


def take(rows: QuerySet[Any], **changes: Any) -> bool:
    """Leases the rows that are due. If two workers race for a row, one of them gets False."""
    now = timezone.now()
    due = rows.filter(due_at__lte=now)
    return bool(due.update(due_at=now + LEASE, unfinished=F("unfinished") + 1, **changes))


def release(rows: QuerySet[Any], until: datetime | None = None, **changes: Any) -> None:
    rows.update(due_at=until or timezone.now(), unfinished=0, **changes)


def is_poison(row: Leased) -> bool:
    """Expects the row as it was read before its lease was taken."""
    return bool(row.unfinished >= MAX_DEATHS)
