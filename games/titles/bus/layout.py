"""Where things go on the picture of the town."""

import math
from dataclasses import dataclass
from functools import cache

from games.rules.drawing import Point
from games.titles.bus.board import CROSSINGS, STREETS

BOTTOM = 1006
CROSSING_RADIUS = 22
_PIECE_RADIUS = 19


@dataclass(frozen=True)
class Plot:
    """The places round a crossing."""

    sites: tuple[Point, ...]
    queue: Point  # For waiting passengers.


def at(crossing: int) -> Point:
    x, y = CROSSINGS[crossing].at
    return 14 + x * 7.55, 22 + y * 10.1


@cache
def plots() -> dict[int, Plot]:
    """Put each site, and then each queue, in the roomiest gap beside its crossing."""
    taken: list[Point] = []

    def claim(crossing: int) -> Point:
        x, y = at(crossing)
        near = [(at(a), at(b)) for a, b in STREETS if _distance((x, y), at(a), at(b)) < 110]
        others = [at(other) for other in CROSSINGS if other != crossing]
        others = [other for other in others if math.dist(other, (x, y)) < 160]

        def merit(spot: Point) -> float:
            room = min(
                *(_distance(spot, a, b) - 7 for a, b in near),
                *(math.dist(spot, other) - 40 for other in others),  # Keep off other crossings.
                *(math.dist(spot, other) - _PIECE_RADIUS for other in taken),
                spot[0] - 4,
                796 - spot[0],
                spot[1] - 2,
            )
            return min(room, 25) - 0.35 * math.dist(spot, (x, y))

        spots = [
            (x + reach * math.cos(angle), y + reach * math.sin(angle))
            for reach in (44, 51, 58)
            for angle in map(math.radians, range(0, 360, 10))
        ]
        taken.append(max(spots, key=merit))
        return taken[-1]

    sites = {number: tuple(claim(number) for _ in c.sites) for number, c in CROSSINGS.items()}
    return {number: Plot(sites[number], claim(number)) for number in CROSSINGS}


def _distance(point: Point, start: Point, end: Point) -> float:
    """Returns the distance from a point to the nearest part of a street."""
    (x, y), (ax, ay), (bx, by) = point, start, end
    along = ((x - ax) * (bx - ax) + (y - ay) * (by - ay)) / math.dist(start, end) ** 2
    along = min(max(along, 0), 1)
    return math.dist(point, (ax + along * (bx - ax), ay + along * (by - ay)))
