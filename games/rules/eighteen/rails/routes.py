"""Routes: checking one that a player wrote, and the legs from which all are made."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from games.rules.eighteen.rails.atlas import Hex
from games.rules.eighteen.rails.network import Network
from games.rules.eighteen.rails.tiles import opposite
from games.rules.refusal import Refusal
from games.rules.wording import dashed

Node = tuple[Hex, int]  # A stop, by its index in its hex.


class Route(NamedTuple):
    hexes: tuple[str, ...]  # Every hex, in order.
    stops: tuple[str, ...]  # The hexes of its stops.
    revenue: int
    borders: int


class Leg(NamedTuple):
    """Track from one stop to the next."""

    end: Node
    hexes: tuple[str, ...]  # The starting hex is left out.
    borders: int


@dataclass
class Surveyor:
    """Finds and checks one company's routes. `colour` sets what red areas pay."""

    network: Network
    company: str
    colour: str

    def checked(self, names: Sequence[str]) -> Route:
        """The route through exactly these hexes, or a `Refusal` that says what is wrong with it."""
        network, last = self.network, len(names) - 1
        stops: list[str] = []
        revenue = borders = visited = 0
        has_station = False
        entry: int | None = None
        for index, name in enumerate(names):
            at = network.atlas.on_routes[name]
            face = network.face(at)
            exit_ = at.side_to.get(names[index + 1]) if index < last else None
            if index < last and exit_ is None:
                raise Refusal("Routes follow track", f"{name} is not next to {names[index + 1]}.")
            stop = face.stop_at[exit_ or 0] if entry is None else face.stop_at[entry]
            if stop is None or name != at.name:
                if entry is None or exit_ not in face.ways[entry]:
                    raise _no_track(names, index)
            else:
                if exit_ is not None and face.stop_at[exit_] != stop:
                    raise _no_track(names, index)
                if visited & at.stop_bits[stop]:
                    raise Refusal("No stop twice", f"The route comes back to {at}.")
                if 0 < index < last and not network.may_pass(at, face, stop, self.company):
                    why = "a red area" if face.colour == "red" else "full of others' stations"
                    raise Refusal("Blocked", f"A route may end at {at}, {why}, but not pass it.")
                visited |= at.stop_bits[stop]
                stops.append(name)
                revenue += face.stops[stop].pays(self.colour)
                has_station = has_station or self.company in network.occupants(at, face, stop)
            if exit_ is not None:
                if borders & at.border_bits[exit_]:
                    twice = dashed(names[index : index + 2])
                    raise Refusal("No track twice", f"The route uses {twice} twice.")
                borders |= at.border_bits[exit_]
                entry = opposite(exit_)
        if not has_station:
            raise Refusal("A route needs a station", f"{self.company} has none on {dashed(names)}.")
        return Route(tuple(names), tuple(stops), revenue, borders)

    def legs(self, node: Node) -> list[Leg]:
        at, stop = node
        sides = self.network.face(at).stops[stop].sides
        return [leg for side in sides for leg in self.legs_out(at, side)]

    def legs_out(
        self, at: Hex, side: int, hexes: tuple[str, ...] = (), used: int = 0
    ) -> Iterator[Leg]:
        there, border = at.neighbours.get(side), at.border_bits[side]
        if there is None or used & border:
            return
        face, entry = self.network.face(there), opposite(side)
        if (stop := face.stop_at[entry]) is not None:
            yield Leg((there, stop), (*hexes, there.name), used | border)
        for way in face.ways[entry]:
            yield from self.legs_out(there, way, (*hexes, there.passing), used | border)

    def has_route(self) -> bool:
        return any(
            bit(leg.end) != bit(home)
            for home in self.network.cities_of(self.company)
            for side in self.network.face(home[0]).stops[home[1]].sides
            for leg in self.legs_out(home[0], side)
        )

    def through(self, places: Sequence[Sequence[str]]) -> Iterator[tuple[str, ...]]:
        """Yields the hexes of each route that stops at just `places`, each a list of hexes.

        Places with no stop may be named too, to say which way to go.
        """
        for name in places[0]:
            at = self.network.atlas.on_routes[name]
            for stop in range(len(self.network.face(at).stops)):
                yield from self._through((at, stop), places[1:], (name,), bit((at, stop)))

    def _through(
        self, node: Node, places: Sequence[Sequence[str]], hexes: tuple[str, ...], used: int
    ) -> Iterator[tuple[str, ...]]:
        if not places:
            yield hexes
            return
        for leg in self.legs(node):
            rest, bits = places, leg.borders | bit(leg.end)
            for name in leg.hexes[:-1]:
                if len(rest) > 1 and name in rest[0]:
                    rest = rest[1:]
            if leg.hexes[-1] in rest[0] and not used & bits:
                yield from self._through(leg.end, rest[1:], hexes + leg.hexes, used | bits)


def bit(node: Node) -> int:
    return node[0].stop_bits[node[1]]


def _no_track(names: Sequence[str], index: int) -> Refusal:
    around = names[max(index - 1, 0) : index + 2]
    if len(around) == 3:
        problem = f"No track on {around[1]} leads from {around[0]} to {around[2]}."
        return Refusal("Routes follow track", problem)
    return Refusal("A route joins stops", f"No stop on {names[index]} is on {dashed(around)}.")
