"""The map as it stands: the tiles laid, the stations placed, and what a company can reach."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from games.rules.eighteen.rails.atlas import Atlas, Hex
from games.rules.eighteen.rails.tiles import Face, StopKind, opposite


class Station(NamedTuple):
    company: str
    side: int | None = None  # In a two-city hex, this side picks the city, even after upgrades.

    def city(self, face: Face) -> int:
        return 0 if self.side is None else face.stop_at[self.side] or 0


@dataclass
class Network:
    atlas: Atlas
    tiles: dict[str, tuple[str, int]]  # Tile and rotation, by hex.
    stations: dict[str, list[Station]]  # By hex.

    def face(self, at: Hex) -> Face:
        laid = self.tiles.get(at.name)
        return self.atlas.tiles[laid[0]].faces[laid[1]] if laid else at.printed

    def supply(self, tile: str) -> int | None:
        """Returns how many copies of a tile are left, or None if the supply is unlimited."""
        count = self.atlas.tiles[tile].count
        return count and count - [laid for laid, _ in self.tiles.values()].count(tile)

    def fitting(self, at: Hex) -> tuple[Face, ...]:
        """Returns the tiles that could go on this hex, in each rotation that keeps its track."""
        return _fitting(self.atlas, at, self.face(at))

    def occupants(self, at: Hex, face: Face, city: int) -> list[str]:
        stations = self.stations.get(at.name, ())
        return [station.company for station in stations if station.city(face) == city]

    def cities_of(self, company: str) -> Iterator[tuple[Hex, int]]:
        for name, stations in self.stations.items():
            for station in stations:
                if station.company == company:
                    at = self.atlas.hexes[name]
                    yield at, station.city(self.face(at))

    def may_pass(self, at: Hex, face: Face, stop: int, company: str) -> bool:
        """Whether a route may go on from a stop, and not only end there."""
        if face.colour == "red":
            return False
        if face.stops[stop].kind is not StopKind.CITY:
            return True
        occupants = self.occupants(at, face, stop)
        return len(occupants) < face.stops[stop].slots or company in occupants

    def reaches(self, company: str, at: Hex, side: int, avoiding: int = 0) -> bool:
        """Whether a route of any length from one of its stations can enter a hex by this side.

        The search runs backwards. It first visits each border once, which nearly always settles
        the matter. Only if every way that it found doubles back on itself are all ways tried.
        """
        start = avoiding | at.border_bits[side]
        queue, seen, spoilt = [(at, side, start, True)], {(at, side)}, False
        for here, exit_, used, clean in queue:
            for there, onward, bits in self._ways_back(company, here, exit_):
                if onward is None:
                    if clean and not bits & used:
                        return True
                    spoilt = True
                elif (there, onward) not in seen:
                    seen.add((there, onward))
                    queue.append((there, onward, used | bits, clean and not bits & used))
        return spoilt and self._reaches_somehow(company, at, side, start)

    def _reaches_somehow(self, company: str, at: Hex, side: int, used: int) -> bool:
        return any(
            onward is None or self._reaches_somehow(company, there, onward, used | bits)
            for there, onward, bits in self._ways_back(company, at, side)
            if not bits & used
        )

    def _ways_back(self, company: str, at: Hex, side: int) -> list[tuple[Hex, int | None, int]]:
        """Crosses a side. Each result is the hex, its exit (None at a station) and bits used."""
        there = at.neighbours.get(side)
        if there is None:
            return []
        face, entry = self.face(there), opposite(side)
        found: list[tuple[Hex, int | None, int]]
        found = [(there, way, there.border_bits[way]) for way in face.ways[entry]]
        if (stop := face.stop_at[entry]) is None:
            return found
        visit = there.stop_bits[stop]
        if there.name in self.stations and company in self.occupants(there, face, stop):
            found.append((there, None, visit))
        elif self.may_pass(there, face, stop, company):
            ways = [way for way in face.stops[stop].sides if way != entry]
            found += [(there, way, visit | there.border_bits[way]) for way in ways]
        return found


@cache
def _fitting(atlas: Atlas, at: Hex, old: Face) -> tuple[Face, ...]:
    return tuple(
        face
        for tile in atlas.tiles.values()
        if follows(atlas, old, tile.faces[0])
        for face in dict.fromkeys(tile.canonical)
        if face.keeps(old) and not face.exits & at.closed
    )


def follows(atlas: Atlas, old: Face, new: Face) -> bool:
    """Whether `new` is the right kind of tile to replace `old`, ignoring rotation."""
    if old.tile:
        return new.tile in atlas.tiles[old.tile].upgrades
    next_colour = {"white": "yellow", "yellow": "green", "green": "brown"}.get(old.colour)
    same_stops = [stop.kind for stop in old.stops] == [stop.kind for stop in new.stops]
    return new.colour == next_colour and same_stops and new.label == old.label
