"""Rearranging a sheet into strips that each have one person to a line."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from moderator.leagues.roster import cells, divisions, headings
from moderator.leagues.roster.headings import NAMES, Column
from moderator.leagues.roster.sheets import MAX_COLUMNS, Line


def strips(lines: list[Line]) -> list[list[Line]]:
    """Lists that stand side by side come apart, from left to right."""
    lines = _upright(lines)
    if len({at for line in lines for at in line.cells}) > MAX_COLUMNS:
        return [lines]
    edges = [0, *_cuts(lines), 1 + max(max(line.cells) for line in lines)]
    return [_paired(_between(lines, left, right)) for left, right in pairwise(edges)]


def _between(lines: Sequence[Line], left: int, right: int) -> list[Line]:
    parts = ({at: c for at, c in line.cells.items() if left <= at < right} for line in lines)
    return [replace(line, cells=part) for line, part in zip(lines, parts, strict=True) if part]


def _upright(lines: list[Line]) -> list[Line]:
    """Turns a sheet that has its headings down the side, and a column for each person."""
    across = [line for line in lines if line.addresses]
    if len(across) != 1 or Column.ADDRESS not in headings.meanings(across[0].first):
        return lines
    side = [headings.meanings(line.first) for line in lines]
    table = [line for line, meant in zip(lines, side, strict=True) if meant]
    if not any(name in meant for meant in side for name in NAMES):
        return lines
    return [
        Line(across[0].number, {n: row.cells[at] for n, row in enumerate(table) if at in row.cells})
        for at in sorted({at for line in table for at in line.cells})
    ]


def _paired(lines: list[Line]) -> list[Line]:
    """Joins a name and an address that each have a line, if that is how the list is written."""
    bare = [line for line in lines if len(line.cells) == 1 and cells.is_bare_address(line.first)]
    names = {
        line.number: line.first
        for line in lines
        if len(line.cells) == 1 and cells.could_be_name(line.first)
        if not divisions.is_known(line.first)
    }

    def evidence(step: int) -> int:
        beside = [(line, names.get(line.number + step, "")) for line in bare]
        return sum(bool(name) + line.echoes(name) for line, name in beside)

    step = max((-1, 1), key=evidence)
    pairs = {line.number: line.number + step for line in bare if line.number + step in names}
    if len(pairs) < max(2, 0.6 * sum(bool(line.addresses) for line in lines)):
        return lines
    taken = set(pairs.values())
    return [
        replace(line, cells={min(line.cells): f"{names[pairs[line.number]]}: {line.first}"})
        if line.number in pairs
        else line
        for line in lines
        if line.number not in taken
    ]


class _Survey:
    """What each column of a sheet holds."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self.used = {at for line in lines for at in line.cells}
        self.addresses: dict[int, dict[int, str]] = {}  # By column, and then by row.
        self.mail_headings: dict[int, str] = {}
        self.name_headings: dict[int, set[Column]] = {}
        self.titles: dict[int, str] = {}
        self.names = Counter[int]()
        for line in lines:
            if any(map(headings.mentions_mail, line.cells.values())):
                self._note_headings(line)
            for at, cell in line.cells.items():
                self._note(line, at, cell)

    def _note(self, line: Line, at: int, cell: str) -> None:
        if at in line.addresses:
            self.addresses.setdefault(at, {})[line.number] = line.addresses[at][0]
            return
        if line.addresses:
            self.names[at] += cells.could_be_name(cell)
        elif len(self.addresses.get(at, ())) < 2:
            self.titles[at] = cell

    def _note_headings(self, line: Line) -> None:
        meant = {at: headings.meanings(cell) for at, cell in line.cells.items()}
        mails = {at: line.cells[at] for at in meant if Column.ADDRESS in meant[at]}
        self.mail_headings = mails | self.mail_headings
        for at in meant if mails else ():
            self.name_headings.setdefault(at, set()).update(meant[at].keys() & NAMES)

    def lists(self) -> list[int]:
        """The columns that could each hold the addresses of a list of its own."""
        return [
            at
            for at, found in sorted(self.addresses.items())
            if len(found) > 1 or at in self.mail_headings
            if not headings.is_anothers(self.mail_headings.get(at, ""))
        ]

    def are_twins(self, left: range, one: int, right: range, other: int) -> bool:
        """Whether two spans list other people, rather than two addresses of the same people."""
        ones, others = self.addresses[one], self.addresses[other]
        rows = ones.keys() & others.keys()
        if not rows or any(ones[row] == others[row] for row in rows):
            return False
        first, second = (self.mail_headings.get(at, "").casefold() for at in (one, other))
        if first and first == second and right.start - 1 not in self.used:
            return True
        kinds = [self._name_headings_in(left), self._name_headings_in(right)]
        if all(kinds):  # First names on one side and surnames on the other are one list.
            return kinds[0] == kinds[1] or all(
                Column.NAME in each or len(each) > 1 for each in kinds
            )
        is_alike = first == second or all(map(divisions.number, (first, second)))
        return is_alike and self._stands_alone(left, one) and self._stands_alone(right, other)

    def _name_headings_in(self, span: range) -> set[Column]:
        return {kind for at, kinds in self.name_headings.items() if at in span for kind in kinds}

    def _stands_alone(self, span: range, at: int) -> bool:
        """Whether it has names of its own, or is a lone column under a title of its own."""
        columns = [each for each in self.used if each in span]
        if any(2 * self.names[each] >= len(self.addresses[at]) for each in columns):
            return True
        title = self.titles.get(at, "")
        is_titled = divisions.is_division(title) or (title and at not in self.mail_headings)
        return bool(is_titled) and columns == [at]


def _cuts(lines: Sequence[Line]) -> Iterator[int]:
    """Yields the first column of each list but the first."""
    survey = _Survey(lines)
    if len(columns := survey.lists()) < 2:
        return
    left, one = min(survey.used), columns[0]
    for other, beyond in pairwise([*columns[1:], max(survey.used) + 1]):
        # An empty column is the surest edge. Next comes the one that gives both the same shape.
        alike = other - (one - left)
        edges = [at for at in survey.used if one < at <= other]
        for cut in sorted(edges, key=lambda at: (at - 1 in survey.used, abs(at - alike))):
            if survey.are_twins(range(left, cut), one, range(cut, beyond), other):
                yield cut
                left, one = cut, other
                break
