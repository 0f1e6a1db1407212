"""The Celery app: `celery -A config worker`, `celery -A config beat`."""

import logging
import os

from celery import Celery
from celery.signals import after_setup_logger, after_setup_task_logger, celeryd_init, task_prerun

from config import logs, start_up

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")

app = Celery("turnpost")
app.set_default()  # Other threads must find this app too.
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks(["moderator", "moderator.leagues"])


@app.on_configure.connect
def stop_at_a_wrong_setting(**_: object) -> None:
    start_up.check_settings()


@after_setup_logger.connect
@after_setup_task_logger.connect
def keep_log_discreet(logger: logging.Logger, **_: object) -> None:
    """Gives the redacting formatter to the log handlers that Celery adds."""
    for handler in logger.handlers:
        handler.setFormatter(logs.Discreet())


@celeryd_init.connect
def prepare_worker(**_: object) -> None:
    from config import celery_internals  # This import is slow, and only workers need it.

    celery_internals.never_put_tasks_back()


@task_prerun.connect
def drop_dead_connections(**_: object) -> None:
    """Workers keep their database connection between tasks, and it may have died meanwhile."""
    from django.db import close_old_connections

    close_old_connections()
