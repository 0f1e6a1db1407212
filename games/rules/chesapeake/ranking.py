"""What each tile and station would add to a company's best run, now and with its next train."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

from games.rules.chesapeake import stations, track, trains
from games.rules.chesapeake.components import DIESEL, TRAINS
from games.rules.chesapeake.orders import Lay, Token
from games.rules.chesapeake.position import Company, Position
from games.rules.menu import grouped
from games.rules.rails.atlas import Hex
from games.rules.rails.best_routes import best_revenues
from games.rules.rails.network import Network, Station
from games.rules.rails.routes import Surveyor
from games.rules.rails.tiles import Face


@dataclass(frozen=True)
class Build:
    """A tile or a station that the company could have now."""

    order: Lay | Token
    at: Hex
    face: Face
    cost: int
    now: int = 0
    later: int = 0  # What it adds with the next train.


@dataclass(frozen=True)
class Fleet:
    trains: tuple[str, ...]
    colour: str  # Of the phase, which sets what red areas pay.


class Ranking:
    """For the operating company. At a table with no ranking, builds come in the map's order.

    The next train counts only if the company will need it, or one more run could pay for it.
    """

    def __init__(self, position: Position) -> None:
        self._position, self._company = position, position.operating[1]
        coming = trains.in_the_bank(position)[0]
        now = Fleet(tuple(self._company.trains), position.phase_rules.colour)
        later = _with_train(position, self._company, coming)
        is_in_reach = self._company.cash + (self._company.revenue or 0) >= TRAINS[coming].price
        is_needed = all(kind == TRAINS[coming].rusts for kind in now.trains)
        # Hardly anyone buys a second diesel, and the best run for two is slow to find.
        if DIESEL in now.trains or not (is_in_reach or is_needed):
            later = now
        self.next_train = "" if later == now else coming
        self._fleets = (now, later)

    @cached_property
    def lays(self) -> list[Build]:
        position, known = self._position, dict[Hashable, tuple[int, int]]()
        builds = []
        for at, face, private in track.options(position):
            gains = (0, 0)
            if position.is_ranked:
                tiles = position.tiles | {at.name: (face.tile, face.rotation)}
                network = Network(position.atlas, tiles, position.stations)
                known.setdefault(self._usable(position.network, at), (0, 0))
                if (usable := self._usable(network, at)) not in known:
                    known[usable] = self._gains(network, _only_adds(position, at, face))
                gains = known[usable]
            order = track.by_sides(position, at, face, private)
            builds.append(Build(order, at, face, track.cost(position, at, private), *gains))
        if not (position.is_ranked and builds):
            return builds
        reached = stops_reached(position, self._company)

        def merit(lay: Build) -> tuple[float, ...]:
            hope = promise(position, reached, lay.at, lay.face, lay.order.private)
            return lay.now + lay.later, lay.now, hope

        return sorted(builds, key=merit, reverse=True)

    @cached_property
    def stations(self) -> list[Build]:
        position, builds = self._position, []
        for token in stations.options(position):
            at, gains = position.atlas.hexes[token.hex], (0, 0)
            if position.is_ranked:
                here = [
                    *position.stations.get(at.name, ()),
                    Station(self._company.name, token.side),
                ]
                placed = position.stations | {at.name: here}
                gains = self._gains(Network(position.atlas, position.tiles, placed), True)
            cost = 0 if token.private else stations.next_cost(self._company) or 0
            builds.append(Build(token, at, position.network.face(at), cost, *gains))
        return sorted(builds, key=lambda each: (each.now + each.later, each.now), reverse=True)

    def worth(self, build: Build) -> str:
        """As in "+$40, or +$60 with a 4-train"."""
        later = f"{_signed(build.later)} with a {self.next_train}-train"
        if not self._position.is_ranked or not (build.now or build.later):
            return ""
        if not build.now:
            return later
        is_same = build.later == build.now
        return _signed(build.now) if is_same else f"{_signed(build.now)} now, {later}"

    @cached_property
    def _as_it_stands(self) -> dict[Fleet, int]:
        return self._revenues(self._position.network, {})

    def _gains(self, network: Network, only_adds: bool) -> tuple[int, int]:
        before = self._as_it_stands
        after = self._revenues(network, before if only_adds else {})
        now, later = (after[fleet] - before[fleet] for fleet in self._fleets)
        return now, later

    def _revenues(self, network: Network, at_least: dict[Fleet, int]) -> dict[Fleet, int]:
        found: dict[Fleet, int] = {}
        for colour, fleets in grouped(set(self._fleets), lambda fleet: fleet.colour).items():
            surveyor = Surveyor(network, self._company.name, colour)
            lengths = [[TRAINS[kind].stops for kind in fleet.trains] for fleet in fleets]
            least = [at_least.get(fleet, 0) for fleet in fleets]
            found |= zip(fleets, best_revenues(surveyor, lengths, least), strict=True)
        return found

    def _usable(self, network: Network, at: Hex) -> Hashable:
        """The part of a hex that a route could use. Most tiles add only track to nowhere."""
        face, surveyor = network.face(at), Surveyor(network, self._company.name, "")
        live = {side for side in face.exits if any(surveyor.legs_out(at, side))}
        stops = [
            (str(stop.revenue), stop.slots, frozenset(live.intersection(stop.sides)))
            for stop in face.stops
        ]
        return at, tuple(stops), frozenset(ends for ends in face.track if live.issuperset(ends))


def _only_adds(position: Position, at: Hex, face: Face) -> bool:
    """Whether every route is still there with this tile, and earns no less. Cities may merge."""
    old = position.network.face(at)
    pays = [[stop.pays(face.colour) for stop in each.stops] for each in (old, face)]
    return len(old.stops) == len(face.stops) and max(pays[0], default=0) <= min(pays[1], default=0)


def _signed(amount: int) -> str:
    return f"{'-' if amount < 0 else '+'}${abs(amount)}"


def _with_train(position: Position, company: Company, kind: str) -> Fleet:
    """The company's trains once it has bought this one. Above the limit, the shortest go."""
    phase = max(position.phase_rules, TRAINS[kind], key=lambda train: train.price)
    kept = sorted([*(each for each in company.trains if each != phase.rusts), kind])
    return Fleet(tuple(kept[-phase.limit :]), phase.colour)


