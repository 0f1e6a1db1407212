"""The parts of the game that need no order: set-up, passing the turn, resolving and the end."""

from collections.abc import Sequence

from games.rules.contract import Setup, Standing, standings
from games.rules.refusal import BadSetting
from games.rules.wording import count, who
from games.titles.bus import lines
from games.titles.bus.board import CROSSINGS, ROUNDABOUTS, STATIONS
from games.titles.bus.orders import Build, Choose, Clock, Order, Pass, Passenger, Ride
from games.titles.bus.position import (
    MAX_BUSES,
    PASSENGERS,
    Action,
    Building,
    Duty,
    Player,
    Position,
)

MARKERS_BEFORE_PASSING = 2


def set_up(setup: Setup) -> Position:
    usual = "4" if setup.seats == 3 else "5"
    stones = setup.settings.get("stones", usual)
    if stones not in (usual, "5"):
        raise BadSetting(
            "stones", f'Write "stones: 5" for all five, or leave the line out to have {usual}.'
        )
    seats = list(range(setup.seats))
    return Position(
        players=[Player() for _ in seats],
        stones=int(stones),
        supply=PASSENGERS - len(ROUNDABOUTS),
        waiting={crossing: int(crossing in ROUNDABOUTS) for crossing in CROSSINGS},
        inside=dict.fromkeys(CROSSINGS, 0),
        buildings={crossing: [] for crossing in CROSSINGS},
        spaces={action: [] for action in Action},
        duties=[Duty(Action.BUILDINGS, seat, left=2) for seat in seats]
        + [Duty(Action.LINES, seat, left=1) for seat in seats + seats[::-1]],
    )


def legal(position: Position) -> Sequence[Order]:
    seat = position.mover
    if not position.duties:
        free = [Choose(a) for a in Action if len(position.spaces[a]) < a.spaces]
        may_pass = position.placed(seat) >= MARKERS_BEFORE_PASSING or not free
        return [*free, Pass()] if may_pass else free
    match position.duties[0].action:
        case Action.LINES:
            return lines.extensions(position, seat)
        case Action.PASSENGERS:
            return [Passenger(station) for station in STATIONS if position.supply]
        case Action.BUILDINGS:
            sites = position.open_sites()
            return [Build(kind, crossing) for kind in Building for crossing in sites]
        case Action.CLOCK:
            return [Clock(stop=False), Clock(stop=True)]
        case _:
            served = sorted(set(position.players[seat].line))
            starts = [crossing for crossing in served if position.waiting[crossing]]
            ends = [crossing for crossing in served if position.vacancies(crossing)]
            return [Ride(start, end) for start in starts for end in ends]


def next_chooser(position: Position, first: int) -> list[str]:
    """Give the turn to the next seat from `first` that can choose, or else resolve actions."""
    for step in range(len(position.players)):
        seat = (first + step) % len(position.players)
        if position.players[seat].markers and not position.players[seat].passed:
            position.chooser = seat
            return []
    position.chooser, position.duties = None, duties(position)
    return resolve(position)


def duties(position: Position) -> list[Duty]:
    """This round's markers, in the order that they are resolved."""
    ordered = []
    for action, seats in position.spaces.items():
        some = [Duty(action, seat, space) for space, seat in enumerate(seats)]
        if action in (Action.LINES, Action.BUILDINGS):
            some.reverse()
        if action in (Action.CLOCK, Action.START) and not some:
            some = [Duty(action, None)]
        ordered += some
    return ordered


def resolve(position: Position) -> list[str]:
    """Work through the duties until one needs an order, and report what happened on the way."""
    report: list[str] = []
    while position.duties:
        duty = position.duties[0]
        if duty.seat is None or duty.action in (Action.BUS, Action.START):
            report += _resolve_unasked(position, duty)
        else:
            untouched = duty.left is None
            if duty.left is None:
                duty.left = position.power(duty.action, duty.seat, duty.space)
            if duty.left and legal(position):
                return report
            if untouched:
                report.append(f"{who(duty.seat)}'s marker on {duty.action} had nothing to do.")
        del position.duties[0]
    return report + _next_round(position)


def _resolve_unasked(position: Position, duty: Duty) -> list[str]:
    if duty.action is Action.START:
        following = (position.start_player + 1) % len(position.players)
        position.start_player = following if duty.seat is None else duty.seat
        return []
    if duty.seat is None:
        position.clock = position.clock.following
        return [f"The clock advanced to {position.clock}.", *enter_buildings(position)]
    player = position.players[duty.seat]
    if player.buses == MAX_BUSES:
        return [f"{who(duty.seat)} already has {MAX_BUSES} buses, and gained none."]
    player.buses += 1
    return [f"{who(duty.seat)} gained a bus, and now has {player.buses}."]


def enter_buildings(position: Position) -> list[str]:
    """All passengers leave their buildings, and enter any of the clock's kind where they are."""
    for crossing, buildings in position.buildings.items():
        here = position.passengers(crossing)
        position.inside[crossing] = min(here, buildings.count(position.clock))
        position.waiting[crossing] = here - position.inside[crossing]
    walked = sum(position.inside.values())
    return [f"With no need of a bus, {count(walked, 'passenger')} walked in."] if walked else []


def _next_round(position: Position) -> list[str]:
    if not position.open_sites():
        return end(position, "The last site is built on")
    if sum(player.markers > 0 for player in position.players) <= 1:
        return end(position, "At most one player has markers left")
    position.round += 1
    position.spaces = {action: [] for action in Action}
    for player in position.players:
        player.passed = False
    next_chooser(position, position.start_player)
    return [f"Round {position.round} began, with {who(position.mover)} choosing first."]


def end(position: Position, reason: str) -> list[str]:
    position.over = True
    position.duties.clear()
    return [f"{reason}, so the game is over."]


def result(position: Position) -> list[Standing]:
    return standings(
        [player.score - player.stones for player in position.players],
        [(player.stones, -player.scored_at) for player in position.players],
    )
