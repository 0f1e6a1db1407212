"""What happens when new code first meets the club's data: back up, migrate, replay, or undo."""

from collections.abc import Collection
from contextlib import nullcontext
from typing import TextIO

from django.conf import settings
from django.core.management import CommandError

from config import saved_settings, settings_env
from config.backups import backup, nightly, release, replays
from config.backups.schema import Schema, all_or_nothing
from games import audit

STOPPED = 3  # This exit status tells systemd not to restart the service.


def run(out: TextIO, *, despite: Collection[int] = (), back_up: bool = True) -> bool:
    """Upgrades the club if its code or schema has changed, and returns whether it did."""
    was_needed = _upgrade(out, despite, back_up=back_up)
    if ((folder := settings.TURNPOST_DATA_DIR) / settings_env.FILE).exists():
        saved = saved_settings.write(folder, saved_settings.read(folder))
        print(f"The settings of {settings_env.FILE} are now in {saved}.", file=out)
    for trouble in audit.title_troubles():
        print(trouble, file=out)
    return was_needed


def _upgrade(out: TextIO, despite: Collection[int], *, back_up: bool) -> bool:
    schema = Schema()
    if not schema.applied:
        with all_or_nothing():
            schema.bring_up_to_date()
        release.note_checked()
        return False
    backup.check_not_ahead(schema)
    if release.is_checked() and not schema.is_behind:
        return False

    print("Turnpost has changed since it last ran here, so it checks the club first.", file=out)
    path = backup.shelf() / backup.name_for(nightly.BEFORE_UPGRADE)
    if back_up:
        backup.make(path, out)
    try:
        _migrate_and_replay(schema, despite, out)
    except BaseException:
        path.unlink(missing_ok=True)  # Nothing changed, and a loop of restarts would fill the disk.
        raise
    release.note_checked()
    nightly.prune()
    if back_up:
        print(f"The club as it was before is in {path}.", file=out)
    return True


def _migrate_and_replay(schema: Schema, despite: Collection[int], out: TextIO) -> None:
    is_behind = schema.is_behind
    try:
        with all_or_nothing() if is_behind else nullcontext():
            if is_behind:
                schema.bring_up_to_date()
            replays.rebuild(despite, out)
    except replays.Unplayable as games:
        raise CommandError(
            f"{games}\nThe upgrade was stopped, and nothing was changed. Go back to the Turnpost "
            "that you had (or the package, if one is named), and send these lines to its "
            "maintainers. To go on all the same, as for a game that was damaged before, "
            f"run: upgrade {games.option}",
            returncode=STOPPED,
        ) from None
