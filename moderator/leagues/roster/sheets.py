"""From pasted text, a CSV file or an Excel workbook to sheets of cells."""

import csv
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from io import BytesIO, StringIO
from itertools import islice
from typing import Any
from zipfile import ZipFile

import openpyxl

from games.rules.decoding import text_of
from games.rules.grammar import tidy
from games.rules.refusal import Refusal
from moderator.leagues.roster.cells import addresses

RULE = "The roster"
MAX_BYTES, MAX_UNPACKED = 1_000_000, 5_000_000
MAX_ROWS, MAX_SHEETS = 5000, 40
MAX_TEXT = 2_000_000  # Cells and their characters together, as a workbook can repeat either.
MAX_COLUMNS, MAX_CELL = 200, 300  # Past these it is running text, rather than a table or a heading.

LAST_ROW = 1_048_576  # Excel's.

_TOO_LARGE = "That workbook is too large. Copy the roster to a new one."
_SAVE_AS = (
    "In your spreadsheet, save it as CSV or as an Excel workbook (.xlsx), or paste its cells."
)
# UTF-8 needs no choice. A few names are too little to tell these apart, so the secretary chooses.
ALPHABETS = {
    "cp1252": "The usual: Unicode, or Western European from Windows",
    "macintosh": "Western European, from a Mac",
    "cp1250": "Central European",
    "cp1257": "Baltic",
    "cp1254": "Turkish",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "shift_jis": "Japanese",
    "gb18030": "Chinese",
}
USUAL = "cp1252"

Loaded = tuple[int, Sequence[object], tuple[int, ...]]  # A row's number, cells and struck columns.


@dataclass(frozen=True)
class SheetRow:
    number: int  # From 1.
    cells: dict[int, str]  # By column, from 0. Empty cells are left out.
    title: str = ""  # The label that it stands under.
    struck: tuple[int, ...] = ()  # The columns whose cells are struck out.

    @cached_property
    def addresses(self) -> dict[int, list[str]]:
        return {at: found for at, cell in self.cells.items() if (found := addresses(cell))}

    @property
    def first(self) -> str:
        return next(iter(self.cells.values()))

    def echoes(self, name: str) -> bool:
        """Whether a word of the name shows in one of its addresses."""
        mailboxes = " ".join(found[0].partition("@")[0] for found in self.addresses.values())
        return any(len(word) > 1 and word in mailboxes for word in name.casefold().split())


@dataclass(frozen=True)
class Sheet:
    name: str
    lines: list[SheetRow]  # Empty rows are left out.
    is_hidden: bool = False


def load(source: str | bytes, alphabet: str = USUAL) -> list[Sheet]:
    """Every sheet that has anything in it, whole. Raises `Refusal`."""
    if len(source) > MAX_BYTES:
        raise Refusal(RULE, "A roster may be 1 MB. Copy its names and addresses to a new sheet.")
    if isinstance(source, str):
        return _from_text(source)
    if source.startswith(b"PK\x03\x04"):
        return _from_workbook(source)
    if source.startswith((b"\xd0\xcf\x11\xe0", b"%PDF", b"{\\rtf")):
        raise Refusal(RULE, f"That kind of file cannot be read. {_SAVE_AS}")
    return _from_text(text_of(source, alphabet))


def _from_text(text: str) -> list[Sheet]:
    lines = StringIO(text.replace("\0", "").lstrip("\ufeff"), newline=None).readlines()
    _check_length(len(lines))
    unquoted = [re.sub(r'"[^"]*"', "", line) for line in lines if "@" in line]
    # Names and notes hold commas far more often than they hold any of the others.
    common = (
        mark
        for mark in ("\t", ";", "|", ",", "  ")
        if 2 * sum(mark in line for line in unquoted) > len(unquoted)
    )
    delimiter = next(common, ",")
    if delimiter == "  ":  # The columns are lined up with spaces.
        delimiter, lines = "\t", [re.sub(" {2,}", "\t", line.lstrip(" ")) for line in lines]
    try:
        *rows, end = csv.reader([*lines, "\n"], delimiter=delimiter, skipinitialspace=True)
    except csv.Error:
        raise Refusal(RULE, f"That is not a list of people. {_SAVE_AS}") from None
    if end:  # The empty last line has become part of a cell.
        raise Refusal(RULE, f"Row {len(rows) + 1} opens a quotation mark. Close it or remove it.")
    return [Sheet("", _Reader().lines((n, row, ()) for n, row in enumerate(rows, start=1)))]


def _from_workbook(data: bytes) -> list[Sheet]:
    """openpyxl parses with defusedxml, which is installed."""
    try:
        with ZipFile(BytesIO(data)) as archive:  # It never gives more than a part declares.
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED:
                raise Refusal(RULE, _TOO_LARGE)
        with warnings.catch_warnings(action="ignore"):  # They are about styles and extensions.
            return [sheet for sheet in _worksheets(data) if sheet.lines]
    except Refusal:
        raise
    except Exception:  # openpyxl has no one error for a file that it cannot make sense of.
        raise Refusal(RULE, f"That is not an Excel workbook, or is damaged. {_SAVE_AS}") from None


def _worksheets(data: bytes) -> Iterator[Sheet]:
    # The other mode would build every cell of a merged range, however large.
    book, reader = openpyxl.load_workbook(BytesIO(data), read_only=True, data_only=True), _Reader()
    if len(book.worksheets) > MAX_SHEETS:
        raise Refusal(RULE, f"A workbook may have {MAX_SHEETS} sheets. Keep only the roster's.")
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # Some apps misstate them.
        rows = (
            (number, [cell.value for cell in row], tuple(_struck_out(row)))
            for number, row in enumerate(islice(sheet.iter_rows(), LAST_ROW), start=1)
            if row
        )
        yield Sheet(tidy(sheet.title), reader.lines(rows), sheet.sheet_state != "visible")


def _struck_out(row: Sequence[Any]) -> Iterator[int]:
    with suppress(IndexError):  # Some apps name styles that they do not define.
        yield from (at for at, cell in enumerate(row) if cell.value and cell.font.strike)


class _Reader:
    """Keeps count of all that one file gives."""

    size = 0

    def lines(self, rows: Iterable[Loaded]) -> list[SheetRow]:
        lines = []
        for number, row, struck in rows:
            texts = {at: str(cell) for at, cell in enumerate(row) if cell is not None}
            self.size += len(row) + sum(map(len, texts.values()))
            if self.size > MAX_TEXT:
                raise Refusal(RULE, _TOO_LARGE)
            if cells := {at: tidied for at, text in texts.items() if (tidied := tidy(text))}:
                _check_length(number)
                lines.append(SheetRow(number, cells, struck=struck))
        return lines


def _check_length(rows: int) -> None:
    if rows > MAX_ROWS:
        raise Refusal(RULE, f"A roster may have {MAX_ROWS:,} rows, empty ones included.")
