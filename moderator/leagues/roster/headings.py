"""Finding a roster's headings, and reading its columns of earlier standings."""

import re
from collections.abc import Mapping, Sequence
from enum import Enum

from moderator.leagues.rules import MAX_DIVISIONS

DEPTH = 30  # How many rows may stand above the headings.

_MAIL = r".{0,20}(e?mail|courriel|correo).{0,20}"


class Column(Enum):
    """Each value lists heading patterns, surest first, in lower case with no spaces or marks."""

    ADDRESS = (
        r"(your|own|players?|members?|new|current|main|primary)?e?mail(address)?",
        r"(?!.*(parent|guardian|emergency|old|former|previous|mailing))" + _MAIL,
        _MAIL,
    )
    GIVEN = (r"first(name)?|givenname|forename|vorname|prénom|voornaam|nombre",)
    FAMILY = (r"lastname|surname|familyname|nachname|achternaam|apellidos?", r"last")
    NAME = (r"(full|your|player|member|display)?s?name|nom|naam|nome", r"players?|members?|spieler")
    DIVISION = (r"div(ision)?", r"tier|liga")
    RANK = (
        r"(final|last)?(rank(ing)?|place|pos(ition)?|standing)|platz|rang",
        r"(final|last)?seed",
    )
    POINTS = (r"total(points|pts)", r"points|pts|punkte", r"(total)?score|total", r"rating")


Columns = dict[Column, int]


def find(rows: Sequence[Sequence[str]]) -> tuple[int, Columns]:
    """Returns the heading row's number (from 1, or 0 if there is none) and each column's index."""
    # A title can look like headings, so the best of the rows above the first person is taken.
    candidates: list[tuple[int, int, int, Columns]] = []
    for number, row in enumerate(rows[:DEPTH], start=1):
        if "@" in "".join(row):
            if candidates:
                break
            continue
        columns, doubt = _columns(row)
        is_alone = sum(map(bool, row)) == 1  # A lone cell is a title, such as "Mailing list".
        is_named = {Column.NAME, Column.GIVEN, Column.FAMILY} & set(columns)
        has_mail = any(re.fullmatch(r"e?.?mail( address)?", cell.casefold()) for cell in row)
        if not is_alone and (is_named or has_mail):
            columns = columns if is_named else _with_name(columns, row)
            candidates.append((len(columns), -doubt, number, columns))
    return max(candidates)[2:] if candidates else (0, {})


def _columns(row: Sequence[str]) -> tuple[Columns, int]:
    """Returns each column's likeliest index, and the total doubt about their headings."""
    words = [re.sub(r"[\W_]", "", cell.casefold().replace("#", "number")) for cell in row]
    columns, doubts = Columns(), 0
    for column in Column:
        for doubt, pattern in enumerate(column.value):
            if found := [at for at, word in enumerate(words) if re.fullmatch(pattern, word)]:
                columns[column], doubts = found[0], doubts + doubt
                break
    return columns, doubts


def _with_name(columns: Columns, row: Sequence[str]) -> Columns:
    """With no known heading for names, the first unrecognised column is taken to hold them."""
    unknown = [at for at, cell in enumerate(row) if cell.isalpha() and at not in columns.values()]
    return columns | {Column.NAME: unknown[0]} if unknown else columns


def seeding(cell: Mapping[Column, str]) -> tuple[int | None, float | None, list[str]]:
    """Returns a row's division, its rung, and a remark on each value that could not be read."""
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
    """Reads "3rd", "=2" or "12,5", but not "1,234", which could be either of two numbers."""
    figures = r"[=#t']?\+?(-?[0-9]{1,9})(?:[.,]([0-9]{1,2}|[0-9]{4,17}))?(?:st|nd|rd|th|[.=])?"
    match = re.fullmatch(figures, text.casefold())
    return float(f"{match[1]}.{match[2] or 0}") if match else None
