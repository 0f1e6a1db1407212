"""Taking a mail's row to work on it, in a way that outlives the worker.

A lease puts the row's `due_at` off, and adds one to `unfinished` until the worker comes back. So if
the worker dies the row soon falls due again, and a row that kills every worker can be told.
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
    """Of two workers that try for a row, one is told False."""
    now = timezone.now()
    due = rows.filter(due_at__lte=now)
    return bool(due.update(due_at=now + LEASE, unfinished=F("unfinished") + 1, **changes))


def release(rows: QuerySet[Any], until: datetime | None = None, **changes: Any) -> None:
    rows.update(due_at=until or timezone.now(), unfinished=0, **changes)


def is_poison(row: Leased) -> bool:
    """Of a row as it was read before its lease was taken."""
    return bool(row.unfinished >= MAX_DEATHS)
