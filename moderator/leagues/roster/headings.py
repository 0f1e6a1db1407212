"""Finding a roster's headings, and reading its columns of earlier standings."""

import re
from collections.abc import Mapping, Sequence
from enum import Enum

from moderator.leagues.rules import MAX_DIVISIONS

DEPTH = 30  # How many rows may stand above the headings.


class Column(Enum):
    """Each is the pattern of its heading, without case, spaces or marks."""

    ADDRESS = r".{0,20}(e?mail|courriel|correo).{0,20}"
    GIVEN = r"first(name)?|givenname|forename|vorname|prénom|voornaam|nombre"
    FAMILY = r"last(name)?|surname|familyname|nachname|achternaam|apellidos?"
    NAME = r"(full|your|player|member|display)?s?name|players?|members?|spieler|nom|naam|nome"
    DIVISION = r"div(ision)?|tier|liga"
    RANK = r"(final|last)?(rank(ing)?|place|pos(ition)?|seed|standing)|platz|rang"
    POINTS = r"(total)?(points|pts|score)|total|punkte|rating"


Columns = dict[Column, int]


def find(rows: Sequence[Sequence[str]]) -> tuple[int, Columns]:
    """The number of the row of headings, from 1, and where each column is. 0 if there is none."""
    for number, row in enumerate(rows[:DEPTH], start=1):
        columns: Columns = {}
        for at, cell in enumerate(row):
            word = re.sub(r"[\W_]", "", cell.casefold())
            if column := next((c for c in Column if re.fullmatch(c.value, word)), None):
                columns.setdefault(column, at)
        # A title such as "Mailing list" is alone in its row, and people's rows have addresses.
        is_alone = sum(map(bool, row)) == 1
        is_named = {Column.NAME, Column.GIVEN, Column.FAMILY} & set(columns)
        has_mail = any(re.fullmatch(r"e?.?mail( address)?", cell.casefold()) for cell in row)
        if "@" not in "".join(row) and not is_alone and (is_named or has_mail):
            return number, columns if is_named else _with_name(columns, row)
    return 0, {}


def _with_name(columns: Columns, row: Sequence[str]) -> Columns:
    """Under a heading that we do not know, names are taken to be in the first column left."""
    unknown = [at for at, cell in enumerate(row) if cell.isalpha() and at not in columns.values()]
    return columns | {Column.NAME: unknown[0]} if unknown else columns


def seeding(cell: Mapping[Column, str]) -> tuple[int | None, float | None, list[str]]:
    """A row's division and its rung within it, with a remark on whatever could not be read."""
    division = _division(cell.get(Column.DIVISION, ""))
    rank, points = (_number(cell.get(column, "")) for column in (Column.RANK, Column.POINTS))
    found = {Column.DIVISION: division, Column.RANK: rank, Column.POINTS: points}
    remarks = [
        f'The {column.name.lower()} "{cell[column][:20]}" is left out. Write a plain number.'
        for column, value in found.items()
        if value is None and any(map(str.isalnum, cell.get(column, "")))
    ]
    if Column.RANK in cell or points is None:
        return division, rank, remarks
    return division, -points, remarks


def _division(text: str) -> int | None:
    text = re.sub(r"^div(ision|\.)? ?", "", text.casefold())
    number = ord(text) - ord("a") + 1 if re.fullmatch("[a-h]", text) else _number(text)
    return int(number) if number and number in range(1, MAX_DIVISIONS + 1) else None


def _number(text: str) -> float | None:
    """Such as "3rd", "=2" or "12,5". Not "1,234", which could be either of two numbers."""
    figures = r"[=#t']?\+?(-?[0-9]{1,9})(?:[.,]([0-9]{1,2}|[0-9]{4,17}))?(?:st|nd|rd|th|[.=])?"
    match = re.fullmatch(figures, text.casefold())
    return float(f"{match[1]}.{match[2] or 0}") if match else None
