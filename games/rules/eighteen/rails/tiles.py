"""Track on a hex: its sides, its stops, and which are joined."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from itertools import permutations


@dataclass(frozen=True)
class Compass:
    """How a map's hexes lie."""

    sides: tuple[str, ...]  # Clockwise, so that one step of rotation adds one.
    steps: tuple[tuple[int, int], ...]  # Letters and numbers to the neighbour on each side.
    tilt: int  # Degrees clockwise from south to the first side.
    letter: str  # What the letter in a hex's name stands for.

    def name(self, sides: Iterable[int]) -> str:
        """Names sides clockwise from north, as in "N-SE"."""
        return "-".join(self.sides[side] for side in sorted(sides, key=opposite))

    def sides_in(self, name: str) -> frozenset[int]:
        return frozenset(map(self.sides.index, name.split("-")))


SIDES = ("S", "SW", "NW", "N", "NE", "SE")
FLAT = Compass(SIDES, ((0, 2), (-1, 1), (-1, -1), (0, -2), (1, -1), (1, 1)), 0, "Column")
POINTY = Compass(
    ("SW", "W", "NW", "NE", "E", "SE"),
    ((1, -1), (0, -2), (-1, -1), (-1, 1), (0, 2), (1, 1)),
    30,
    "Row",
)
COLOURS = ("white", "yellow", "green", "brown", "gray")

Piece = tuple[int, int]  # Plain track between two sides, the lower first.


def opposite(side: int) -> int:
    return (side + 3) % 6


def piece(one: int, other: int) -> Piece:
    return (one, other) if one < other else (other, one)


def side_names(sides: Iterable[int], compass: Compass = FLAT) -> str:
    return compass.name(sides)


class StopKind(StrEnum):
    CITY = "city"
    TOWN = "town"
    OFFBOARD = "offboard"


@dataclass(frozen=True)
class Stop:
    kind: StopKind
    revenue: int | dict[str, int]  # A red area's revenue depends on the phase's colour.
    sides: tuple[int, ...]
    slots: int = 0
    area: str = ""  # A route may visit only one stop of an area.

    def pays(self, colour: str) -> int:
        return self.revenue if isinstance(self.revenue, int) else self.revenue[colour]


@dataclass(frozen=True, eq=False)
class Face:
    """What a hex shows: a tile as it lies, or what is printed on the board."""

    colour: str
    stops: tuple[Stop, ...] = ()
    track: frozenset[Piece] = frozenset()
    label: str = ""
    tile: str = ""
    rotation: int = 0
    cost: int = 0  # Of the tile that covers or replaces it.
    compass: Compass = FLAT

    def rotated(self, steps: int) -> "Face":
        def turned(sides: Iterable[int]) -> tuple[int, ...]:
            return tuple((side + steps) % 6 for side in sides)

        stops = tuple(replace(stop, sides=turned(stop.sides)) for stop in self.stops)
        track = frozenset(piece(*turned(ends)) for ends in self.track)
        return replace(self, stops=stops, track=track, rotation=steps)

    @cached_property
    def joins(self) -> frozenset[frozenset[int]]:
        """The sides of each piece and stop. Rotations with the same joins are the same track."""
        return frozenset(map(frozenset, [*self.track, *(stop.sides for stop in self.stops)]))

    @cached_property
    def named_joins(self) -> tuple[str, ...]:
        return tuple(sorted(map(self.compass.name, self.joins)))

    @cached_property
    def exits(self) -> frozenset[int]:
        return frozenset(side for sides in self.joins for side in sides)

    @cached_property
    def ways(self) -> tuple[tuple[int, ...], ...]:
        """For each side, the sides that plain track leads to."""
        return tuple(
            tuple(a + b - side for a, b in sorted(self.track) if side in (a, b))
            for side in range(6)
        )

    @cached_property
    def stop_at(self) -> tuple[int | None, ...]:
        """For each side, which of the stops it leads to."""
        owners = {side: index for index, stop in enumerate(self.stops) for side in stop.sides}
        return tuple(owners.get(side) for side in range(6))

    def keeps(self, old: "Face") -> bool:
        """Whether all of the old track and connections are still here."""
        if len(self.stops) < len(old.stops):  # Cities merge.
            matchings = [self.stops * len(old.stops)]
        else:
            matchings = list(permutations(self.stops))
        return old.track <= self.track and any(
            all(
                set(was.sides) <= set(now.sides) for was, now in zip(old.stops, stops, strict=False)
            )
            for stops in matchings
        )
