"""Celery."""

from config import environment as env
from config.settings.club import TURNPOST_EMBEDDED

SWEEP_SECONDS = 3

CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False  # The sweep makes up for a lost task.
CELERY_DB_REUSE_MAX = 1000
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_BEAT_SCHEDULER = "celery.beat:Scheduler"  # Keeps no file.
CELERY_BEAT_SCHEDULE = {
    "sweep": {
        "task": "moderator.tasks.sweep",
        "schedule": SWEEP_SECONDS,
        "options": {"expires": SWEEP_SECONDS},
    },
    "clocks": {"task": "moderator.tasks.check_clocks", "schedule": 60, "options": {"expires": 60}},
    "digests": {"task": "moderator.tasks.write_digests", "schedule": 600},
    "purge": {"task": "moderator.tasks.purge_mail", "schedule": 3600},
    "summary": {"task": "moderator.tasks.sum_up_week", "schedule": 600},
    "leagues": {
        "task": "moderator.leagues.tasks.run_leagues",
        "schedule": 60,
        "options": {"expires": 60},
    },
}
if TURNPOST_EMBEDDED:
    CELERY_BROKER_URL = "memory://localhost/"
    CELERY_BROKER_TRANSPORT_OPTIONS = {"polling_interval": 0.02}
    CELERY_WORKER_PREFETCH_MULTIPLIER = 0  # With a limit, the memory transport stalls.
else:
    CELERY_BROKER_URL = env.read("REDIS_URL", env.redis_url, "", "redis://127.0.0.1:6379/0")
    CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_connect_timeout": 1, "socket_timeout": 5}
    CELERY_BROKER_CONNECTION_MAX_RETRIES = None
    CELERY_WORKER_PREFETCH_MULTIPLIER = 1
    CELERY_TASK_ACKS_LATE = CELERY_TASK_REJECT_ON_WORKER_LOST = True
