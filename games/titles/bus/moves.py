"""What each order does. Every check comes before the first change."""

from games.rules.contract import Move
from games.rules.refusal import Refusal
from games.rules.wording import count, listed, who
from games.titles.bus import lines, rounds
from games.titles.bus.board import CROSSINGS, STATIONS
from games.titles.bus.orders import Build, Choose, Clock, Line, Order, Pass, Passenger, Ride
from games.titles.bus.position import SPACE_LETTERS, Action, Position
from games.titles.bus.prompts import task


def apply(position: Position, order: Order) -> Move:
    seat = position.mover
    duty = position.duties[0] if position.duties else None
    match order, duty and duty.action:
        case Choose(action), None:
            report = _choose(position, seat, action)
        case Pass(), None:
            report = _pass(position, seat)
        case Line() as line, Action.LINES:
            _check_crossings(line.start, line.end)
            order = lines.checked(position, seat, line)
            lines.extend(position.players[seat], order)
            report = [f"{who(seat)} laid a line marker on {order.start}-{order.end}."]
        case Passenger(station), Action.PASSENGERS:
            report = _add_passenger(position, seat, station)
        case Build() as build, Action.BUILDINGS:
            report = _build(position, seat, build)
        case Clock(stop), Action.CLOCK:
            report = _turn_clock(position, seat, stop)
        case Ride() as ride, Action.VROOM:
            report = _ride(position, seat, ride)
        case _:
            raise Refusal("Order of play", f"That order does not fit this step. {task(position)}")
    if duty is None:
        report += rounds.next_chooser(position, seat + 1)
    elif not position.over:
        assert duty.left
        duty.left -= 1
        report += rounds.resolve(position)
    return Move(seat, str(order), tuple(report))


def _check_crossings(*crossings: int) -> None:
    for crossing in crossings:
        if crossing not in CROSSINGS:
            raise Refusal(
                "The board", f"There is no crossing {crossing}. They go from 1 to {len(CROSSINGS)}."
            )


def _choose(position: Position, seat: int, action: Action) -> list[str]:
    seats = position.spaces[action]
    if len(seats) == action.spaces:
        holders = listed(map(who, dict.fromkeys(seats)))
        raise Refusal(
            "One marker to a space",
            f"The {action} action has {count(action.spaces, 'space')}, filled by {holders}.",
        )
    space = f", space {SPACE_LETTERS[len(seats)]}" if action.spaces > 1 else ""
    seats.append(seat)
    position.players[seat].markers -= 1
    return [f"{who(seat)} chose {action}{space}."]


def _pass(position: Position, seat: int) -> list[str]:
    if Pass() not in rounds.legal(position):
        raise Refusal(
            "Two markers before passing",
            f"You have placed {count(position.placed(seat), 'marker')} this round, "
            f"and may pass after {rounds.MARKERS_BEFORE_PASSING}.",
        )
    position.players[seat].passed = True
    return [f"{who(seat)} passed."]


def _add_passenger(position: Position, seat: int, station: int) -> list[str]:
    if station not in STATIONS:
        raise Refusal(
            "Passengers arrive at a station", f"The stations are {listed(STATIONS)}, not {station}."
        )
    position.supply -= 1
    position.waiting[station] += 1
    return [f"{who(seat)} added a passenger at {station}."]


def _build(position: Position, seat: int, order: Build) -> list[str]:
    _check_crossings(order.crossing)
    sites = position.open_sites()
    if order.crossing not in sites:
        here = position.free_site(order.crossing)
        fact = f"The free site at {order.crossing} is a number {here}"
        raise Refusal(
            "Lowest sites first",
            f"{fact if here else f'There is no free site at {order.crossing}'}. "
            f"Number {position.free_site(sites[0])} is still free at {listed(sites)}.",
        )
    position.buildings[order.crossing].append(order.kind)
    return [f"{who(seat)} built {order.kind.with_article} at {order.crossing}."]


def _turn_clock(position: Position, seat: int, stop: bool) -> list[str]:
    if stop:
        position.stones -= 1
        position.players[seat].stones += 1
        report = f"{who(seat)} stopped the clock at {position.clock} and took a time stone."
        if not position.stones:
            return [report, *rounds.end(position, "That was the last stone")]
    else:
        position.clock = position.clock.following
        report = f"{who(seat)} advanced the clock to {position.clock}."
    return [report, *rounds.enter_buildings(position)]


def _ride(position: Position, seat: int, order: Ride) -> list[str]:
    _check_crossings(order.start, order.end)
    player = position.players[seat]
    served = sorted(set(player.line))
    for crossing in (order.start, order.end):
        if crossing not in served:
            raise Refusal(
                "Buses keep to their line", f"Your line serves {listed(served)}, not {crossing}."
            )
    if not position.waiting[order.start]:
        starts = listed(crossing for crossing in served if position.waiting[crossing])
        raise Refusal(
            "Only waiting passengers ride",
            f"Nobody is in the street at {order.start}. On your line they wait at {starts}.",
        )
    if not position.vacancies(order.end):
        ends = listed(crossing for crossing in served if position.vacancies(crossing))
        raise Refusal(
            "The clock says where passengers go",
            f"There is no free {position.clock} at {order.end}. On your line there is at {ends}.",
        )
    position.waiting[order.start] -= 1
    position.inside[order.end] += 1
    player.score += 1
    player.scored_at = position.last_scored_at + 1
    return [
        f"{who(seat)} drove a passenger from {order.start} to the {position.clock} at {order.end}, "
        f"and has {count(player.score, 'point')}."
    ]
