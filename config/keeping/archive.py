"""The backup file: a zip of `manifest.json` and one JSON Lines file per database table."""

import io
import lzma
import os
import re
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import IO, Any

import msgspec
from django.core.management import CommandError

from config.keeping.schema import Step

FORMAT = 1
DRAFT = ".unfinished"

Members = dict[str, Callable[[], IO[Any]]]  # How to open each file, by its path in the backup.

_MANIFEST = "manifest.json"
_ZIP = re.compile(r"(.*/)?[^./][^/]*\.zip")  # This skips the hidden "._" copy that macOS adds.
_BUFFER = 1 << 18
# `zipfile` can raise any of these on a damaged file.
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    KeyError,
    OSError,
    RuntimeError,
    ValueError,
)


class Maker(msgspec.Struct):
    """Every format keeps these fields, so that a refusal can name the later version."""

    format: int
    version: str


class Table(msgspec.Struct):
    columns: list[str]
    rows: int
    last_id: int


class Belongings(msgspec.Struct):
    secret_key: str
    address: str
    saved: dict[str, str]
    in_environment: list[str]  # These are names, without their values.
    refresh_tokens: dict[str, str]  # The key is the suffix of the token's file.


class Manifest(Maker):
    made_at: datetime
    migrations: list[Step]
    tables: dict[str, Table]
    belongings: Belongings


class Writer:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive

    def add_table(self, name: str, lines: Iterable[bytes]) -> None:
        member = self._archive.open(_member(name), "w", force_zip64=True)
        with io.BufferedWriter(member, _BUFFER) as buffered:
            buffered.writelines(lines)

    def add_manifest(self, manifest: Manifest) -> None:
        self._archive.writestr(_MANIFEST, msgspec.json.format(msgspec.json.encode(manifest)))


@contextmanager
def writing(path: Path) -> Iterator[Writer]:
    """Writes a backup atomically, to a file that only its owner can read."""
    handle, name = tempfile.mkstemp(DRAFT, f".{path.name}.", path.parent)
    draft = Path(name)
    try:
        with os.fdopen(handle, "wb") as file:
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
                yield Writer(archive)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    with suppress(OSError):  # Some network shares cannot do this.
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)  # Otherwise a power cut could undo the rename.
        finally:
            os.close(folder)


class Reader:
    """Reads a backup, even one that was unzipped, or unzipped and zipped again."""

    def __init__(self, path: Path, file: io.BufferedReader | None) -> None:
        self._path = path
        with self._undamaged():
            members = _zipped(file) if file else _unpacked(path)
            manifests = [name for name in members if name.rpartition("/")[2] == _MANIFEST]
            if len(manifests) != 1 and (inner := [n for n in members if _ZIP.fullmatch(n)]):
                raise CommandError(
                    f"{path} is no backup itself, but holds {max(inner)}. Nothing was restored. "
                    "Give a backup's own file, unpacked from there if need be."
                )
            (manifest,) = manifests
            self._members, self._top = members, manifest.removesuffix(_MANIFEST)
            with members[manifest]() as member:
                self._manifest = member.read()
            self.maker = msgspec.json.decode(self._manifest, type=Maker)

    def checked_manifest(self) -> Manifest:
        """Reads the whole file, so that damage is found before anything is done."""
        with self._undamaged():
            manifest = msgspec.json.decode(self._manifest, type=Manifest)
            for name, table in manifest.tables.items():
                if sum(line.endswith(b"\n") for line in self.lines(name)) != table.rows:
                    raise ValueError
        return manifest

    def lines(self, name: str) -> Iterator[bytes]:
        with self._undamaged(), self._members[self._top + _member(name)]() as member:
            yield from io.BufferedReader(member, _BUFFER)  # type: ignore[type-var]

    @contextmanager
    def _undamaged(self) -> Iterator[None]:
        try:
            yield
        except _DAMAGE:
            raise CommandError(
                f"{self._path} is damaged, or is no Turnpost backup. Nothing was restored. "
                "Copy it again, or use an earlier one."
            ) from None


@contextmanager
def reading(path: Path) -> Iterator[Reader]:
    try:
        file = None if path.is_dir() else path.open("rb")
    except OSError as error:
        raise CommandError(f"Cannot read {path}: {error.strerror}.") from None
    with file or nullcontext():
        yield Reader(path, file)


def _zipped(file: io.BufferedReader) -> Members:
    """Lists a zip's files, turning the backslashes of some Windows programs into slashes."""
    archive = zipfile.ZipFile(file)
    return {name.replace("\\", "/"): partial(archive.open, name) for name in archive.namelist()}


def _unpacked(folder: Path) -> Members:
    paths = [*folder.glob("*"), *folder.glob(_member("*"))]
    return {path.relative_to(folder).as_posix(): partial(path.open, "rb") for path in paths}


def _member(db_table: str) -> str:
    return f"tables/{db_table}.jsonl"
