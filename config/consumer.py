"""The part of a Celery worker that listens to Redis."""

from functools import partial
from typing import Any

from celery.worker import consumer

RETRY = 2  # Seconds. Celery's own wait grows to 30, and no setting reaches it.


class Consumer(consumer.Consumer):
    def ensure_connected(self, conn: Any) -> Any:
        """So play resumes as soon after a long outage as after a short one."""
        conn.ensure_connection = partial(
            conn.ensure_connection, interval_start=RETRY, interval_step=0
        )
        return super().ensure_connected(conn)
