"""The files in the data folder that settings come from: `settings.env` and the secret key."""

import os
import re
import secrets
import tempfile
from configparser import ConfigParser, ParsingError
from contextlib import suppress
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured

from games.rules.decoding import text_of

SAVED_FILE, KEY_FILE = "settings.env", "secret_key"

# The key that this process gives a folder which has none.
NEW_KEY = secrets.token_urlsafe(48)

_QUOTED = re.compile(r"""(["'])(.*)\1(?:\s+#.*)?""")
_CURLY = re.compile(r"""["'\u2018-\u201e](.*?)["'\u2018-\u201e](?:\s+#.*)?""")  # By TextEdit, say.
_COMMENT = re.compile(r"(?:^#\s|\s+#).*")
_FREE_TEXT = "TURNPOST_CLUB"  # "Gamers #1" is a name, and has no comment.


class _Parser(ConfigParser):
    """A dotenv library would change a saved password that has a backslash or a quote in it."""

    SECTCRE = re.compile(r"\[(?P<header>DEFAULT)]$")
    OPTCRE = re.compile(r"(?:export\s+)?(?P<option>\w+)\s*(?P<vi>=)\s*(?P<value>.*)")

    def optionxform(self, optionstr: str) -> str:
        return optionstr


def read(folder: Path) -> dict[str, str]:
    """As people write such files: with comments, `export` or quotes, and by any editor."""
    path = folder / SAVED_FILE
    try:
        lines = text_of(path.read_bytes()).splitlines() if path.exists() else []
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot read {path} ({error.strerror}). Run Turnpost as the user who owns it, or set "
            "TURNPOST_DATA_DIR to another folder."
        ) from None
    parser = _Parser(comment_prefixes="#", strict=False, interpolation=None)
    try:
        parser.read_file(["[DEFAULT]", *map(str.strip, lines)])
    except ParsingError as error:  # The line is not shown, as it may hold a password.
        number = error.errors[0][0] - 1
        raise ImproperlyConfigured(
            f"Line {number} of {path} is not written as NAME=value."
        ) from None
    values = {name: _value(name, written) for name, written in parser.defaults().items()}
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
