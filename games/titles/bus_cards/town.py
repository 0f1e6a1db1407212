"""Twelve streets round four blocks, and the ways to drive through them.

+  1  +  2  +
3     4     5
+  6  +  7  +
8     9     10
+  11 +  12 +
"""

from functools import cache

Corner = tuple[int, int]  # Column and row of a "+".
Route = tuple[int, ...]  # The streets entered, in order.

ENDS: dict[int, tuple[Corner, Corner]] = {
    1: ((0, 0), (1, 0)),
    2: ((1, 0), (2, 0)),
    3: ((0, 0), (0, 1)),
    4: ((1, 0), (1, 1)),
    5: ((2, 0), (2, 1)),
    6: ((0, 1), (1, 1)),
    7: ((1, 1), (2, 1)),
    8: ((0, 1), (0, 2)),
    9: ((1, 1), (1, 2)),
    10: ((2, 1), (2, 2)),
    11: ((0, 2), (1, 2)),
    12: ((1, 2), (2, 2)),
}


def corner_between(one: int, other: int) -> Corner | None:
    shared = set(ENDS[one]) & set(ENDS[other])
    return shared.pop() if len(shared) == 1 else None


def ways_on(street: int, came_from: int | None = None) -> list[int]:
    """Returns the streets that a bus can enter next. It may not turn back to `came_from`."""
    behind = corner_between(came_from, street) if came_from else None
    return [to for to in ENDS if corner_between(street, to) not in (None, behind)]


@cache
def routes(start: int, speed: int) -> tuple[Route, ...]:
    """Every drive from a street, the shortest first."""
    found: list[Route] = [(start, to) for to in ways_on(start)]
    for path in found:
        if len(path) <= speed:
            found += [(*path, to) for to in ways_on(path[-1], path[-2])]
    return tuple(path[1:] for path in found)
