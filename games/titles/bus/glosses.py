"""How each legal order of Bus can be put into words. `lexicon.toml` has the words."""

from collections.abc import Iterator, Set

from games.rules.contract.gloss import Gloss
from games.titles.bus import rounds
from games.titles.bus.board import STATIONS
from games.titles.bus.orders import Build, Choose, Clock, Line, Order, Passenger, Ride
from games.titles.bus.position import SPACE_LETTERS, Action, Position

_ACTIONS = {Action.LINES: "line", Action.PASSENGERS: "passenger", Action.BUILDINGS: "build"}
_ACTIONS |= {Action.VROOM: "ride"}
_SIGHTS = "home office pub x2"  # People say where a line goes by what is there.


def glosses(position: Position, said: Set[str]) -> Iterator[Gloss]:
    legal = rounds.legal(position)
    yield from (_gloss(position, order) for order in legal)
    if isinstance(legal[0], Passenger):
        for stations in (STATIONS, STATIONS[::-1]):
            facts = f"passenger person put station x1 1 #1 #2 {stations[0]} {stations[1]}"
            route = [str(station) for station in stations]
            first = f"each {stations[0]}" if stations != STATIONS else "each"
            yield Gloss(
                tuple(map(Passenger, stations)),
                "",
                first,
                facts,
                route=route,
                prior=-0.01 * (stations != STATIONS),
            )


def _gloss(position: Position, order: Order) -> Gloss:
    match order:
        case Build(kind, crossing):
            facts = "build put x1 #1 #2 other"
            return Gloss(order, f"{kind} {crossing}", facts=facts, counts=True, adds_up=True)
        case Line(start, end):
            facts = f"line put x1 1 other another #1 #2 #3 last bus {_station(start, end)}"
            if not position.players[position.mover].line:
                return Gloss(order, f"{start} {end}", facts=facts, hints=_SIGHTS)
            against, route = f"to:{start} from:{end}", (str(start), str(end))
            return Gloss(order, f"{start} {end}", f"{end}", facts, _SIGHTS, against, route)
        case Passenger(station):
            facts = "passenger person put station x1 #1 #2 #3 last other ride"
            return Gloss(order, str(station), "other", facts, counts=True, adds_up=True)
        case Ride(start, end):
            facts = "ride put passenger person bus point x1 #1 #2 #3 last other"
            return Gloss(
                order,
                f"{start} {end}",
                f"ride|passenger to:{end}, ride from:{start}",
                f"{facts} {position.clock} {_station(start, end)}",
                against="" if start == end else f"to:{start} from:{end}",
                route=(str(start), str(end)),
                counts=True,
                adds_up=start != end,
            )
        case Clock(stop=True):
            facts = f"clock put point x1 1 {position.clock}"
            return Gloss(order, "stop clock, stone", "stop|no:advance", facts)
        case Clock():
            facts = f"clock no:clock no:stone no:x1 {position.clock.following}"
            return Gloss(order, "advance", "no:stop|no:stone|pass", facts)
        case Choose(action):
            name, space = _ACTIONS.get(action, action.value), len(position.spaces[action])
            facts = "choose put person x1 1 another more last #1 #2 #3 #4 #5"
            facts += f" slot:{SPACE_LETTERS[space]}"
            return Gloss(
                order,
                name,
                facts=facts,
                hints="passenger point bus" if action is Action.VROOM else "",
            )
    return Gloss(order, "pass", "done|nothing|skip|no:choose", "no:more no:x1")


def _station(*crossings: int) -> str:
    return "" if set(STATIONS).isdisjoint(crossings) else "station"
