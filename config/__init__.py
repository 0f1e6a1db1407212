"""Settings, URLs, the Celery app and the `turnpost` command."""

from config.celery import app as celery_app

__all__ = ["celery_app"]
