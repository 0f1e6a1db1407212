"""Reading the people of one block: by its columns, or as running text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from moderator.leagues.roster import cells, divisions, doubts
from moderator.leagues.roster.blocks import Block
from moderator.leagues.roster.headings import NAMES, Column
from moderator.leagues.roster.sheets import MAX_CELL, SheetRow

_ONE_ADDRESS = "Only the first address is used."
_SEEDING = (Column.RANK, Column.POINTS)
_PARTICLE = re.compile(r"tussenv|voorvoegsel", re.IGNORECASE)
_DITTO = ('"', "''", "\u201d", "\u3003", "ditto")
_AFTERTHOUGHT = re.compile(r"(.*@[^\s(\[]+)[\s(\[-]+([^@]{4,30}?)[)\]]?")  # Such as "(Div 1)".


@dataclass(frozen=True)
class Row:
    number: int  # The line or row number, from 1.
    name: str = ""
    address: str = ""
    # These two come from earlier standings.
    division: int | None = None
    seed: float | None = None  # A rank, or else negated points, so that lower is better.
    problem: str = ""  # Why it cannot be used.
    remark: str = ""
    sheet: str = ""  # Empty if there is only one.

    @property
    def place(self) -> str:
        return f'row {self.number} of "{self.sheet}"' if self.sheet else f"row {self.number}"

    @property
    def seeding(self) -> str:
        parts = [f"division {self.division}"] if self.division else []
        if self.seed is not None:
            parts.append(f"rank {self.seed:g}" if self.seed > 0 else f"{abs(self.seed):g} points")
        return ", ".join(parts)

    def remarking(self, *remarks: str) -> "Row":
        return replace(self, remark=" ".join(filter(None, (self.remark, *remarks))))


@dataclass(frozen=True)
class Person:
    row: Row
    label: str  # The words that give their division, if any do.
    is_own_label: bool  # It is in their row, rather than above it or on their sheet's tab.


def of(block: Block) -> Iterator[Person]:
    written = _division_cells(block)
    for line, own in zip(block.lines, written, strict=True):
        is_in_place = block.headings or block.columns.get(Column.ADDRESS) in line.addresses
        if block.columns and is_in_place:
            rows = [_by_columns(line, block)]
        else:
            own, rows = _as_text(line)
        above = [line.title, block.sheet]
        label = own or next(filter(divisions.number, above), "") or line.title or block.sheet
        for row in rows:
            doubted = row.remarking(*doubts.of_row(block, line, row.name)) if row.address else row
            yield Person(replace(doubted, sheet=block.sheet), cells.quoted([label]), bool(own))


def _division_cells(block: Block) -> list[str]:
    """A division that is written once, as in merged cells, holds for the people below it."""
    at = block.columns.get(Column.DIVISION, -1)
    written = [line.cells.get(at, "") for line in block.lines]
    given = list(filter(None, written))
    is_once = written[0] and 1 < len(given) == len(set(given))
    if is_once and not any(cell and below for cell, below in pairwise([*written, "end"])):
        for n in range(1, len(written)):
            written[n] = written[n] or written[n - 1]
    for n in range(1, len(written)):
        if written[n].casefold() in _DITTO:
            written[n] = written[n - 1]
    return written


def _by_columns(line: SheetRow, block: Block) -> Row:
    cell = {column: line.cells.get(at, "") for column, at in block.columns.items()}
    written = cell.get(Column.ADDRESS, "")
    written = next((each for each in (written, *line.cells.values()) if "@" in each), written)
    address, *others = cells.addresses(written) or [written]
    whole, given, family = (cell.get(column, "") for column in NAMES)
    # A Dutch list keeps the "van der" of a surname in a column of its own.
    particles = (c for at, c in line.cells.items() if _PARTICLE.match(block.headings.get(at, "")))
    family = " ".join([*particles, family]) if family else ""
    # Beside a column of first names, "Name" may be the surname, and the other way round.
    is_whole = {*given.split(), *family.split()} <= {*whole.replace(",", " ").split()}
    parts = [whole] if is_whole else [given or whole, family or whole]
    name = cells.name(" ".join(cells.name(part) if "@" in part else part for part in parts))
    if cells.has_stray_space(written) and name and written != whole:
        address = written
    name = name or (cells.name(written) if address else cells.quoted(line.cells.values()))
    rank, points = (cells.number(cell.get(column, "")) for column in _SEEDING)
    seed = rank if Column.RANK in cell or points is None else -points
    remarks = [
        f'The {column.name.lower()} "{cell[column][:20]}" is left out. Write a plain number.'
        for column, value in zip(_SEEDING, (rank, points), strict=True)
        if value is None and any(map(str.isalnum, cell.get(column, "")))
    ]
    if others:
        remarks.append(_ONE_ADDRESS)
    if written != cell.get(Column.ADDRESS, written):
        remarks.append("The address is from another column. Check that it is theirs.")
    return Row(line.number, name, address, seed=seed).remarking(*remarks)


def _as_text(line: SheetRow) -> tuple[str, list[Row]]:
    """Returns the division that the line names, if it does, and its people."""
    if not line.addresses:
        return "", [Row(line.number, cells.quoted(line.cells.values()))]
    first, *rest = line.cells.values()
    lead, colon, after = first.partition(": ")
    label = lead if colon and "@" not in lead and len(lead) > 1 and divisions.number(lead) else ""
    if label or (colon and lead.casefold() in ("to", "cc", "bcc")):
        first = after
    pieces = [piece for cell in (first, *rest) for piece in _pieces(cell)]
    ending = _AFTERTHOUGHT.fullmatch(pieces[-1]) if len(pieces[-1]) <= MAX_CELL else None
    if ending and divisions.number(ending[2], alone=True):
        pieces[-1:] = ending.groups()
    named = [p for p in pieces if divisions.is_named_by(p, alone=True)]
    if len(named) == 1 and not label:
        label = pieces.pop(pieces.index(named[0]))
    is_name_last = cells.is_bare_address(pieces[0]) and "@" not in pieces[-1]
    if is_name_last and len(line.addresses) > 1 and "@" not in pieces[1]:
        return label, _people(line.number, pieces[::-1])[::-1]
    return label, _people(line.number, pieces)


def _pieces(cell: str) -> list[str]:
    """Cuts a cell that has several addresses into pieces that each have at most one."""
    if cell.count("@") < 2:
        return [cell]
    pieces = []
    for part in filter(None, map(str.strip, re.split(r"[,;]", cell))):
        found = [word for word in cells.WORD.finditer(part) if "@" in word[0]]
        is_name_last = found and not found[0].start() and cells.name(part[found[-1].end() :])
        cuts = [w.start() for w in found[1:]] if is_name_last else [w.end() for w in found[:-1]]
        pieces += [part[start:end] for start, end in pairwise([0, *cuts, len(part)])]
    return [piece.lstrip(">) ").removeprefix("and ") for piece in pieces]


def _people(number: int, pieces: Sequence[str]) -> list[Row]:
    """A name is the words before an address, or else those after it."""
    people: list[Row] = []
    words: list[str] = []
    for piece in pieces:
        if "@" not in piece:
            words += [piece] if any(map(str.isalpha, piece)) else []
            continue
        address, own = cells.addresses(piece)[0], cells.name(piece)
        if words and cells.has_stray_space(piece):
            address, own = piece, ""
        elif words and " " in own and " " in words[-1]:
            people.append(Row(number, cells.name(words.pop())))
            words = []
        # A mail app's "Smith, Ann <...>" has been split at its comma.
        name = ", ".join([*words[-1:], own]) if own else _name_in(words)
        people.append(Row(number, cells.name(name), address))
        words = []
    first, *others = people
    first = replace(first, name=first.name or cells.name(_name_in(words)))
    is_listed = any("<" in piece for piece in pieces) or len(others) > 2
    if first.name and others and not any(each.name for each in others) and not is_listed:
        return [first.remarking(_ONE_ADDRESS)]
    return [first, *others]


def _name_in(words: Sequence[str]) -> str:
    names = [each for each in words if cells.could_be_name(each)] or words
    return " ".join(names[:2])
