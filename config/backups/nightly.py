"""The backups that Turnpost makes by itself, and how long they stay."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, time, timedelta
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from django.utils import timezone

from config.backups import backup
from config.saved_settings import KEY_FILE
from moderator import files
from moderator.outbox import memos

NIGHTLY, BEFORE_UPGRADE = "nightly", "before-upgrade"
HOUR = time(3, 30)  # This is in the club's time zone.
UPGRADES_KEPT, UPGRADES_KEPT_FOR = 3, timedelta(days=30)
LOOK_SECONDS, RETRY_SECONDS = 60, 3600

logger = logging.getLogger(__name__)


@contextmanager
def watchman() -> Iterator[Callable[[], bool]]:
    """Runs backups in a thread rather than a Celery task, so that they never delay a move."""
    stop = threading.Event()
    thread = threading.Thread(target=_watch, args=[stop], daemon=True)
    thread.start()
    try:
        yield thread.is_alive
    finally:
        stop.set()  # A backup that is cut short is made again at the next start.


def _watch(stop: threading.Event) -> None:
    wait, has_told = 1, False
    while not stop.wait(wait):
        try:
            attend()
            wait, has_told = LOOK_SECONDS, False
        except Exception as error:
            logger.exception("The nightly backup failed, and will be tried again in an hour")
            wait, has_told = RETRY_SECONDS, has_told or _tell_moderators(error)
        finally:
            connection.close()


def attend() -> None:
    prune()  # First too, as a full disk may be why the last backup failed.
    if settings.TURNPOST_BACKUPS and _is_due():
        backup.make(backup.shelf() / backup.name_for(NIGHTLY))
        prune()


def _is_due() -> bool:
    """Whether last night's backup is missing. A new club waits for its first night."""
    now = timezone.localtime()
    last_night = datetime.combine(now.date(), HOUR, now.tzinfo)
    if last_night > now:
        last_night -= timedelta(days=1)
    newest = next(iter(_newest_first(NIGHTLY)), settings.TURNPOST_DATA_DIR / KEY_FILE)
    return _written(newest) < last_night or _is_misdated(newest)


def prune() -> None:
    """Deletes expired automatic backups and drafts. Manual backups are never deleted."""
    now, upgrades = timezone.now(), _newest_first(BEFORE_UPGRADE)
    drafts = backup.shelf().glob(f".*{files.DRAFT}")
    expired = [
        *(_newest_first(NIGHTLY)[settings.TURNPOST_BACKUPS :] if settings.TURNPOST_BACKUPS else []),
        *upgrades[UPGRADES_KEPT:],
        *(path for path in upgrades if now - _written(path) > UPGRADES_KEPT_FOR),
        *(path for path in drafts if now - _written(path) > timedelta(hours=12)),
    ]
    for path in expired:
        path.unlink(missing_ok=True)


def _newest_first(occasion: str) -> list[Path]:
    paths = backup.shelf().glob(f"{occasion}-????-??-??-??????.zip")
    return sorted(paths, key=lambda path: (not _is_misdated(path), _written(path)), reverse=True)


def _is_misdated(path: Path) -> bool:
    """Whether a wrong clock dated this file in the future, which would block new backups."""
    return _written(path) > timezone.now() + timedelta(hours=1)


def _written(path: Path) -> datetime:
    return datetime.fromtimestamp(path.stat().st_mtime, timezone.get_current_timezone())


def _tell_moderators(error: Exception) -> bool:
    why = str(error) if isinstance(error, CommandError) else "The server's log says why."
    again = "Turnpost tries again every hour. Please tell whoever looks after the server."
    try:
        return memos.tell_moderators(memos.Memo("Last night's backup failed", [why, again]))
    except Exception:  # A full disk also stops the mail from being enqueued.
        return False
