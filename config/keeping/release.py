"""Which Turnpost this is, and which one last checked the stored games."""

import hashlib
import re
import tomllib
from importlib import metadata
from pathlib import Path

from django.conf import settings

_PACKAGES = ("config", "games", "moderator")
_FIRST = "0.1.0"  # That version's stamp has a fingerprint but no version number.


def version() -> str:
    if not settings.TURNPOST_IN_CHECKOUT:
        return metadata.version("turnpost")
    project = tomllib.loads((settings.BASE_DIR / "pyproject.toml").read_text("utf-8"))["project"]
    return str(project["version"])


def is_later(other: str) -> bool:
    ours, theirs = ([int(n) for n in re.findall(r"\d+", each)[:3]] for each in (version(), other))
    return theirs > ours


def fingerprint() -> str:
    """Hashes the code and the titles' data, because `git pull` need not change the version."""
    digest = hashlib.sha256()
    for package in _PACKAGES:
        for path in sorted((settings.BASE_DIR / package).rglob("*")):
            if path.suffix in (".py", ".json", ".toml"):
                digest.update(path.read_bytes())
    return digest.hexdigest()


def is_checked() -> bool:
    return _stamped() == [fingerprint(), version()]


def note_checked() -> None:
    _stamp().write_text(f"{fingerprint()} {version()}")


def version_of_club() -> str:
    """Returns the version that last ran here, whose data this remains until the upgrade."""
    match _stamped():
        case [_, stamped]:
            return stamped
        case [_]:
            return _FIRST
    return version()


def _stamped() -> list[str]:
    return _stamp().read_text("ascii", "ignore").split() if _stamp().exists() else []


def _stamp() -> Path:
    return settings.TURNPOST_DATA_DIR / "checked_by"
