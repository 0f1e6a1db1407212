"""The route search against a slow and simple one, on the positions of games."""

from itertools import combinations, product
from random import Random

import pytest

from games.rules.chesapeake.components import ATLAS
from games.rules.rails.best_routes import Catalogue, best_routes
from games.rules.rails.network import Network
from games.rules.rails.routes import Surveyor
from games.rules.rails.tiles import SIDES
from games.rules.refusal import Refusal
from tests.support.railways import stations


def random_surveyor(seed):
    """A corner of the map, thick with track."""
    rng, network = (
        Random(seed),
        Network(ATLAS, {}, stations(H4="US", J2="US", F2="THEM", J6="THEM")),
    )
    for at in ATLAS.hexes.values():
        for _ in range(rng.choice([1, 3, 3]) if at.name[0] >= "F" and at.grid[1] < 9 else 0):
            if faces := network.fitting(at):
                face = rng.choice(faces)
                network.tiles[at.name] = face.tile, face.rotation
    return Surveyor(network, "US", "brown")


def every_route(surveyor, longest):
    """Walk from every hex to every neighbour, and keep what the checker accepts."""
    found, walks = {}, [(name,) for name, at in ATLAS.hexes.items() if at.stop_bits]
    for walk in walks:
        at = ATLAS.hexes[walk[-1]]
        for stop in range(len(surveyor.network.face(at).stops)):
            for leg in surveyor.legs((at, stop)):
                longer = walk + leg.hexes
                try:
                    route = surveyor.checked(longer)
                    found[min(longer, longer[::-1])] = route
                except Refusal as refusal:
                    if refusal.rule != "A route needs a station":
                        continue
                walks.append(longer)
    return [route for route in found.values() if len(route.stops) <= longest]


def are_apart(routes):
    return not any(a.borders & b.borders for a, b in combinations(routes, 2))


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("lengths", [[99], [99, 99], [6, 4], [2, 3, 3], [2, 2, 2, 3]], ids=str)
def test_the_best_routes_equal_the_best_of_all_combinations(seed, lengths):
    surveyor = random_surveyor(seed)
    routes = every_route(surveyor, max(lengths))
    choices = [[None, *(r for r in routes if len(r.stops) <= length)] for length in lengths]
    sets = ([route for route in each if route] for each in product(*choices))
    most = max(sum(route.revenue for route in each) for each in sets if are_apart(each))

    best = best_routes(surveyor, lengths)

    assert len(Catalogue(surveyor, max(lengths))) == len(routes)
    assert sum(route.revenue for route in best if route) == most
    assert are_apart([route for route in best if route])
    assert all(len(r.stops) <= length for r, length in zip(best, lengths, strict=True) if r)


def test_a_loop_does_not_let_a_route_come_back_over_the_same_side():
    # From Washington north into F6, whose other branch can only be entered from F4.
    loop = {"F4": ("28", 0), "G5": ("7", 2), "G3": ("3", 0)}
    tiles = {"F8": ("X6", 0), "F6": ("24", 3), **loop}
    network = Network(ATLAS, tiles, stations(F8="US"))

    assert network.reaches("US", ATLAS.hexes["G5"], SIDES.index("NW"))
    assert network.reaches("US", ATLAS.hexes["F4"], SIDES.index("SE"))
    assert not network.reaches("US", ATLAS.hexes["G7"], SIDES.index("NW"))
