"""The Celery app: `celery -A config worker`, `celery -A config beat`."""

import os

from celery import Celery
from celery.signals import task_prerun

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")

app = Celery("turnpost")
app.set_default()  # Threads other than this one must find it too.
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks(["moderator", "moderator.leagues"])


@task_prerun.connect
def drop_dead_connections(**_: object) -> None:
    """Workers keep their database connection between tasks, and it may have died meanwhile."""
    from django.db import close_old_connections

    close_old_connections()
