"""Who plays in which division, and who goes up and down. Division 1 is the highest."""

from collections.abc import Sequence
from itertools import pairwise


def division_sizes(earned: Sequence[int | None], before: int, wanted: int, table: int) -> list[int]:
    """Where to cut the ladder, given what each entrant has earned among `before` divisions.

    The divisions are as even as they can be without denying anyone what they have earned. Only a
    lower one's need to fill a table can do that, or a change in the number of divisions.
    """
    sizes: list[int] = []
    total = max(min(wanted, len(earned) // table), 1)
    claims = list(filter(None, earned)) if total == before else []
    for division in range(1, total + 1):
        left, below = len(earned) - sum(sizes), total - division
        entitled = sum(each <= division for each in claims) - sum(sizes)
        sizes.append(min(max(left // (below + 1), entitled), left - below * table))
    return sizes


def next_divisions(divisions: Sequence[Sequence[bool]], movers: int) -> list[list[int]]:
    """Where everyone plays next. Each division is best first, with True for a dropout."""
    # As many come down across each border as go up, so that the divisions keep their sizes.
    crossing = [
        min(movers, len(upper) // 2, len(lower) // 2) for upper, lower in pairwise(divisions)
    ]
    return [
        [
            number - (rank < up and not has_dropped_out) + (rank >= len(division) - down)
            for rank, has_dropped_out in enumerate(division)
        ]
        for number, (division, up, down) in enumerate(
            zip(divisions, [0, *crossing], [*crossing, 0], strict=True), start=1
        )
    ]
