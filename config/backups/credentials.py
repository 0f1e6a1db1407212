"""What a club has outside its database: the secret key and the saved settings."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.utils import timezone

from config import environment as env
from config import saved_settings, settings_env
from config.backups.archive import Belongings
from config.saved_settings import KEY_FILE, NEW_KEY, SAVED_FILE
from games.rules.wording import listed
from moderator import files

# With these, a restored club would run on the old one's database, or take its tasks.
LEFT_BEHIND = {"DATABASE_URL", "REDIS_URL", "TURNPOST_DATA_DIR"}

_OAUTH = "refresh_token"  # `moderator.transport.oauth` stores renewed tokens under this name.


def pack() -> Belongings:
    """Collects the secrets, except values set in the environment, which must reach no file."""
    names, folder = sorted(env.names - LEFT_BEHIND), settings.TURNPOST_DATA_DIR
    saved = saved_settings.read(folder)  # Read again, because `setup` may have run since start-up.
    return Belongings(
        secret_key=settings.SECRET_KEY,
        address=settings.TURNPOST_ADDRESS,
        saved={name: saved[name] for name in names if name in saved},
        in_environment=[name for name in names if os.environ.get(name, "").strip()],
        refresh_tokens={path.suffix: path.read_text() for path in folder.glob(f"{_OAUTH}.*")},
    )


@contextmanager
def unpacked(packed: Belongings, *, is_trial: bool) -> Iterator[list[str]]:
    """Writes the secrets to the data folder, undoing that on error. Yields operator notes."""
    folder = settings.TURNPOST_DATA_DIR
    wanted = {} if is_trial else {n: v for n, v in packed.saved.items() if n in env.names}
    if packed.address != settings.TURNPOST_ADDRESS:
        wanted["TURNPOST_ADDRESS"] = packed.address
    new = {name: value for name, value in wanted.items() if not env.given(name)}
    notes = []
    if kept := [name for name in wanted if name not in new and env.text(name) != wanted[name]]:
        notes.append(f"Set here already, and left so although the backup differs: {listed(kept)}.")
    if "TURNPOST_ADDRESS" in kept:
        notes.append(f"Replies to old mails need TURNPOST_ADDRESS={packed.address}.")
    missing = [name for name in packed.in_environment if name not in new and not env.given(name)]
    if missing and not is_trial:
        notes.append(
            f"The old club had these in its environment. Set them here: {listed(missing)}."
        )

    texts = {folder / KEY_FILE: packed.secret_key}
    for ending, token in () if is_trial else packed.refresh_tokens.items():
        if not (path := (folder / _OAUTH).with_suffix(ending)).exists():
            texts[path] = token
    if settings.SECRET_KEY not in (packed.secret_key, NEW_KEY):  # The old key may still be needed.
        aside = folder / f"{KEY_FILE}.until-{timezone.localtime():%Y-%m-%d-%H%M%S}"
        texts = {aside: settings.SECRET_KEY} | texts
        notes.append(f"The backup's secret key is in use. The one that was here is now {aside}.")
    paths = [*texts, folder / SAVED_FILE, folder / settings_env.FILE]
    before = {path: path.read_bytes() for path in paths if path.exists()}
    try:
        for path, text in texts.items():
            files.write(path, text.encode())
        if new:
            env.save(folder, new)
        yield notes
    except BaseException:
        for path in reversed(paths):
            if path in before:
                files.write(path, before[path])
            else:
                path.unlink(missing_ok=True)
        raise
