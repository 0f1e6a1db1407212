"""Bus by clicks: on a crossing, a street or a row of action spaces."""

import math
from collections.abc import Sequence

from games.rules import drawing
from games.rules.contract import Move
from games.rules.contract.menu import Click, Menu, Spot, grouped, one_of
from games.rules.wording import dashed
from games.titles.bus import actions_picture, icons, prompts, rounds
from games.titles.bus.board import street
from games.titles.bus.layout import CROSSING_RADIUS, at
from games.titles.bus.orders import Build, Choose, Clock, Line, Order, Passenger, Ride
from games.titles.bus.position import Position


def menu(position: Position, latest: Sequence[Move]) -> Menu:
    legal = rounds.legal(position)
    if builds := [order for order in legal if isinstance(order, Build)]:
        return _builds(builds)
    if lines := [order for order in legal if isinstance(order, Line)]:
        return _lines(lines)
    if rides := [order for order in legal if isinstance(order, Ride)]:
        return _rides(rides)
    return Menu("", [_single(position, order) for order in legal])


def _builds(builds: Sequence[Build]) -> Menu:
    clicks = []
    for crossing, here in grouped(builds, lambda build: build.crossing).items():
        kinds = [
            Click(b.kind.title(), str(b), image=drawing.icon(24, icons.building((0, 0), b.kind)))
            for b in here
        ]
        clicks.append(one_of(str(crossing), _crossing(crossing), "What goes up there?", kinds))
    return Menu("At which crossing?", clicks)


def _lines(lines: Sequence[Line]) -> Menu:
    clicks = []
    for ends, ways in grouped(lines, lambda line: street(line.start, line.end)).items():
        starts = [Click(f"From {way.start}", str(way)) for way in ways]
        clicks.append(one_of(dashed(ends), _street(*ends), "From which end?", starts))
    return Menu("Along which street?", clicks)


def _rides(rides: Sequence[Ride]) -> Menu:
    clicks = []
    for start, ways in grouped(rides, lambda ride: ride.start).items():
        ends = [Click(f"To {way.end}", str(way), spot=_crossing(way.end)) for way in ways]
        clicks.append(Click(f"From {start}", then=Menu("Where to?", ends), spot=_crossing(start)))
    return Menu("Who gets on?", clicks)


def _single(position: Position, order: Order) -> Click:
    label, spot = "Pass", None
    match order:
        case Choose(action):
            label, spot = action.title(), Spot("actions", actions_picture.action_row(action))
        case Passenger(station):
            label, spot = f"Station {station}", _crossing(station)
        case Clock(stop):
            label = "Stop the clock" if stop else "Advance the clock"
    return Click(label, str(order), spot=spot, note=prompts.meaning(position, order))


def _crossing(crossing: int) -> Spot:
    return Spot("town", drawing.disc(at(crossing), CROSSING_RADIUS + 11))


def _street(one: int, other: int) -> Spot:
    (ax, ay), (bx, by) = at(one), at(other)
    length = max(math.dist(at(one), at(other)) - 2 * CROSSING_RADIUS - 6, 20)
    angle = math.degrees(math.atan2(by - ay, bx - ax))
    place = f"translate({(ax + bx) / 2:.1f} {(ay + by) / 2:.1f}) rotate({angle:.1f})"
    return Spot("town", drawing.box((0, 0), length, 26, 13, transform=place))
