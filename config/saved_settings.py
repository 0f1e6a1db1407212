"""The files in the data folder that settings come from: `settings.toml` and the secret key."""

import secrets
from contextlib import suppress
from pathlib import Path

import msgspec
from django.core.exceptions import ImproperlyConfigured

from config import settings_env
from games.rules.decoding import text_of
from moderator import files

SAVED_FILE, KEY_FILE = "settings.toml", "secret_key"

# The key that this process gives a folder which has none.
NEW_KEY = secrets.token_urlsafe(48)

_HEADING = b"# Saved by the setup command. The environment outranks it.\n"


def read(folder: Path) -> dict[str, str]:
    path = folder / SAVED_FILE
    try:
        unconverted = settings_env.read(folder)  # First, as another process may be converting it.
        text = text_of(path.read_bytes()) if path.exists() else ""
        saved = msgspec.toml.decode(text, type=dict[str, str | int])
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot read {error.filename} ({error.strerror}). Run Turnpost as the user who owns "
            "it, or set TURNPOST_DATA_DIR to another folder."
        ) from None
    except msgspec.DecodeError as error:
        raise ImproperlyConfigured(
            f'{path} cannot be read: {error}. Write each setting once, as NAME = "value", with '
            "straight quotes."
        ) from None
    return {name: str(value) for name, value in (saved | unconverted).items() if value != ""}


def write(folder: Path, values: dict[str, str]) -> Path:
    files.write(folder / SAVED_FILE, _HEADING + msgspec.toml.encode(values))
    settings_env.put_aside(folder)
    return folder / SAVED_FILE


def source_of(name: str, folder: Path) -> Path:
    return folder / (settings_env.FILE if name in settings_env.read(folder) else SAVED_FILE)


def secret_key(folder: Path) -> str:
    """The installation's key, made on first use, along with the folder."""
    path = folder / KEY_FILE
    try:
        if not path.exists():
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with suppress(FileExistsError):  # Of two processes that start at once, one key wins.
                files.write(path, NEW_KEY.encode(), overwrite=False)
        key = path.read_text("ascii", "ignore").strip()
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot use {folder} ({error.strerror}). Set TURNPOST_DATA_DIR to a writable folder."
        ) from None
    if not key:
        raise ImproperlyConfigured(
            f"{path} is empty. Delete it to have a new key made, which signs everyone out."
        )
    return key
