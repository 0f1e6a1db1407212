"""Leases on mail rows, so that a worker's death loses no work.

A lease postpones the row's `due_at`, and adds one to `unfinished` until it is released. If the
worker dies, the row soon falls due again. A high count marks a poison row that kills every worker.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from typing import Any, Protocol

from django.db import Error, connection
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


def renew(rows: QuerySet[Any]) -> None:
    rows.filter(unfinished__gt=0).update(due_at=timezone.now() + LEASE)


def excuse(rows: QuerySet[Any]) -> None:
    """The database has failed, as on a full disk. The lease runs out, but counts as no death."""
    with suppress(Error):
        rows.update(unfinished=0)


@contextmanager
def kept_by(renewal: Callable[[], None]) -> Iterator[None]:
    """Keeps a lease through a long wait for a server, for as long as this process lives."""
    done = threading.Event()

    def keep() -> None:
        while not done.wait(LEASE.total_seconds() / 4):
            with suppress(Error):
                renewal()
            connection.close()

    keeper = threading.Thread(target=keep, daemon=True)
    keeper.start()
    try:
        yield
    finally:
        done.set()
        keeper.join()


def is_poison(row: Leased) -> bool:
    """Expects the row as it was read before its lease was taken."""
    return bool(row.unfinished >= MAX_DEATHS)