def stops_reached(position: Position, company: Company) -> set[Hex]:
    """Returns the hexes of the stops that the company's track leads to, ignoring blocks."""
    surveyor = position.surveyor(company)
    nodes = list(position.network.cities_of(company.name))
    for node in nodes:
        nodes += {leg.end: None for leg in surveyor.legs(node) if leg.end not in nodes}
    return {at for at, _ in nodes}


def promise(position: Position, reached: set[Hex], at: Hex, face: Face, private: str) -> float:
    """A rough rating of a tile by the stops that it leads towards, for when no run gains yet."""
    network, company = position.network, position.operating[1]
    old, colour = network.face(at), position.phase_rules.colour
    surveyor = position.surveyor(company)

    def pays(shown: Face) -> int:
        return max((stop.pays(colour) for stop in shown.stops), default=0)

    def prospect(side: int) -> float:
        if ends := [leg.end[0] for leg in surveyor.legs_out(at, side)]:
            return max(4 if end in reached else pays(network.face(end)) for end in ends)
        beyond = at.neighbours[side]
        if network.face(beyond).colour != "white":
            return 0
        stops = [h for h in position.atlas.hexes.values() if h.stop_bits and h not in reached]
        lure = [max(pays(network.face(s)), 20) / (2 + _distance(beyond, s)) for s in stops]
        return max(lure, default=0) - beyond.cost / 20

    gain = pays(face) - (pays(old) if at in reached else 0)
    onward = sum(map(prospect, face.exits - old.exits))
    return 1.5 * gain + onward - track.cost(position, at, private) / 10


def _distance(one: Hex, other: Hex) -> int:
    columns, rows = (abs(a - b) for a, b in zip(one.grid, other.grid, strict=True))
    return columns + max(rows - columns, 0) // 2
