"""The do-nothing pipeline, as settings for a service: store, append, and send four small mails.

It has Turnpost's listener, broker, workers and tables, and reads no mail and plays no rules.
"""

from config.settings import *  # noqa: F403

CELERY_IMPORTS = ["benchmarks.floor.work"]
