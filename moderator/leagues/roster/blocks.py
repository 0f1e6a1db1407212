"""Finding the blocks of a roster: runs of people who share one row of headings, or have none."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from games.rules.refusal import Refusal
from moderator.leagues.roster import cells, divisions, headings, layouts
from moderator.leagues.roster.headings import Column, Columns
from moderator.leagues.roster.sheets import RULE, Sheet, SheetRow

MAX_PEOPLE, MAX_BLOCKS = 500, 40
MAX_ADDRESSES = 5000  # With second addresses, repeats and lists that are left out.

_NO_TICK = re.compile(r"|no?|false|0|-", re.IGNORECASE)


@dataclass
class Block:
    sheet: str  # Empty if there is only one.
    headings: dict[int, str] = field(default_factory=dict)
    lines: list[SheetRow] = field(default_factory=list)  # With and without an address.
    skipped: list[SheetRow] = field(default_factory=list)  # Such as a title above the headings.
    columns: Columns = field(default_factory=dict)  # With none, its lines are read as text.
    is_used: bool = True
    is_hidden: bool = False
    place: str = ""

    @property
    def people(self) -> list[SheetRow]:
        return [line for line in self.lines if line.addresses]


@dataclass(frozen=True)
class _Run:
    """Lines with an address, and those without that come before them."""

    above: list[SheetRow]
    heading: SheetRow | None
    people: list[SheetRow]
    after: int  # The row in which the run before it ended.

    def lone_line(self) -> SheetRow | None:
        """The line of one cell that is nearest above its people, which may be their title."""
        rest = [line for line in self.above if line is not self.heading]
        near = rest[::-1] if self.heading else rest[-1:]
        return next((line for line in near if len(line.cells) == 1), None)

    def is_above_headings(self, line: SheetRow) -> bool:
        return self.heading is not None and line.number < self.heading.number


def find(sheets: Sequence[Sheet]) -> list[Block]:
    """Raises `Refusal`."""
    blocks: list[Block] = []
    lines = (line for sheet in sheets for line in sheet.lines)
    if sum(cell.count("@") for line in lines for cell in line.cells.values()) > MAX_ADDRESSES:
        raise Refusal(RULE, f"A roster may have {MAX_PEOPLE} people.")
    for sheet in (each for each in sheets if any(line.addresses for line in each.lines)):
        strips = layouts.strips(sheet.lines)
        for strip in strips:
            for block in _stacked(sheet.name if len(sheets) > 1 else "", strip, len(strips) > 1):
                block.is_hidden = sheet.is_hidden
                blocks.append(_finished(block, is_beside_others=len(strips) > 1))
                if len(blocks) > MAX_BLOCKS:
                    raise Refusal(RULE, f"A roster may have {MAX_BLOCKS} lists. Give it in parts.")
    return blocks


def _finished(block: Block, *, is_beside_others: bool) -> Block:
    _join_ticks(block)
    block.columns = headings.guess(block.headings, block.people)
    first, last = block.lines[0].number, block.lines[-1].number
    parts = [block.sheet, f"rows {first} to {last}" if last > first else f"row {first}"]
    if is_beside_others:
        parts.append(f"from column {cells.letter(min(min(n.cells) for n in block.lines))}")
    place = ", ".join(filter(None, parts))
    block.place = place if block.sheet else place[0].upper() + place[1:]
    return block


def _join_ticks(block: Block) -> None:
    """A column of ticks for each division becomes one column that names the division."""
    ticked = {at: h for at, h in block.headings.items() if divisions.is_named_by(h)}
    marks = (line.cells.get(at, "") for line in block.lines for at in ticked)
    if len(ticked) < 2 or any(len(mark) > len("false") or "@" in mark for mark in marks):
        return

    def joined(row: dict[int, str], cell: str) -> dict[int, str]:
        kept = {at: each for at, each in row.items() if at not in ticked}
        return kept | {min(ticked): cell} if cell else kept or row

    for n, line in enumerate(block.lines):
        chosen = (ticked[at] for at in ticked if not _NO_TICK.fullmatch(line.cells.get(at, "")))
        block.lines[n] = replace(line, cells=joined(line.cells, " or ".join(chosen)))
    block.headings = joined(block.headings, "Division, by the ticks")


def _runs(lines: Sequence[SheetRow]) -> Iterator[_Run]:
    above: list[SheetRow] = []
    after = 0
    for has_address, group in groupby(lines, key=lambda line: bool(line.addresses)):
        if has_address:
            people = list(group)
            yield _Run(above, headings.best(above, people[0], is_first=not after), people, after)
            above, after = [], people[-1].number
        else:
            above = list(group)
    if above:
        yield _Run(above, None, [], after)


def _stacked(sheet: str, lines: Sequence[SheetRow], is_beside_others: bool) -> list[Block]:
    """A new block begins wherever the headings change."""
    runs = list(_runs(lines))
    titles = _titles(runs, is_beside_others)
    blocks, title = [Block(sheet)], ""
    for run in runs:
        last = run.after
        for line in run.above:
            title = titles.get(line.number, title)
            if line is run.heading:
                if line.cells != blocks[-1].headings:
                    blocks.append(Block(sheet, line.cells))
            elif line.number in titles:
                continue
            elif run.is_above_headings(line) and not (last and line.number == last + 1):
                blocks[-1].skipped.append(line)
            else:
                blocks[-1].lines.append(replace(line, title=title))
                last = line.number
        blocks[-1].lines += [replace(line, title=title) for line in run.people]
    top, *headed = blocks
    if not top.people:
        headed[0].skipped[:0] = [*top.lines, *top.skipped]
        return headed
    return blocks


def _titles(runs: Sequence[_Run], is_beside_others: bool) -> dict[int, str]:
    """By row, the labels that stand over the people below them."""
    known = {
        line.number: label
        for run in runs
        for line in run.above
        if (label := _known_label(line, run))
    }
    first, *later = runs
    if (top := first.lone_line()) is None:
        return known
    # Any other word could be a person with no address, unless the groups are all headed alike.
    alike = [
        line
        for run in later
        if run.people and not any(each.number in known for each in run.above)
        if (line := run.lone_line()) and run.is_above_headings(line) == first.is_above_headings(top)
        if run.heading or line.number > run.after + 1 or not (known or _is_like_a_name(line.first))
    ]
    is_titled = alike or known or is_beside_others or first.is_above_headings(top)
    if is_titled and not any(each.number in known for each in first.above):
        alike.append(top)
    return known | {line.number: line.first.rstrip(":") for line in alike}


def _is_like_a_name(cell: str) -> bool:
    return " " in cell and cells.could_be_name(cell) and not cell.endswith(":")


def _known_label(line: SheetRow, run: _Run) -> str:
    first, *rest = line.cells.values()
    if not rest:
        return first.rstrip(":") if divisions.number(first) else ""
    if len(rest) == 1 and line is not run.heading and Column.DIVISION in headings.meanings(first):
        first, rest = f"{first} {rest[0]}", []  # "Division", and then "2".
    if not (labels := list(filter(divisions.is_named_by, (first, *rest)))):
        return ""
    others = (each for each in (first, *rest) if each not in labels and each[0].isalpha())
    # Beside a name, it is the division of someone who has no address.
    has_name = any(cells.could_be_name(each) and not headings.meanings(each) for each in others)
    is_title = line is run.heading or run.is_above_headings(line) or not has_name
    is_one = len({divisions.number(each) or each for each in labels}) == 1
    return labels[0] if is_title and is_one else ""
