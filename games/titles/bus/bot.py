"""The practice bot. It rates each legal order by the rides it should bring, and takes the best."""

from functools import cache

from games.titles.bus import rounds
from games.titles.bus.board import CROSSINGS, STATIONS
from games.titles.bus.orders import Build, Choose, Clock, Line, Order, Passenger, Ride
from games.titles.bus.position import MAX_BUSES, Action, Building, Position

# Markers never come back, so a third one in a round has to earn about this many points.
MARKER_PRICE = 0.9


def choose(position: Position) -> Order:
    return max(rounds.legal(position), key=lambda order: rating(position, order))


def rating(position: Position, order: Order) -> float:
    seat = position.mover
    served = set(position.players[seat].line)
    match order:
        case Choose(action):
            return _action_rating(position, action)
        case Line(start, end):
            gained = sum(_draw(position, crossing) for crossing in {start, end} - served)
            beyond = [_draw(position, c) for c in CROSSINGS[end].neighbours if c not in served]
            trek = 0 if served & set(STATIONS) else _streets_to_a_station(end)
            return gained + 0.3 * max(beyond, default=0) - 0.6 * trek
        case Build(kind, crossing):
            have = sum(position.buildings[c].count(kind) for c in served or CROSSINGS)
            need = 1 / (1 + have) + (0.2 if kind is position.clock.following else 0)
            need -= 0.02 * sum(kinds.count(kind) for kinds in position.buildings.values())
            walks_in = min(position.passengers(crossing), 1)
            on_our_line = 2 if crossing in served else 0
            return need + on_our_line - _rivals_at(position, crossing) - walks_in / 2
        case Passenger(station):
            return (2 if station in served else 0) - _rivals_at(position, station)
        case Ride(start, end):  # Take passengers from rivals' lines, and leave them on ours.
            return _rivals_at(position, start) - _rivals_at(position, end)
        case Clock(stop=True):
            if position.stones == 1:
                net = [player.score - player.stones for player in position.players]
                return 99 if net.pop(seat) - 1 > max(net) else -99
            return _booked_rides(position, position.clock) - 1.1
        case Clock():
            return _booked_rides(position, position.clock.following)
    return MARKER_PRICE


def _action_rating(position: Position, action: Action) -> float:
    seat = position.mover
    player, taken = position.players[seat], position.spaces[action]
    served = set(player.line)
    power = position.power(action, seat, len(taken))
    future = min(player.markers / 12, 1) / (1 + taken.count(seat))  # Growth needs time to pay.
    passengers = sum(map(position.passengers, served))
    room = sum(len(position.buildings[crossing]) for crossing in served) / len(Building)
    match action:
        case Action.VROOM:
            spoken_for = sum(position.players[s].buses * (1 if s == seat else 0.4) for s in taken)
            return 1.2 * min(power, _rides(position, seat, position.clock.following) - spoken_for)
        case Action.BUS:
            return future * 3 / player.buses if player.buses < MAX_BUSES else 0
        case Action.LINES:
            return future * min(power, 3) * (0.5 if served & set(STATIONS) else 0.9)
        case Action.BUILDINGS:
            sites = len(served.intersection(position.open_sites()))
            return future * min(power, sites + 0.3) * (0.8 if room < passengers else 0.3)
        case Action.PASSENGERS:
            usable = min(power, position.supply) if served & set(STATIONS) else 0
            return future * usable * (0.9 if passengers < 2 * room else 0.4)
    return 0.2 if action is Action.START else 0.1


def _rides(position: Position, seat: int, clock: Building) -> int:
    """Returns how many passengers a seat's line could carry when the clock shows `clock`."""
    surplus = [
        position.passengers(crossing) - position.buildings[crossing].count(clock)
        for crossing in set(position.players[seat].line)
    ]
    return min(sum(n for n in surplus if n > 0), sum(-n for n in surplus if n < 0))


def _booked_rides(position: Position, clock: Building) -> int:
    seat = position.mover
    seats_aboard = position.spaces[Action.VROOM].count(seat) * position.players[seat].buses
    return min(seats_aboard, _rides(position, seat, clock))


def _rivals_at(position: Position, crossing: int) -> float:
    """The share of the other lines that serve a crossing."""
    others = [p for seat, p in enumerate(position.players) if seat != position.mover]
    return sum(crossing in other.line for other in others) / len(others)


def _draw(position: Position, crossing: int) -> float:
    """What serving a crossing is worth."""
    site = position.free_site(crossing)
    return (
        position.passengers(crossing)
        + len(position.buildings[crossing])
        + (1 / site if site else 0)
        + (2 if crossing in STATIONS else 0)
    )


@cache
def _streets_to_a_station(crossing: int) -> int:
    reached, distance = {crossing}, 0
    while reached.isdisjoint(STATIONS):
        reached = {to for each in reached for to in CROSSINGS[each].neighbours}
        distance += 1
    return distance
