"""The route search against a brute force, on whole maps of random track."""

from itertools import combinations
from math import dist
from random import Random

import pytest

from games.rules.eighteen.rails.best_routes import Catalogue, best_routes
from games.rules.eighteen.rails.network import Network, Station
from games.rules.eighteen.rails.routes import Surveyor
from games.rules.eighteen.rails.tiles import SIDES, opposite
from games.rules.registry import TITLES
from tests.support.brute_force import every_route, most_revenue
from tests.support.railways import stations

DESIGNS = {slug: TITLES[slug].box for slug in ("18chesapeake", "1889", "1830")}
ATLAS = DESIGNS["18chesapeake"].atlas
FLEETS = [[2], [3, 2], [2, 2, 2, 3], [4, 3, 3], [4, 4], [6, 5], [99], [99, 6], [99, 99]]
ENOUGH_ROUTES = 120  # A brute force takes minutes on a map that is much thicker.


def growing_map(rng, design, company):
    """Every home, and ever more track and stations, with the company's own near its home."""
    atlas, charters, sides = design.atlas, design.charters, design.atlas.compass.sides
    homes = {
        each.home: [Station(name, sides.index(each.home_side) if each.home_side else None)]
        for name, each in charters.items()
        if each.home_side or len(atlas.hexes[each.home].printed.stops) == 1
    }
    network = Network(atlas, {}, homes)
    home = atlas.hexes[charters[company].home].grid
    hexes = list(atlas.hexes.values())
    nearness = [1 / (1 + dist(at.grid, home)) for at in hexes]
    for _ in range(25):
        for at in rng.choices(hexes, nearness, k=15):
            lay_a_tile(rng, network, at)
        for at in rng.choices(hexes, nearness, k=4):
            place_a_station(rng, network, at, rng.choice([company, company, "THEM"]))
        yield network


def lay_a_tile(rng, network, at):
    """One that tends to join its neighbours' track."""

    def sides_met(face):
        beside = [(side, at.neighbours[side]) for side in face.exits if side in at.neighbours]
        return sum(opposite(side) in network.face(to).exits for side, to in beside)

    if faces := network.fitting(at):
        face = max(rng.choices(faces, k=5), key=sides_met)
        network.tiles[at.name] = face.tile, face.rotation


def place_a_station(rng, network, at, company):
    face, here = network.face(at), network.stations.get(at.name, [])
    free = [
        stop
        for city, stop in enumerate(face.stops)
        if stop.sides and len(network.occupants(at, face, city)) < stop.slots
    ]
    if free and all(station.company != company for station in here):
        side = rng.choice(free).sides[0] if len(face.stops) > 1 else None
        network.stations[at.name] = [*here, Station(company, side)]


def check_against_brute_force(network, company, colour, fleets):
    """Gives how many routes there are."""
    routes, surveyor = every_route(network, company, colour), Surveyor(network, company, colour)
    assert len(Catalogue(surveyor, 99)) == len(routes)
    for lengths in fleets:
        best = best_routes(surveyor, lengths)
        run = [(route, n) for route, n in zip(best, lengths, strict=True) if route]
        walks = [routes[min(route.hexes, route.hexes[::-1])] for route, _ in run]
        assert [route.revenue for route, _ in run] == [walk.revenue for walk in walks]
        assert all(len(route.stops) <= length for route, length in run)
        assert not any(a.borders & b.borders for a, b in combinations(walks, 2))
        assert sum(walk.revenue for walk in walks) == most_revenue(routes, lengths)
    return len(routes)


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in range(1, 6))]
)
@pytest.mark.parametrize(
    ("slug", "company"), [(slug, name) for slug, each in DESIGNS.items() for name in each.charters]
)
def test_the_best_routes_equal_those_of_a_brute_force(slug, company, seed):
    rng = Random(f"{company} {seed}")
    for network in growing_map(rng, DESIGNS[slug], company):
        colour = rng.choice(["yellow", "green", "brown", "gray"])
        if check_against_brute_force(network, company, colour, FLEETS) > ENOUGH_ROUTES:
            break


def test_a_route_may_end_at_the_other_hex_of_an_area_that_has_a_station():
    tiles = {"B4": ("1", 2), "B6": ("7", 3), "C5": ("14", 1)}
    network = Network(ATLAS, tiles, stations(A3="PLE", C5="PLE"))

    best = best_routes(Surveyor(network, "PLE", "green"), [3, 2, 2])

    assert sum(route.revenue for route in best) == 190
    assert sorted(best[0].stops) == ["B2", "B4", "C5"]


def test_a_loop_does_not_let_a_route_come_back_over_the_same_side():
    # From Washington north into F6, whose other branch can only be entered from F4.
    loop = {"F4": ("28", 0), "G5": ("7", 2), "G3": ("3", 0)}
    tiles = {"F8": ("X6", 0), "F6": ("24", 3), **loop}
    network = Network(ATLAS, tiles, stations(F8="US"))

    assert network.reaches("US", ATLAS.hexes["G5"], SIDES.index("NW"))
    assert network.reaches("US", ATLAS.hexes["F4"], SIDES.index("SE"))
    assert not network.reaches("US", ATLAS.hexes["G7"], SIDES.index("NW"))
