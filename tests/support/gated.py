"""Settings for a service whose pictures a test can hold up, and in which nothing times out."""

from config.settings import *  # noqa: F403

EMAIL_TIMEOUT = None
CELERY_IMPORTS = ["tests.support.gate"]
