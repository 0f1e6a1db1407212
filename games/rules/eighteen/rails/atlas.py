"""A title's board and tiles, read from its data file. Nothing here changes during a game."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count, pairwise
from typing import Any

from games.rules.eighteen.rails.tiles import (
    COLOURS,
    FLAT,
    POINTY,
    Compass,
    Face,
    Stop,
    StopKind,
    opposite,
    piece,
)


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
    walls: frozenset[int] = frozenset()  # Closed sides that are marked on the map.
    is_port: bool = False

    @cached_property
    def passing(self) -> str:
        """How a route names it when it does not stop. Brackets tell the way round a city."""
        return f"({self.name})" if self.printed.stops and self.printed.track else self.name

    @property
    def grid(self) -> tuple[int, int]:
        """Its letter, from 0, and its number, from 1."""
        return ord(self.name[0]) - ord("A"), int(self.name[1:])

    def __str__(self) -> str:
        return f"{self.name} ({self.place})" if self.place else self.name


@dataclass(frozen=True, eq=False)
class Tile:
    name: str
    count: int | None  # None for an unlimited supply.
    upgrades: Sequence[str]
    faces: Sequence[Face]  # By rotation.
    only_with: str = ""  # The private that alone can lay it.

    @cached_property
    def canonical(self) -> list[Face]:
        """For each rotation, the lowest one that gives the same track."""
        return [next(low for low in self.faces if low.joins == face.joins) for face in self.faces]


class Atlas:
    def __init__(self, data: dict[str, Any]) -> None:
        self.compass = compass = POINTY if data.get("hex_shape") == "pointy-topped" else FLAT
        self.hexes = {name: _hex(name, facts, compass) for name, facts in data["hexes"].items()}
        self.tiles = {name: _tile(name, facts, compass) for name, facts in data["tiles"].items()}
        self.on_routes = self.hexes | {at.passing: at for at in self.hexes.values()}
        stops = (stop for facts in data["hexes"].values() for stop in facts.get("stops", ()))
        # The columns of the red areas' revenues, as they are printed.
        self.rates: list[str] = next(
            (list(stop["revenue"]) for stop in stops if isinstance(stop["revenue"], dict)), []
        )
        bits = (1 << index for index in count())
        by_grid = {each.grid: each for each in self.hexes.values()}
        for (column, row), here in by_grid.items():
            for side, (columns, rows) in enumerate(compass.steps):
                if there := by_grid.get((column + columns, row + rows)):
                    here.neighbours[side] = there
                    here.side_to |= {there.name: side, there.passing: side}
                    here.border_bits[side] = there.border_bits[opposite(side)] or next(bits)
        self.borders = next(bits) - 1  # This mask has the bit of every border.
        areas: dict[str, int] = {}
        for here in self.hexes.values():
            for stop in here.printed.stops:
                here.stop_bits.append(areas.get(stop.area) or next(bits))
                if stop.area:
                    areas[stop.area] = here.stop_bits[-1]
        self.bit_count = next(bits).bit_length()


def _sides(names: Sequence[str], compass: Compass) -> tuple[int, ...]:
    return tuple(map(compass.sides.index, names))


def _stop(facts: dict[str, Any], compass: Compass) -> Stop:
    kind, sides = StopKind(facts["kind"]), _sides(facts["sides"], compass)
    if isinstance(revenue := facts["revenue"], dict):
        for before, colour in pairwise(COLOURS[1:]):  # A revenue holds until the next is printed.
            revenue = {colour: revenue[before]} | revenue
    return Stop(kind, revenue, sides, facts.get("slots", 0), facts.get("area", ""))


def _face(facts: dict[str, Any], compass: Compass, tile: str = "") -> Face:
    stops = tuple(_stop(stop, compass) for stop in facts.get("stops", ()))
    track = frozenset(piece(*_sides(pair, compass)) for pair in facts.get("track", ()))
    label, cost = facts.get("label", ""), facts.get("cost", 0)
    return Face(facts["colour"], stops, track, label, tile, cost=cost, compass=compass)


def _hex(name: str, facts: dict[str, Any], compass: Compass) -> Hex:
    printed = _face(facts, compass)
    place = facts.get("name") or next((stop.area for stop in printed.stops), "")
    closed, walls = (
        frozenset(_sides(facts.get(key, ()), compass))
        for key in ("closed_sides", "impassable_sides")
    )
    terrain, is_port = facts.get("terrain", ""), facts.get("port", False)
    return Hex(name, place, printed, terrain, printed.cost, closed, walls=walls, is_port=is_port)


def _tile(name: str, facts: dict[str, Any], compass: Compass) -> Tile:
    faces = [_face(facts, compass, name).rotated(steps) for steps in range(6)]
    return Tile(name, facts["count"], facts["upgrades"], faces, facts.get("only_with", ""))
