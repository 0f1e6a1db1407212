"""Reading a list of people, as it is pasted or as a spreadsheet saves it. No database.

`sheets` loads the cells, `layouts` and `blocks` find the lists in them, and `headings` finds what
each column holds. `doubts` says what the secretary should check. Only the secretary leaves anyone
out, and each address ends up in a row or is listed as unused.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from games.rules.refusal import Refusal
from moderator.leagues.roster import blocks, cells, divisions, doubts, people, sheets
from moderator.leagues.roster.blocks import MAX_PEOPLE, Block
from moderator.leagues.roster.headings import Column, Columns
from moderator.leagues.roster.people import Person, Row
from moderator.leagues.roster.sheets import Sheet
from moderator.leagues.rules import MAX_DIVISIONS

__all__ = ["MAX_PEOPLE", "Column", "Columns", "Reading", "Row", "Unused", "read", "reading"]

_WELL_FORMED = re.compile(r"[a-z0-9][a-z0-9._%+'&=-]*@(?:[a-z0-9-]+\.)+[a-z][a-z0-9-]+")


@dataclass(frozen=True)
class Unused:
    place: str
    text: str


@dataclass(frozen=True)
class Reading:
    rows: list[Row]
    labels: dict[str, int]  # What each stands for: a division, `NONE` or `LEFT_OUT`.
    unused: list[Unused]


def read(source: str | bytes, alphabet: str = sheets.USUAL) -> list[Row]:
    """A row for each person, and for each line that might have been one. Raises `Refusal`."""
    loaded = sheets.load(source, alphabet)
    return reading(loaded, blocks.find(loaded)).rows


def reading(
    loaded: Sequence[Sheet], found: Sequence[Block], chosen: Mapping[str, int] | None = None
) -> Reading:
    """Reads the blocks as they stand. `chosen` overrules what labels mean. Raises `Refusal`."""
    if not found:
        raise Refusal(
            sheets.RULE,
            "There is no mail address in that. Give each person a line, with a name and an "
            "address, like: Ann Smith, ann@example.org",
        )
    persons = [(block, person) for block in found for person in people.of(block)]
    used = [person for block, person in persons if block.is_used]
    if len({person.row.address or person for person in used}) > MAX_PEOPLE:
        raise Refusal(sheets.RULE, f"A roster may have {MAX_PEOPLE} people.")
    labels = _guessed(used)
    if len(found) > 1:  # Each list that has no label can be given a division as a whole.
        bare = (block for block, person in persons if block.is_used and not person.label)
        labels |= {block.place: divisions.NONE for block in bare}
    labels = {label: (chosen or {}).get(label, meant) for label, meant in labels.items()}
    meanings = {label.casefold(): meant for label, meant in labels.items()}
    rows = _checked([_placed(block, person, meanings) for block, person in persons])
    rows = list(_doubted(persons, rows))
    return Reading(rows, labels, list(_unused(loaded, found, rows)))


def _guessed(persons: Sequence[Person]) -> dict[str, int]:
    """A division column that has only the club's own words is taken from the top down."""
    spellings: dict[str, str] = {}
    labelled = [each for each in persons if each.label and "@" in each.row.address]
    for person in labelled:
        spellings.setdefault(person.label.casefold(), person.label)
    meant = {label: divisions.number(label) or divisions.NONE for label in spellings.values()}
    is_column = all(each.is_own_label for each in labelled) and not any(meant.values())
    if is_column and 1 < len(meant) < min(len(labelled), MAX_DIVISIONS + 1):
        return {label: number for number, label in enumerate(meant, start=1)}
    return meant


def _placed(block: Block, person: Person, meanings: Mapping[str, int]) -> Row:
    row, label = person.row, person.label
    meant = meanings.get((label or block.place).casefold(), divisions.NONE)
    if not block.is_used:
        return replace(row, problem="You have left its list out.")
    if meant == divisions.LEFT_OUT:
        return replace(row, problem=f'You have left out those under "{label or block.place}".')
    return replace(row, division=meant or None)


def _checked(rows: list[Row]) -> list[Row]:
    seen: dict[str, int] = {}
    for at, row in enumerate(rows):
        if row.problem:
            continue
        first = seen.setdefault(row.address, at)
        earlier = rows[first] if first < at else None
        rows[at] = replace(row, problem=_problem(row, earlier))
        if earlier and _is_same(row, earlier):  # A list of everyone may come before the divisions.
            rows[first] = replace(earlier, name=earlier.name or row.name)
            if row.division and not earlier.division:
                rows[first] = replace(rows[first], division=row.division, seed=row.seed)
    return rows


def _doubted(persons: Sequence[tuple[Block, Person]], rows: Sequence[Row]) -> Iterator[Row]:
    """What holds for a whole list or division is said once, beside the first of its people."""
    is_divided = any(row.division for row in rows if not row.problem)
    has_groups = len({person.label for _, person in persons}) > 1
    last, labels = None, {""}
    for (block, person), row in zip(persons, rows, strict=True):
        label = person.label
        if not row.problem:
            if block is not last:
                last, row = block, row.remarking(*doubts.of_list(block))
            if label.casefold() not in labels:
                labels.add(label.casefold())
                if row.division and not divisions.number(label, alone=True):
                    row = row.remarking(f'Check that "{label}" is division {row.division}.')
                elif not row.division and (has_groups or person.is_own_label):
                    row = row.remarking(f'Choose a division for "{label}", or leave them out.')
            if is_divided and not (row.division or label):
                row = row.remarking("It has no division, though others have.")
        yield row


def _is_same(row: Row, earlier: Row) -> bool:
    return not (row.name and earlier.name) or row.name.casefold() == earlier.name.casefold()


def _problem(row: Row, earlier: Row | None) -> str:
    if not row.address:
        return "It has no mail address."
    if not _WELL_FORMED.fullmatch(row.address):
        return "That is not a whole mail address. Write it like ann@example.org, with no accents."
    if earlier is None:
        return ""
    if not _is_same(row, earlier):
        return f"{earlier.name} has that address, in {earlier.place}. Each needs their own."
    if row.division and earlier.division not in (None, row.division):
        return f"It repeats {earlier.place}, whose division {earlier.division} is the one used."
    return f"It repeats {earlier.place}."


def _unused(loaded: Sequence[Sheet], found: Sequence[Block], rows: list[Row]) -> Iterator[Unused]:
    """Addresses are sought afresh in every cell, so that no guess can lose one."""
    shown = {address for row in rows for address in cells.addresses(row.address)}
    for sheet in loaded:
        name = sheet.name if len(loaded) > 1 else ""
        if not any(line.addresses for line in sheet.lines):
            yield Unused(f'sheet "{name}"', "It has no mail address in it.")
        for line in sheet.lines:
            for address in (each for found in line.addresses.values() for each in found):
                if address not in shown:
                    shown.add(address)
                    yield Unused(Row(line.number, sheet=name).place, address)
    for block in found:
        for line in block.skipped:
            yield Unused(
                Row(line.number, sheet=block.sheet).place, cells.quoted(line.cells.values())
            )
