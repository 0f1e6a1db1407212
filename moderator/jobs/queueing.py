"""Enqueues Celery tasks. The work is in the database, so the sweep makes up for a lost task."""

import logging
from typing import Any

from celery import current_app
from django.db import transaction

logger = logging.getLogger(__name__)


def enqueue(task: str, *arguments: int | None, **options: Any) -> None:
    """Queue one of `moderator.tasks` once the current transaction has committed."""

    def send() -> None:
        try:
            current_app.signature(f"moderator.tasks.{task}", arguments).apply_async(**options)
        except Exception as error:  # Whatever the broker does, the work is already safe.
            logger.warning("The broker is out of reach, so the sweep will run %s: %s", task, error)

    transaction.on_commit(send)
