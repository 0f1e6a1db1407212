"""The best set of routes for a company's trains, found exactly.

A route is packed into one integer: a bit for each border and stop that it uses, and its revenue
above those. So adding a leg is an addition, sorting is by revenue, and a whole list of routes is
extended or filtered by one comprehension, which is what makes 100,000 of them affordable.

First every route is listed. Then each train takes its best, and wherever two of them clash on a
border the search divides: one train keeps off that border, or it uses it and all others keep off.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from itertools import combinations, repeat
from typing import NamedTuple

from games.rules.eighteen.rails.routes import Node, Route, Surveyor, bit

Step = tuple[Node, int, int]  # Where a leg ends, the bits that it takes, and what it adds.

_IDLE = 0


class Reach(NamedTuple):
    """What the search needs to know of a train."""

    stops: int
    rate: str  # This sets what red areas pay it.


def best_routes(
    surveyor: Surveyor, lengths: Sequence[int], rates: Sequence[str] = ()
) -> list[Route | None]:
    """A route for each train, given the most stops that it may visit. None leaves it idle."""
    fleet = list(map(Reach, lengths, rates or repeat(surveyor.colour)))
    catalogues, atlas = _catalogues(surveyor, fleet), surveyor.network.atlas
    choices = {train: catalogues[train.rate].sorted(train.stops) for train in set(fleet)}
    search = _Search(atlas.borders, atlas.bit_count, len(fleet))
    search.divide([choices[train] for train in fleet])
    return [
        catalogues[train.rate].unpacked(packed) if packed else None
        for train, packed in zip(fleet, search.best, strict=True)
    ]


def best_revenues(
    surveyor: Surveyor, fleets: Sequence[Sequence[Reach]], at_least: Sequence[int]
) -> list[int]:
    """What each of these sets of trains would earn at best. Routes are listed once for them all.

    `at_least` has a revenue that each is known to reach, which spares most of the search.
    """
    trains, atlas = {train for fleet in fleets for train in fleet}, surveyor.network.atlas
    catalogues, shift = _catalogues(surveyor, trains), atlas.bit_count
    routes = {train: catalogues[train.rate].listed(train.stops) for train in trains}
    tops = {train: max(routes[train]) >> shift for train in trains}
    revenues = []
    for fleet, least in zip(fleets, at_least, strict=True):
        # As in `divide`, but before sorting, which would otherwise take the most time.
        slack = sum(tops[train] for train in fleet) - least
        floors = {train: (tops[train] - slack + 1) << shift for train in fleet}
        useful = {t: sorted([r for r in routes[t] if r >= floor]) for t, floor in floors.items()}
        search = _Search(atlas.borders, shift, len(fleet), least)
        search.divide([useful[train] for train in fleet])
        revenues.append(search.total)
    return revenues


def _catalogues(surveyor: Surveyor, trains: Iterable[Reach]) -> "dict[str, Catalogue]":
    longest = {train.rate: train.stops for train in sorted(trains)}
    return {rate: Catalogue(replace(surveyor, colour=rate), n) for rate, n in longest.items()}


class Catalogue:
    """Lists every route of up to `longest` stops, each once."""

    def __init__(self, surveyor: Surveyor, longest: int) -> None:
        self.shift = surveyor.network.atlas.bit_count
        self._surveyor, self._longest = surveyor, longest
        self._legs_from = cache(surveyor.legs)
        self._by_stops: dict[int, list[int]] = defaultdict(list)
        # Stations whose routes are all listed, and which later ones must avoid. They are not held
        # as bits, because an area's stops share one, and a later route may end at its other hex.
        self._done: set[Node] = set()
        for station in surveyor.network.cities_of(surveyor.company):
            self._done.add(station)
            self._list_through(station)

    def __len__(self) -> int:
        return sum(map(len, self._by_stops.values()))

    def sorted(self, length: int) -> list[int]:
        """The routes that a train could run, the best last."""
        return sorted(self.listed(length))

    def listed(self, length: int) -> list[int]:
        routes = [_IDLE]
        for stops, some in self._by_stops.items():
            if stops <= length:
                routes += some
        return routes

    def _list_through(self, station: Node) -> None:
        """Grow one arm by each leg from the station, and a second arm by each later leg."""
        steps: dict[Node, list[Step]] = {}
        first_steps = self._steps(station)
        start = bit(station) + self._revenue(station)
        for index, step in enumerate(first_steps):
            one_armed = self._grow({1: [start]}, [step], steps)
            if self._may_pass(station):
                self._grow(one_armed, first_steps[index + 1 :], steps)

    def _grow(
        self, seeds: dict[int, list[int]], first: list[Step], steps: dict[Node, list[Step]]
    ) -> dict[int, list[int]]:
        """Extend the seeds by `first` and onwards. Returns the new routes by number of stops."""
        grown: dict[int, list[int]] = {}
        tips: dict[Node, list[int]] = {}
        for stops in range(1, self._longest):
            growing = [(routes, steps[node]) for node, routes in tips.items()]
            growing.append((seeds.get(stops, []), first))
            tips = {}
            for routes, onward in growing:
                for end, takes, adds in onward:
                    if longer := [route + adds for route in routes if not route & takes]:
                        tips.setdefault(end, []).extend(longer)
            for node, routes in tips.items():
                grown.setdefault(stops + 1, []).extend(routes)
                if node not in steps:
                    steps[node] = self._steps(node) if self._may_pass(node) else []
            if not tips and stops >= max(seeds, default=0):
                break
        for stops, routes in grown.items():
            self._by_stops[stops] += routes
        return grown

    def _steps(self, node: Node) -> list[Step]:
        return [
            (leg.end, takes := leg.borders | bit(leg.end), takes + self._revenue(leg.end))
            for leg in self._legs_from(node)
            if leg.end not in self._done
        ]

    def _revenue(self, node: Node) -> int:
        stop = self._surveyor.network.face(node[0]).stops[node[1]]
        return stop.pays(self._surveyor.colour) << self.shift

    def _may_pass(self, node: Node) -> bool:
        network, (at, stop) = self._surveyor.network, node
        return network.may_pass(at, network.face(at), stop, self._surveyor.company)

    def unpacked(self, packed: int) -> Route:
        def walk(node: Node, hexes: tuple[str, ...], left: int) -> tuple[str, ...] | None:
            if not left:
                return hexes
            for leg in self._legs_from(node) if len(hexes) == 1 or self._may_pass(node) else ():
                takes = leg.borders | bit(leg.end)
                if left & takes == takes and (
                    found := walk(leg.end, hexes + leg.hexes, left - takes)
                ):
                    return found
            return None

        bits = packed & ((1 << self.shift) - 1)
        hexes = self._surveyor.network.atlas.hexes.values()
        faces = [(at, self._surveyor.network.face(at)) for at in hexes if at.stop_bits]
        nodes = [(at, stop) for at, face in faces for stop in range(len(face.stops))]
        walks = (walk(n, (n[0].name,), bits - bit(n)) for n in nodes if bits & bit(n))
        return self._surveyor.checked(next(filter(None, walks)))


class _Search:
    def __init__(self, borders: int, shift: int, trains: int, to_beat: int = 0) -> None:
        self._borders, self._shift = borders, shift
        self.best = [_IDLE] * trains
        self.total = to_beat

    def divide(self, choices: Sequence[list[int]]) -> None:
        """Find the best set of one route from each list, and keep it if it beats `best`."""
        if not all(choices):
            return
        tops = [routes[-1] for routes in choices]
        slack = sum(top >> self._shift for top in tops) - self.total
        if slack <= 0:
            return
        for one, other in combinations(range(len(tops)), 2):
            if clash := tops[one] & tops[other] & self._borders:
                break
        else:
            self.best, self.total = tops, self.total + slack
            return
        border = clash & -clash
        alike = choices[one] is choices[other]
        # A route that falls short of its list's best by all the slack cannot be in a better set.
        floors = [((top >> self._shift) - slack + 1) << self._shift for top in tops]
        useful = [r[bisect_left(r, floor) :] for r, floor in zip(choices, floors, strict=True)]
        off = [route for route in useful[one] if not route & border]
        self.divide([*useful[:one], off, *useful[one + 1 :]])
        if not alike:  # Two trains with the same choices could swap, so that case is covered.
            self.divide(
                [
                    [route for route in routes if route & border]
                    if train == one
                    else [route for route in routes if not route & border]
                    for train, routes in enumerate(useful)
                ]
            )
