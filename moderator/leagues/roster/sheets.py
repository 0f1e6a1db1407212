"""From pasted text, a CSV file or an Excel workbook to sheets of cells."""

import csv
import re
import warnings
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from io import BytesIO, StringIO
from itertools import islice
from typing import Any
from urllib.parse import unquote
from zipfile import ZipFile

from openpyxl.packaging.relationship import get_dependents
from openpyxl.reader.excel import ExcelReader
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.xml.constants import REL_NS
from openpyxl.xml.functions import iterparse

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

_MAILTO = re.compile(r'(?:HYPERLINK\(")?mailto:([^"?]{1,300})', re.IGNORECASE)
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

Cells = list[list[str]]


@dataclass(frozen=True)
class Line:
    number: int  # From 1.
    cells: dict[int, str]  # By column, from 0. Empty cells are left out.
    title: str = ""  # The label that it stands under.
    struck: tuple[int, ...] = ()  # The columns whose cells are struck out.
    is_hidden: bool = False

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
    lines: list[Line]  # Empty rows are left out.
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
        try:
            rows = list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True))
        except csv.Error:
            # A quotation mark that is never closed must not swallow the people below it.
            rows = [
                next(csv.reader([n], delimiter=delimiter, skipinitialspace=True)) for n in lines
            ]
    except csv.Error:
        raise Refusal(RULE, f"That is not a list of people. {_SAVE_AS}") from None
    return [Sheet("", _Reader().lines(rows))]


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
    excel, reader = ExcelReader(BytesIO(data), read_only=True, data_only=True), _Reader()
    excel.read()
    parts = {sheet.name: link.target for sheet, link in excel.parser.find_sheets()}
    if len(excel.wb.worksheets) > MAX_SHEETS:
        raise Refusal(
            RULE, f"A workbook may have {MAX_SHEETS} sheets. Copy the roster to a new one."
        )
    for sheet in excel.wb.worksheets:
        sheet.reset_dimensions()  # Some apps misstate them.
        marks = _Marks(excel.archive, parts[sheet.title])
        rows = enumerate(islice(sheet.iter_rows(), LAST_ROW), start=1)
        lines = [
            replace(n, struck=marks.struck.get(n.number, ()), is_hidden=n.number in marks.hidden)
            for n in reader.lines(marks.values(number, row) for number, row in rows)
        ]
        for merged in marks.merged:
            reader.fill_down(lines, merged)
        yield Sheet(tidy(sheet.title), lines, sheet.sheet_state != "visible")


class _Marks:
    """What a worksheet says besides its values."""

    def __init__(self, archive: ZipFile, part: str) -> None:
        self.merged: list[CellRange] = []
        self.hidden: set[int] = set()
        self.struck: dict[int, tuple[int, ...]] = {}  # Filled in as the values are read.
        self._links: dict[str, str] = {}  # By cell, such as "B2".
        folder, _, file = part.rpartition("/")
        targets, links = {}, f"{folder}/_rels/{file}.rels"
        with suppress(KeyError):  # A sheet with no links has no such part.
            targets = {n.Id: n.Target for n in get_dependents(archive, links)}
        # Only openpyxl's other mode knows of these, and it builds each merged cell, without limit.
        for _, node in iterparse(BytesIO(archive.read(part))):
            tag, first = node.tag.rpartition("}")[2], node.get("ref", "").partition(":")[0]
            if tag == "mergeCell":
                self.merged.append(CellRange(node.get("ref")))
            elif tag == "hyperlink":
                self._links[first] = targets.get(node.get(f"{{{REL_NS}}}id"), "")
            elif tag == "c" and (formula := node.findtext("{*}f")):
                self._links[node.get("r", "")] = formula
            elif tag == "row":
                if node.get("hidden") in ("1", "true"):
                    self.hidden.add(int(node.get("r", 0)))
                node.clear()

    def values(self, number: int, row: Sequence[Any]) -> list[object]:
        """A link gives its address only if none shows, as an edited cell keeps its old link."""
        values = [cell.value for cell in row]
        written = (at for at, value in enumerate(values) if value is not None)
        with suppress(IndexError):  # Some apps name styles that they do not define.
            if struck := tuple(at for at in written if row[at].font.strike):
                self.struck[number] = struck
        for at, cell in enumerate(row if self._links else ()):
            link = _MAILTO.match(self._links.get(getattr(cell, "coordinate", ""), ""))
            if link and "@" in (address := unquote(link[1])) and "@" not in str(cell.value):
                values[at] = f"{cell.value or ''} <{address}>"
        return values


class _Reader:
    """Keeps count of all that one file gives."""

    def __init__(self) -> None:
        self._size = 0

    def lines(self, rows: Iterable[Sequence[object]]) -> list[Line]:
        lines = []
        for number, row in enumerate(rows, start=1):
            texts = {at: str(cell) for at, cell in enumerate(row) if cell is not None}
            self._count(len(row) + sum(map(len, texts.values())))
            if cells := {at: tidied for at, text in texts.items() if (tidied := tidy(text))}:
                _check_length(number)
                lines.append(Line(number, cells))
        return lines

    def fill_down(self, lines: list[Line], merged: CellRange) -> None:
        """A merged cell holds for each of its rows."""
        top, end = (
            bisect_left(lines, n, key=lambda line: line.number)
            for n in (merged.min_row, merged.max_row + 1)
        )
        at = merged.min_col - 1
        if top < end and lines[top].number == merged.min_row and (cell := lines[top].cells.get(at)):
            for n in range(top + 1, end):
                self._count(len(cell) + len(lines[n].cells))
                filled = dict(sorted((lines[n].cells | {at: cell}).items()))
                lines[n] = replace(lines[n], cells=filled)

    def _count(self, size: int) -> None:
        self._size += size
        if self._size > MAX_TEXT:
            raise Refusal(RULE, _TOO_LARGE)


def _check_length(rows: int) -> None:
    if rows > MAX_ROWS:
        raise Refusal(RULE, f"A roster may have {MAX_ROWS:,} rows, empty ones included.")
