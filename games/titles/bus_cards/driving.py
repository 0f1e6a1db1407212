"""Where a bus may drive, and who gets off on the way."""

from games.rules.refusal import Refusal
from games.rules.wording import count, listed
from games.titles.bus_cards import town
from games.titles.bus_cards.orders import Drive, DriveTo
from games.titles.bus_cards.position import Position
from games.titles.bus_cards.town import Route


def routes(position: Position) -> tuple[Route, ...]:
    player = position.player
    assert player.at
    return town.routes(player.at, position.speed(player))


def alighting(position: Position, route: Route) -> list[str]:
    """The colours of the passengers who would get off along a route, in order."""
    riding = {colour for colours in position.player.aboard.values() for colour in colours}
    passed = dict.fromkeys(position.streets[street] for street in route)
    return [kind for kind in passed if kind in riding]


def distinct_routes(position: Position) -> list[Route]:
    """The shortest way to each outcome: a street to end on, and who gets off."""
    shortest: dict[tuple[int, frozenset[str]], Route] = {}
    for route in routes(position):
        shortest.setdefault((route[-1], frozenset(alighting(position, route))), route)
    return sorted(shortest.values(), key=lambda route: route[-1])


def chosen_way(position: Position, order: DriveTo) -> Drive:
    ways = [route for route in distinct_routes(position) if route[-1] == order.street]
    if not ways:
        reach = listed(sorted({route[-1] for route in routes(position)}))
        raise Refusal(
            "Speed", f"{_speed(position)}, so it can reach {reach}, but not {order.street}."
        )
    if len(ways) > 1 and not order.keep:
        readings = [
            f'"{Drive(way)}" lets off {listed(alighting(position, way)) or "nobody"}'
            for way in ways
        ]
        raise Refusal(
            "More than one way",
            f"It matters how you get to {order.street}: {listed(readings)}.",
            instead=(str(Drive(max(ways, key=lambda way: len(alighting(position, way))))),),
        )
    return Drive(ways[0], order.keep)


def check(position: Position, order: Drive) -> None:
    try:
        _check_route(position, order.route)
    except Refusal as refusal:
        meant = [order.route[1:], *distinct_routes(position)]
        for route in meant:
            if route in routes(position) and route[-1] == order.route[-1]:
                refusal.instead = (str(Drive(route, order.keep)),)
                break
        raise


def _check_route(position: Position, route: Route) -> None:
    came_from, street = None, position.player.at
    assert street
    if route[0] == street:
        raise Refusal(
            "A bus must move", f"Your bus is on {street}. Name only the streets that it enters."
        )
    for to in route:
        ways = town.ways_on(street, came_from)
        if to not in ways:
            turning = to in town.ways_on(street)
            fact = f"Coming from {came_from}, a bus leaves {street} by its far end"
            raise Refusal(
                "No U-turns" if turning else "Streets must meet",
                f"{fact if turning else f'Street {street} does not lead to {to}'}. "
                f"It can go on to {listed(ways, 'or')}.",
            )
        came_from, street = street, to
    if len(route) > position.speed(position.player):
        raise Refusal("Speed", f"{_speed(position)}, and that is {count(len(route), 'street')}.")


def _speed(position: Position) -> str:
    player = position.player
    speed = position.speed(player)
    slowest = [card for card in player.aboard if position.cards[card].speed == speed]
    load = f"With {slowest[0]} aboard" if slowest else "Even empty"
    return f"{load}, your bus drives at most {count(speed, 'street')}"
