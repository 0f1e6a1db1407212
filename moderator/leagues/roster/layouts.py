"""Rearranging a sheet into strips that each have one person to a line."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from moderator.leagues.roster import cells, divisions, headings
from moderator.leagues.roster.headings import NAMES, Column
from moderator.leagues.roster.sheets import MAX_COLUMNS, SheetRow


def strips(lines: list[SheetRow]) -> list[list[SheetRow]]:
    """Lists that stand side by side come apart, from left to right."""
    lines = _upright(lines)
    if len({at for line in lines for at in line.cells}) > MAX_COLUMNS:
        return [lines]
    edges = [0, *_cuts(lines), 1 + max(max(line.cells) for line in lines)]
    return [_paired(_between(lines, left, right)) for left, right in pairwise(edges)]


def _between(lines: Sequence[SheetRow], left: int, right: int) -> list[SheetRow]:
    parts = ({at: c for at, c in line.cells.items() if left <= at < right} for line in lines)
    return [replace(line, cells=part) for line, part in zip(lines, parts, strict=True) if part]


def _upright(lines: list[SheetRow]) -> list[SheetRow]:
    """Turns a sheet that has its headings down the side, and a column for each person."""
    across = [line for line in lines if line.addresses]
    if len(across) != 1 or Column.ADDRESS not in headings.meanings(across[0].first):
        return lines
    side = [headings.meanings(line.first) for line in lines]
    table = [line for line, meant in zip(lines, side, strict=True) if meant]
    if not any(name in meant for meant in side for name in NAMES):
        return lines
    turned = (
        {n: row.cells[at] for n, row in enumerate(table) if at in row.cells}
        for at in sorted({at for line in table for at in line.cells})
    )
    return [SheetRow(across[0].number, each) for each in turned]


def _paired(lines: list[SheetRow]) -> list[SheetRow]:
    """Joins a name and an address that each have a line, if that is how the list is written."""
    bare = [line for line in lines if len(line.cells) == 1 and cells.is_bare_address(line.first)]
    names = {
        line.number: line.first
        for line in lines
        if len(line.cells) == 1 and cells.could_be_name(line.first)
        if not divisions.number(line.first)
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


def _cuts(lines: Sequence[SheetRow]) -> Iterator[int]:
    """Yields the first column of each list but the first."""
    held = headings.by_column([line for line in lines if line.addresses])
    used = {at for line in lines for at in line.cells}
    counts = Counter(at for line in lines for at in line.addresses)
    titles = {at: _mail_heading(lines, at) for at in sorted(counts)}
    columns = [at for at, title in titles.items() if counts[at] > 1 or title]
    columns = [at for at in columns if not headings.is_anothers(titles[at])]

    def has_names(span: range, at: int) -> bool:
        """In a column of their own, or beside the addresses under a title."""
        found = (sum(map(cells.could_be_name, held[each])) for each in held if each in span)
        is_titled = any(at in line.cells and not line.addresses for line in lines)
        is_beside = is_titled and not any(map(cells.is_bare_address, held[at]))
        return is_beside or 2 * max(found) >= counts[at]

    def are_two_lists(one: int, other: int) -> bool:
        """Rather than two addresses of the same people."""
        pairs = [(line.addresses.get(one), line.addresses.get(other)) for line in lines]
        both = [first == second for first, second in pairs if first and second]
        is_numbered = divisions.number(titles[one]) and divisions.number(titles[other])
        return bool(both and not any(both) and (titles[one] == titles[other] or is_numbered))

    left, one = min(used), min(columns, default=0)
    for other, beyond in pairwise([*columns[1:], max(used) + 1]):
        # An empty column is the surest edge. Next comes the one that gives both the same shape.
        edges = [at for at in used if one < at <= other]
        cut = min(edges, key=lambda at: (at - 1 in used, abs(at - left - other + one)))
        is_named = has_names(range(left, cut), one) and has_names(range(cut, beyond), other)
        is_apart = bool(titles[one]) and (cut - 1 not in used or divisions.number(titles[one]))
        if are_two_lists(one, other) and (is_named or is_apart):
            yield cut
            left, one = cut, other


def _mail_heading(lines: Sequence[SheetRow], at: int) -> str:
    written = (line.cells.get(at, "").casefold() for line in lines)
    return next((cell for cell in written if Column.ADDRESS in headings.meanings(cell)), "")
