"""Reading a list of people, as it is pasted or as a spreadsheet saves it. No database."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from games.rules.refusal import Refusal
from moderator.leagues.roster import headings, sheets
from moderator.leagues.roster.headings import Column, Columns

MAX_PEOPLE = 500

_ADDRESS = re.compile(r"""(?:mailto:)?([^\s<>()\[\],;:"|]*@[^\s<>()\[\],;:"|]*)""", re.IGNORECASE)
_WELL_FORMED = re.compile(r"[a-z0-9][a-z0-9._%+'&=-]*@(?:[a-z0-9-]+\.)+[a-z][a-z0-9-]+")
_NUMBERING = re.compile(r"^(?:[0-9]{1,3}[.)]|[-*\u2022]) ")
_SUFFIX = re.compile(
    r"(?:, ?(?:[js]n?r|i{2,3}|iv|ph\.?d|m\.?d|esq|[mo]be)\.?){1,3}$", re.IGNORECASE
)
_ONE_ADDRESS = "Only the first address is used."
_PUNCTUATION = " <>()[],;:|\"'-\u201c\u201d"


@dataclass(frozen=True)
class Row:
    number: int  # The line or row number, from 1.
    name: str = ""
    address: str = ""
    # These two come from earlier standings.
    division: int | None = None
    rung: float | None = None  # A rank, or else negated points, so that lower is better.
    problem: str = ""  # Why it cannot be used.
    remark: str = ""

    @property
    def seeding(self) -> str:
        parts = [f"division {self.division}"] if self.division else []
        if self.rung is not None:
            parts.append(f"rank {self.rung:g}" if self.rung > 0 else f"{abs(self.rung):g} points")
        return ", ".join(parts)


def read(source: str | bytes, alphabet: str = sheets.USUAL) -> list[Row]:
    """A row for each person, and for each line that might have been one. Raises `Refusal`."""
    cells = sheets.cells(source, alphabet)
    start, columns = headings.find(cells)
    rows: list[Row] = []
    for number, row in enumerate(cells, start=1):
        if number < start and "@" in "".join(row):
            rows.append(Row(number, _joined(row), problem="It stands above the headings."))
        elif number > start and any(row) and not (columns and row == cells[start - 1]):
            rows += (
                _by_headings(number, row, columns) if columns else _without_headings(number, row)
            )
        if len(rows) > MAX_PEOPLE:
            raise Refusal(sheets.RULE, f"A roster may have {MAX_PEOPLE} people.")
    if not any(row.address for row in rows):
        raise Refusal(
            sheets.RULE,
            "There is no mail address in that. Give each person a line, with a name and an "
            "address, like: Ann Smith, ann@example.org",
        )
    return list(_checked(rows))


def _by_headings(number: int, row: Sequence[str], columns: Columns) -> list[Row]:
    cell = {column: row[at] if at < len(row) else "" for column, at in columns.items()}
    written = cell.get(Column.ADDRESS, "")
    written = next((each for each in (written, *row) if "@" in each), written)
    address, *others = _addresses(written) or [written]
    whole, given, family = (cell.get(c, "") for c in (Column.NAME, Column.GIVEN, Column.FAMILY))
    # Beside a column of first names, "Name" may be the surname, and the other way round.
    is_whole = {*given.split(), *family.split()} <= {*whole.split()}
    name = _name(whole if is_whole else f"{given or whole} {family or whole}")
    if _has_stray_space(written) and name:
        address = written
    name = name or (_name(written) if address else _joined(row))
    division, rung, remarks = headings.seeding(cell)
    if others:
        remarks.append(_ONE_ADDRESS)
    if written != cell.get(Column.ADDRESS, written):
        remarks.append("The address is from another column. Check that it is theirs.")
    return [Row(number, name, address, division, rung, remark=" ".join(remarks))]


def _without_headings(number: int, row: Sequence[str]) -> list[Row]:
    """With no headings, a name is the words before an address, or else those after it."""
    people: list[Row] = []
    words: list[str] = []
    for cell in (piece for each in row for piece in re.split(r"(?<=>)[,; ]+", each)):
        if words and _has_stray_space(cell):
            people.append(Row(number, _name(" ".join(words[:2])), cell))
            words = []
        elif addresses := _addresses(cell):
            # A mail app's "Smith, Ann <...>" has been split at its comma.
            name = ", ".join([*words[-1:], own]) if (own := _name(cell)) else " ".join(words[:2])
            people.append(Row(number, _name(name), addresses[0]))
            people += [Row(number, "", each) for each in addresses[1:]]
            words = []
        elif any(map(str.isalpha, cell)):
            words.append(cell)
    if not people:
        return [Row(number, _joined(row))]
    first, *others = people
    first = replace(first, name=first.name or _name(" ".join(words[:2])))
    if first.name and others and not any(each.name for each in others) and "<" not in "".join(row):
        return [replace(first, remark=_ONE_ADDRESS)]
    return [first, *others]


def _has_stray_space(cell: str) -> bool:
    """Whether an address has a stray space, like "ann smith@example.org", so its end is wrong."""
    before, at, _ = cell.casefold().partition("@")
    if not (at and re.fullmatch(r"\w[\w.'\s-]*", before)):
        return False
    *words, last = before.split()
    is_name = "-" in words or any(len(word) > 1 and word in last for word in words)  # Ann ann@...
    return bool(words) and not is_name


def _addresses(cell: str) -> list[str]:
    found = (each.strip(".'").lower() for each in _ADDRESS.findall(cell))
    return list(dict.fromkeys(found))


def _name(cell: str) -> str:
    name = _NUMBERING.sub("", _ADDRESS.sub("", cell).strip()).strip(_PUNCTUATION)
    if name.count("(") > name.count(")"):
        name += ")"
    plain = _SUFFIX.sub("", name)
    family, _, given = plain.partition(",")
    name = " ".join(f"{given} {family} {name.removeprefix(plain)}".replace(",", " ").split())
    is_initials = name.isupper() and len(name) < 3
    return name.title() if (name.isupper() or name.islower()) and not is_initials else name


def _joined(row: Sequence[str]) -> str:
    return ", ".join(filter(None, row))[:80]


def _checked(rows: Sequence[Row]) -> Iterator[Row]:
    seen: dict[str, Row] = {}
    for row in rows:
        yield replace(row, problem=row.problem or _problem(row, seen.get(row.address)))
        seen.setdefault(row.address, row)


def _problem(row: Row, earlier: Row | None) -> str:
    if not row.address:
        return "It has no mail address."
    if not _WELL_FORMED.fullmatch(row.address):
        return "That is not a whole mail address. Write it like ann@example.org, with no accents."
    if earlier and row.name and earlier.name and row.name != earlier.name:
        return f"{earlier.name} has that address, in row {earlier.number}. Each needs their own."
    return f"It repeats row {earlier.number}." if earlier else ""
