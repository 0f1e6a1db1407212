"""Which Turnpost this is, and which one last checked the stored games."""

import hashlib
import inspect
import re
import sys
import tomllib
from importlib import metadata
from pathlib import Path

from django.conf import settings

from games.rules import registry
from games.rules.packages import Package
from moderator import files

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
    for slug, other in sorted(registry.PACKAGES.items()):
        digest.update(f"{slug} {other.name} {other.version}".encode())
        for title in other.versions:
            digest.update(type(title).__qualname__.encode())
        for path in _files_of(other):
            digest.update(path.read_bytes())
    return digest.hexdigest()


def _files_of(package: Package) -> list[Path]:
    """Goes by what was imported, as an editable install lists no files and keeps its version."""
    kinds = (kind for title in package.versions for kind in type(title).__mro__)
    tops = {kind.__module__.partition(".")[0] for kind in kinds}
    found: list[Path] = []
    for top in sorted(tops - {*_PACKAGES, *sys.stdlib_module_names}):
        if folders := getattr(sys.modules[top], "__path__", None):
            found += sorted(path for folder in folders for path in Path(folder).rglob("*"))
        else:
            found.append(Path(inspect.getfile(sys.modules[top])))
    return [path for path in found if path.is_file() and "__pycache__" not in path.parts]


def is_checked() -> bool:
    return _stamped() == [fingerprint(), version()]


def note_checked() -> None:
    files.write(_stamp(), f"{fingerprint()} {version()}".encode())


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
