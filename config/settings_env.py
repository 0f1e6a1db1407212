"""The migration from `settings.env`, which versions up to 0.2.0 saved, to `settings.toml`.

The old file stays until an upgrade succeeds, because until then the old version may need it.
"""

import re
from contextlib import suppress
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured

from games.rules.decoding import text_of

FILE = "settings.env"

_SETTING = re.compile(r"(?:export\s+)?(\w+)\s*=\s*(.*)")
_QUOTED = re.compile(r"""(["'])(.*)\1(?:\s+#.*)?""")
_CURLY = re.compile(r"""["'\u2018-\u201e](.*?)["'\u2018-\u201e](?:\s+#.*)?""")


def read(folder: Path) -> dict[str, str]:
    values, path = {}, folder / FILE
    with suppress(FileNotFoundError, NotADirectoryError):
        for number, line in enumerate(map(str.strip, text_of(path.read_bytes()).splitlines()), 1):
            if found := _SETTING.fullmatch(line):
                values[found[1]] = _value(*found.groups())
            elif line[:1] not in "#":  # The line is not shown, as it may hold a password.
                raise ImproperlyConfigured(f"Line {number} of {path} is not written as NAME=value.")
    return values


def put_aside(folder: Path) -> None:
    with suppress(FileNotFoundError):
        (folder / FILE).replace(folder / f"{FILE}.converted")


def _value(name: str, written: str) -> str:
    if quoted := _QUOTED.fullmatch(written):
        return quoted[2]
    if name == "TURNPOST_CLUB":  # "Gamers #1" is a name, and has no comment.
        return written
    if not written.isascii() and (quoted := _CURLY.fullmatch(written)):
        return quoted[1]
    return re.sub(r"(?:^#\s|\s+#).*", "", written)
