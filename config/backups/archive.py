"""The backup file: a zip of `manifest.json` and one JSON Lines file per database table."""

import io
import lzma
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

import msgspec
from django.core.management import CommandError

from config.backups.schema import Step
from moderator import files

FORMAT = 1

_MANIFEST = "manifest.json"
_AS_MADE = f"Give the zip file as Turnpost made it, with {_MANIFEST} at its top."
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


class TableEntry(msgspec.Struct):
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
    tables: dict[str, TableEntry]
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
    with (
        files.writing(path) as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive,
    ):
        yield Writer(archive)


class Reader:
    def __init__(self, path: Path, file: io.BufferedReader) -> None:
        self._path = path
        with self._undamaged():
            self._archive = zipfile.ZipFile(file)
            self._manifest = self._archive.read(_MANIFEST)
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
        with self._undamaged(), self._archive.open(_member(name)) as member:
            yield from io.BufferedReader(member, _BUFFER)  # type: ignore[type-var]

    @contextmanager
    def _undamaged(self) -> Iterator[None]:
        try:
            yield
        except _DAMAGE:
            raise CommandError(
                f"{self._path} is damaged, or is no Turnpost backup. Nothing was restored. "
                f"{_AS_MADE} Copy it again, or use an earlier one."
            ) from None


@contextmanager
def reading(path: Path) -> Iterator[Reader]:
    try:
        file = path.open("rb")
    except OSError as error:
        raise CommandError(f"Cannot read {path}: {error.strerror}. {_AS_MADE}") from None
    with file:
        yield Reader(path, file)


def _member(db_table: str) -> str:
    return f"tables/{db_table}.jsonl"
