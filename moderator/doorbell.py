"""Waking a worker. The database is the truth, so a ring that is lost only costs a sweep."""

import logging
from typing import Any

from celery import current_app
from celery.signals import celeryd_init
from django.db import transaction

logger = logging.getLogger(__name__)


def ring(task: str, *arguments: int | None, **options: Any) -> None:
    """Queue one of `moderator.tasks` once the current transaction has committed."""

    def send() -> None:
        try:
            current_app.signature(f"moderator.tasks.{task}", arguments).apply_async(**options)
        except Exception as error:  # Whatever the broker does, the work is already safe.
            logger.warning("The broker is out of reach, so the sweep will run %s: %s", task, error)

    transaction.on_commit(send)


@celeryd_init.connect
def never_put_tasks_back(**_: object) -> None:
    """A worker that has lost Redis would try to, and crash in the attempt (Celery 5.7)."""
    from kombu.transport import redis

    redis.Channel.do_restore = False
