"""Routes by the rulebook, a hex at a time. It shares only the printed track with the product."""

from typing import NamedTuple

from games.rules.eighteen.rails.tiles import StopKind


class Walk(NamedTuple):
    hexes: tuple = ()
    borders: frozenset = frozenset()  # Each is the names of the two hexes that it parts.
    stops: tuple = ()  # Each is the name of an area, or else a hex and an index.
    revenue: int = 0
    has_station: bool = False


def every_route(network, company, colour):
    """Walk from every stop on the map, in every direction. A route and its reverse count once."""
    routes = {}

    def companies_in(at, stop):
        stations = network.stations.get(at.name, [])
        return [each.company for each in stations if each.side in (None, *stop.sides)]

    def visit(walk, at, index):
        face = network.face(at)
        stop, name = face.stops[index], face.stops[index].area or (at.name, index)
        if name in walk.stops:
            return
        there = companies_in(at, stop)
        pays = stop.revenue if isinstance(stop.revenue, int) else stop.revenue[colour]
        walk = Walk(
            (*walk.hexes, at.name),
            walk.borders,
            (*walk.stops, name),
            walk.revenue + pays,
            walk.has_station or company in there,
        )
        if len(walk.stops) > 1:
            if walk.has_station:
                routes[min(walk.hexes, walk.hexes[::-1])] = walk
            is_full = stop.kind is StopKind.CITY and len(there) >= stop.slots
            if face.colour == "red" or (is_full and company not in there):
                return
        for side in stop.sides:
            cross(walk, at, side)

    def cross(walk, at, side):
        to = at.neighbours.get(side)
        if to is None or (border := frozenset((at.name, to.name))) in walk.borders:
            return
        walk = walk._replace(borders=walk.borders | {border})
        face, entry = network.face(to), (side + 3) % 6
        for index, stop in enumerate(face.stops):
            if entry in stop.sides:
                visit(walk, to, index)
        for piece in face.track:
            if entry in piece:
                cross(
                    walk._replace(hexes=(*walk.hexes, f"({to.name})" if face.stops else to.name)),
                    to,
                    sum(piece) - entry,
                )

    for at in network.atlas.hexes.values():
        for index in range(len(network.face(at).stops)):
            visit(Walk(), at, index)
    return routes


def most_revenue(routes, lengths):
    """Give each train in turn each route that is free, or none."""
    ranked = sorted(routes.values(), key=lambda walk: -walk.revenue)
    most = 0

    def choose(choices, earned):
        nonlocal most
        most = max(most, earned)
        if not choices:
            return
        mine, *others = choices
        at_best = sum(walks[0].revenue for walks in others if walks)
        for walk in mine:
            if earned + walk.revenue + at_best <= most:
                break
            free = [[w for w in walks if w.borders.isdisjoint(walk.borders)] for walks in others]
            choose(free, earned + walk.revenue)
        choose(others, earned)

    choose([[w for w in ranked if len(w.stops) <= n] for n in sorted(lengths, reverse=True)], 0)
    return most
