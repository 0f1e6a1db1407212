"""A title's board and tiles, read from its data file. Nothing here changes during a game."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from typing import Any

from games.rules.rails.tiles import SIDES, Face, Stop, StopKind, opposite, piece

# Columns and rows to the neighbour on each side.
_STEPS = ((0, 2), (-1, 1), (-1, -1), (0, -2), (1, -1), (1, 1))


@dataclass(eq=False)
class Hex:
    """A hex of the map. Each border and stop has a bit, so a route fits in one integer."""

    name: str
    place: str
    printed: Face
    terrain: str
    cost: int
    closed: frozenset[int]  # Sides that no tile may lead into.
    neighbours: dict[int, "Hex"] = field(default_factory=dict, repr=False)
    side_to: dict[str, int] = field(default_factory=dict)  # By the neighbour's name.
    border_bits: list[int] = field(default_factory=lambda: [0] * 6)
    stop_bits: list[int] = field(default_factory=list)

    @property
    def grid(self) -> tuple[int, int]:
        """Its column, from 0, and its row, from 1."""
        return ord(self.name[0]) - ord("A"), int(self.name[1:])

    def __str__(self) -> str:
        return f"{self.name} ({self.place})" if self.place else self.name


@dataclass(frozen=True, eq=False)
class Tile:
    name: str
    count: int | None  # None for an unlimited supply.
    upgrades: Sequence[str]
    faces: Sequence[Face]  # By rotation.

    @cached_property
    def canonical(self) -> list[Face]:
        """For each rotation, the lowest one that gives the same track."""
        return [next(low for low in self.faces if low.joins == face.joins) for face in self.faces]


class Atlas:
    def __init__(self, data: dict[str, Any]) -> None:
        self.hexes = {name: _hex(name, facts) for name, facts in data["hexes"].items()}
        self.tiles = {name: _tile(name, facts) for name, facts in data["tiles"].items()}
        bits = (1 << index for index in count())
        by_grid = {each.grid: each for each in self.hexes.values()}
        for (column, row), here in by_grid.items():
            for side, (columns, rows) in enumerate(_STEPS):
                if there := by_grid.get((column + columns, row + rows)):
                    here.neighbours[side], here.side_to[there.name] = there, side
                    here.border_bits[side] = there.border_bits[opposite(side)] or next(bits)
        self.borders = next(bits) - 1  # This mask has the bit of every border.
        areas: dict[str, int] = {}
        for here in self.hexes.values():
            for stop in here.printed.stops:
                here.stop_bits.append(areas.get(stop.area) or next(bits))
                if stop.area:
                    areas[stop.area] = here.stop_bits[-1]
        self.bit_count = next(bits).bit_length()


def _sides(names: Sequence[str]) -> tuple[int, ...]:
    return tuple(SIDES.index(name) for name in names)


def _stop(facts: dict[str, Any]) -> Stop:
    kind, sides = StopKind(facts["kind"]), _sides(facts["sides"])
    return Stop(kind, facts["revenue"], sides, facts.get("slots", 0), facts.get("area", ""))


def _face(facts: dict[str, Any], tile: str = "") -> Face:
    stops = tuple(map(_stop, facts.get("stops", ())))
    track = frozenset(piece(*_sides(pair)) for pair in facts.get("track", ()))
    return Face(facts["colour"], stops, track, facts.get("label", ""), tile)


def _hex(name: str, facts: dict[str, Any]) -> Hex:
    printed = _face(facts)
    place = facts.get("name") or next((stop.area for stop in printed.stops), "")
    closed = frozenset(_sides(facts.get("closed_sides", ())))
    return Hex(name, place, printed, facts.get("terrain", ""), facts.get("cost", 0), closed)


def _tile(name: str, facts: dict[str, Any]) -> Tile:
    faces = [_face(facts, name).rotated(steps) for steps in range(6)]
    return Tile(name, facts["count"], facts["upgrades"], faces)
