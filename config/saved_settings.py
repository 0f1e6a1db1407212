"""The files in the data folder that settings come from: `settings.env` and the secret key."""

import codecs
import os
import re
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured

SAVED_FILE, KEY_FILE = "settings.env", "secret_key"

# The key that this process gives a folder which has none.
NEW_KEY = secrets.token_urlsafe(48)

_LINE = re.compile(r"(?:export\s+)?(\w+)\s*=\s*(.*)")
_QUOTED = re.compile(r"""(["'])(.*)\1(?:\s+#.*)?""")
_CURLY = re.compile(r"""["'\u2018-\u201e](.*?)["'\u2018-\u201e](?:\s+#.*)?""")  # By TextEdit, say.
_COMMENT = re.compile(r"(?:^#\s|\s+#).*")
_FREE_TEXT = "TURNPOST_CLUB"  # "Gamers #1" is a name, and has no comment.


def read(folder: Path) -> dict[str, str]:
    """As people write such files: with comments, `export` or quotes, and by any editor."""
    path = folder / SAVED_FILE
    try:
        data = path.read_bytes() if path.exists() else b""
        is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        lines = data.decode("utf-16" if is_wide else "utf-8-sig").splitlines()
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot read {path} ({error.strerror}). Run Turnpost as the user who owns it, or set "
            "TURNPOST_DATA_DIR to another folder."
        ) from None
    except ValueError:
        raise ImproperlyConfigured(f"Cannot read {path}. Save it as UTF-8 text.") from None
    values = {}
    for number, line in enumerate(map(str.strip, lines), start=1):
        if match := _LINE.fullmatch(line):
            values[match[1]] = _value(match[1], match[2])
        elif line and not line.startswith("#"):  # It is not shown, as it may hold a password.
            raise ImproperlyConfigured(f"Line {number} of {path} is not written as NAME=value.")
    return {name: value for name, value in values.items() if value}


def write(folder: Path, values: dict[str, str]) -> Path:
    lines = ["# Saved by the setup command. The environment outranks it.\n"]
    for name, value in values.items():
        lines += [f"{name}={value}\n" if _value(name, value) == value else f'{name}="{value}"\n']
    write_privately(folder / SAVED_FILE, "".join(lines).encode())
    return folder / SAVED_FILE


def _value(name: str, written: str) -> str:
    if quoted := _QUOTED.fullmatch(written):
        return quoted[2]
    if name == _FREE_TEXT:
        return written
    if not written.isascii() and (quoted := _CURLY.fullmatch(written)):
        return quoted[1]
    return _COMMENT.sub("", written)


def write_privately(path: Path, data: bytes) -> None:
    """Whole or not at all, and readable by its owner alone."""
    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as draft:
        draft.write(data)
        draft.flush()
        os.fsync(draft.fileno())
    Path(draft.name).replace(path)


def secret_key(folder: Path) -> str:
    """The installation's key, made on first use, along with the folder."""
    path = folder / KEY_FILE
    try:
        if not path.exists():
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
                draft.write(NEW_KEY)
                draft.flush()
                os.link(draft.name, path)  # Of two processes that start at once, one key wins.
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
