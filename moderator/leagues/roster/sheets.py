"""From pasted text, a CSV file or an Excel workbook to rows of cells."""

import csv
import re
import warnings
from collections.abc import Iterable
from io import BytesIO, StringIO
from itertools import islice
from zipfile import ZipFile

import openpyxl

from games.rules.decoding import text_of
from games.rules.grammar import tidy
from games.rules.refusal import Refusal

RULE = "The roster"
MAX_BYTES, MAX_UNPACKED = 1_000_000, 5_000_000
MAX_ROWS, MAX_COLUMNS, MAX_CELL, MAX_SHEETS = 5000, 60, 300, 10

_SAVE_AS = (
    "In your spreadsheet, save it as CSV or as an Excel workbook (.xlsx), or paste its cells."
)
# Unicode shows itself. Between these, a few names are too little to go on, so a person chooses.
ALPHABETS = {
    "cp1252": "Western European, from Windows",
    "mac_roman": "Western European, from a Mac",
    "cp1250": "Central European",
    "cp1257": "Baltic",
    "cp1254": "Turkish",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp932": "Japanese",
    "gb18030": "Chinese",
}
USUAL = "cp1252"

Cells = list[list[str]]


def cells(source: str | bytes, alphabet: str) -> Cells:
    """Raises `Refusal`."""
    if len(source) > MAX_BYTES:
        raise Refusal(RULE, "A roster may be 1 MB. Copy its names and addresses to a new sheet.")
    if isinstance(source, str):
        return _from_text(source)
    if source.startswith(b"PK\x03\x04"):
        return _from_workbook(source)
    if source.startswith((b"\xd0\xcf\x11\xe0", b"%PDF", b"{\\rtf")):
        raise Refusal(RULE, f"That kind of file cannot be read. {_SAVE_AS}")
    return _from_text(text_of(source, "utf-8", alphabet))


def _from_text(text: str) -> Cells:
    lines = StringIO(text.replace("\0", "").lstrip("\ufeff"), newline=None).readlines()
    _check_length(len(lines))
    unquoted = [re.sub(r'"[^"]*"', "", line) for line in lines if "@" in line]
    # Names and notes hold commas far more often than they hold any of the others.
    common = (mark for mark in "\t;|" if 2 * sum(mark in line for line in unquoted) > len(unquoted))
    delimiter = next(common, ",")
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
    return [_tidied(row) for row in rows]


def _from_workbook(data: bytes) -> Cells:
    """The sheet with the most addresses. openpyxl parses with defusedxml, which is installed."""
    try:
        with ZipFile(BytesIO(data)) as archive:  # It never gives more than a part declares.
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED:
                raise Refusal(RULE, "That workbook is too large. Copy the roster to a new one.")
        with warnings.catch_warnings(action="ignore"):  # They are about styles and extensions.
            book = openpyxl.load_workbook(BytesIO(data), read_only=True, data_only=True)
            sheets = []
            for sheet in book.worksheets[:MAX_SHEETS]:
                sheet.reset_dimensions()  # Some apps misstate them.
                rows = sheet.iter_rows(max_col=MAX_COLUMNS, values_only=True)
                sheets.append([_tidied(row) for row in islice(rows, MAX_ROWS + 1)])
        fullest = max(sheets, key=lambda rows: sum("@" in "".join(row) for row in rows))
    except Refusal:
        raise
    except Exception:  # openpyxl has no one error for a file that it cannot make sense of.
        raise Refusal(RULE, f"That is not an Excel workbook, or is damaged. {_SAVE_AS}") from None
    _check_length(max((n for n, row in enumerate(fullest, start=1) if row), default=0))
    return fullest


def _check_length(rows: int) -> None:
    if rows > MAX_ROWS:
        raise Refusal(RULE, f"A roster may have {MAX_ROWS:,} rows, empty ones included.")


def _tidied(row: Iterable[object]) -> list[str]:
    texts = ["" if cell is None else tidy(str(cell)[:MAX_CELL]) for cell in row]
    while texts and not texts[-1]:
        texts.pop()
    return texts
