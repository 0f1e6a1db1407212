"""Placing stations."""

from games.rules.chesapeake.components import CANAL, CHARTERS, PRIVATES
from games.rules.chesapeake.orders import Token
from games.rules.chesapeake.position import Company, Position, Step
from games.rules.chesapeake.track import hex_named
from games.rules.rails.atlas import Hex
from games.rules.rails.network import Station
from games.rules.rails.tiles import Face, StopKind
from games.rules.refusal import Refusal
from games.rules.wording import listed


def next_cost(company: Company) -> int | None:
    costs = CHARTERS[company.name].station_costs
    return costs[company.stations] if company.stations < len(costs) else None


def kept_for(position: Position, at: Hex, face: Face, city: int) -> list[str]:
    """Returns the companies whose home is this city, and which have yet to place a station."""
    return [
        name
        for name, charter in CHARTERS.items()
        if charter.home == at.name
        and not position.companies[name].stations
        and Station(name, charter.home_side).city(face) == city
    ]


def options(position: Position) -> list[Token]:
    found = []
    for private in ("", CANAL):
        if not _obstacle(position, private):
            for at in position.atlas.hexes.values():
                found += [
                    _canonical(position, at, city, private)
                    for city in _cities(position.network.face(at))
                    if not _obstacle_in(position, at, city, private)
                ]
    return found


def place(position: Position, order: Token) -> tuple[Token, list[str]]:
    turn, company = position.operating
    if turn.power == CANAL:
        here = [token for token in options(position) if token.hex == order.hex]
        order = here[0] if len(here) == 1 else order  # Only P4's station can be meant.
    at, private = hex_named(position, order.hex), order.private
    if obstacle := _obstacle(position, private):
        raise obstacle
    token = _canonical(position, at, _city_meant(position, at, order), private)
    price = 0 if private else next_cost(company) or 0
    position.pay_in(company, price)
    position.stations.setdefault(at.name, []).append(Station(company.name, token.side))
    company.stations += 1
    turn.has_placed, turn.power = True, ""
    turn.step = turn.step if private else Step.RUN
    how = f"with {private}" if private else f"for ${price}"
    return token, [f"{company.name} placed a station on {at} {how}."]


def _cities(face: Face) -> list[int]:
    return [index for index, stop in enumerate(face.stops) if stop.kind is StopKind.CITY]


def _canonical(position: Position, at: Hex, city: int, private: str) -> Token:
    stops = position.network.face(at).stops
    return Token(at.name, min(stops[city].sides) if len(stops) > 1 else None, private)


def _city_meant(position: Position, at: Hex, order: Token) -> int:
    face = position.network.face(at)
    cities = [c for c in _cities(face) if order.side is None or face.stop_at[order.side] == c]
    if not cities:
        where = "" if order.side is None else " on that side"
        raise Refusal("Stations go in cities", f"{at} has no city{where}.")
    obstacles = [_obstacle_in(position, at, city, order.private) for city in cities]
    free = [city for city, obstacle in zip(cities, obstacles, strict=True) if not obstacle]
    if len(free) > 1:
        readings = listed((f'"{_canonical(position, at, city, "")}"' for city in free), "or")
        raise Refusal("Two cities", f"That could mean {readings}.")
    if not free:
        raise next(filter(None, obstacles))
    return free[0]


def _obstacle(position: Position, private: str) -> Refusal | None:
    """What stops the company from placing a station anywhere."""
    turn, company = position.operating
    price = next_cost(company)
    if turn.has_placed:
        return Refusal("One station a turn", f"{company.name} has placed its station.")
    if price is None:
        return Refusal("No station left", f"All {company.stations} of {company.name}'s are placed.")
    if private and not private == turn.power == CANAL:
        return Refusal("Powers", f"Only {CANAL} gives a station, and only straight after its tile.")
    if not private and price > company.cash:
        problem = f"The next costs ${price}, and {company.name} has ${company.cash}."
        return Refusal("Stations are paid for", problem)
    return None


def _obstacle_in(position: Position, at: Hex, city: int, private: str) -> Refusal | None:
    network, name = position.network, position.operating[1].name
    face = network.face(at)
    stop, occupants = face.stops[city], network.occupants(at, face, city)
    if private and at.name not in PRIVATES[private].blocks:
        return Refusal("Powers", f"{private}'s station goes on {listed(PRIVATES[private].blocks)}.")
    if any(station.company == name for station in position.stations.get(at.name, ())):
        return Refusal("One station to a hex", f"{name} has one on {at}.")
    if len(occupants) >= stop.slots:
        return Refusal("A station needs a free slot", f"{at} is filled by {listed(occupants)}.")
    kept = kept_for(position, at, face, city)
    if len(occupants) + len(kept) >= stop.slots:
        return Refusal("Home stations", f"The free slot on {at} is kept for {listed(kept)}.")
    if not private and not any(network.reaches(name, at, side) for side in stop.sides):
        return Refusal("Stations must connect", f"No route of {name} reaches that city on {at}.")
    return None
