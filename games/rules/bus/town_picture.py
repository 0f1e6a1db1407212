"""The town of Bus: its streets, lines, buildings and passengers."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

from games.rules import drawing
from games.rules.bus import icons
from games.rules.bus.board import CROSSINGS, STATIONS, STREETS, street
from games.rules.bus.layout import BOTTOM, CROSSING_RADIUS, at, plots
from games.rules.bus.orders import Build, Line, Order, Passenger, Ride
from games.rules.bus.position import Position
from games.rules.drawing import (
    HIGHLIGHT,
    INK,
    MUTED,
    WHITE,
    WIDTH,
    Point,
    box,
    disc,
    seat_line,
    stroke,
    text,
)
from games.rules.view import Picture

GROUND = "#e6ead9"


def draw(position: Position, latest: Sequence[Order]) -> Picture:
    """Draws the town. It omits whose turn it is, so it is unchanged while actions are chosen."""
    description = "The town, with its lines, buildings and passengers."

    def svg() -> str:
        return drawing.document(
            BOTTOM + 56,
            description,
            drawing.tag("rect", width=WIDTH, height=BOTTOM, fill=GROUND),
            *_highlights(position, latest),
            *_streets(position),
            *_sites(position),
            *_crossings(position),
            *_key(),
        )

    return Picture("town", description, svg)


def _highlights(position: Position, orders: Sequence[Order]) -> Iterator[str]:
    built: Counter[int] = Counter()
    for order in orders:
        match order:
            case Line(start, end):
                sharing = sum(street(start, end) in p.streets for p in position.players)
                yield stroke([at(start), at(end)], HIGHLIGHT, 22 + 9 * sharing)
            case Build(_, crossing):
                built[crossing] += 1
                site = len(position.buildings[crossing]) - built[crossing]
                yield disc(plots()[crossing].sites[site], 29, fill=HIGHLIGHT)
            case Passenger(station):
                yield disc(plots()[station].queue, 31, fill=HIGHLIGHT)
            case Ride(start, end):
                yield stroke([at(start), at(end)], HIGHLIGHT, 8, stroke_dasharray="1 14")
                yield from (disc(at(c), CROSSING_RADIUS + 11, fill=HIGHLIGHT) for c in (start, end))


def _streets(position: Position) -> Iterator[str]:
    outline = "".join("M{:.0f} {:.0f}L{:.0f} {:.0f}".format(*at(a), *at(b)) for a, b in STREETS)
    for crossing, plot in plots().items():  # Footpaths show which crossing a site belongs to.
        yield from (stroke([at(crossing), site], "#8b9278", 3) for site in plot.sites)
    yield drawing.tag("path", d=outline, stroke="#b4b9a6", stroke_width=15)
    yield drawing.tag("path", d=outline, stroke=WHITE, stroke_width=12)
    lines = [set(player.streets) for player in position.players]
    for a, b in STREETS:
        seats = [seat for seat, line in enumerate(lines) if (a, b) in line]
        (ax, ay), (bx, by) = at(a), at(b)
        width = 10 if len(seats) < 4 else 8
        for lane, seat in enumerate(seats):
            shift = (lane - (len(seats) - 1) / 2) * (width + 1) / math.dist(at(a), at(b))
            dx, dy = (by - ay) * shift, (ax - bx) * shift
            yield seat_line([(ax + dx, ay + dy), (bx + dx, by + dy)], seat, width)


def _sites(position: Position) -> Iterator[str]:
    open_sites = position.open_sites()
    lowest = position.free_site(open_sites[0]) if open_sites else None
    for crossing, plot in plots().items():
        built, indoors = position.buildings[crossing], position.inside[crossing]
        for index, spot in enumerate(plot.sites):
            if index < len(built):
                occupied = built[index] is position.clock and indoors > 0
                indoors -= occupied
                yield icons.building(spot, built[index], occupied=occupied)
            else:
                number = CROSSINGS[crossing].sites[index]
                yield _free_site(spot, number, is_open=number == lowest)


def _free_site(spot: Point, number: int, *, is_open: bool) -> str:
    fill, ink = ("#fff6d1", INK) if is_open else ("#d8ddc8", "#69725c")
    border = {"stroke": INK, "stroke_width": 1.5, "stroke_dasharray": "3 4"} if is_open else {}
    label = text(spot, number, 20, fill=ink, anchor="middle")
    return box(spot, 28, 28, 5, fill=fill, **border) + label


def _crossings(position: Position) -> Iterator[str]:
    for crossing in CROSSINGS:
        centre = at(crossing)
        if crossing in STATIONS:
            yield box(centre, 54, 48, fill="#7a2f3d", stroke=INK, stroke_width=2)
        else:
            yield disc(centre, CROSSING_RADIUS, fill=WHITE, stroke=INK, stroke_width=2)
        yield from _line_ends(position, crossing)
        ink = WHITE if crossing in STATIONS else INK
        yield text(centre, crossing, 27, fill=ink, anchor="middle", bold=True)
        if waiting := position.waiting[crossing]:
            yield _queue(plots()[crossing].queue, waiting)


def _line_ends(position: Position, crossing: int) -> Iterator[str]:
    """Draws a ring round the crossing, divided among the lines that end there."""
    seats = [seat for seat, player in enumerate(position.players) if crossing in player.ends]
    (x, y), radius = at(crossing), CROSSING_RADIUS + (8 if crossing in STATIONS else 2)
    for index, seat in enumerate(seats):
        angles = [math.tau * (index + step / 24) / len(seats) for step in range(25)]
        arc = [(x + radius * math.sin(angle), y - radius * math.cos(angle)) for angle in angles]
        yield seat_line(arc, seat, 7)


def _queue(spot: Point, waiting: int) -> str:
    if waiting == 1:
        return disc(spot, 17, fill=INK, stroke=WHITE, stroke_width=2) + icons.figure(spot, 0.95)
    x, y = spot
    width = 48 if waiting < 10 else 60
    return (
        box(spot, width, 34, 17, fill=INK, stroke=WHITE, stroke_width=2)
        + icons.figure((x - width / 2 + 15, y), 0.9)
        + text((x + width / 2 - 9, y), waiting, 25, fill=WHITE, anchor="end", bold=True)
    )


def _key() -> Iterator[str]:
    y = BOTTOM + 28
    entries = [
        (_queue((28, y), 1), 50, "waiting"),
        (_free_site((152, y), 1, is_open=True), 173, "next site"),
        (box((288, y), 30, 26, 5, fill="#7a2f3d"), 310, "station"),
        (disc((412, y), 11, fill=WHITE, stroke=INK, stroke_width=6), 433, "end of a line"),
        (disc((586, y), 15, fill=HIGHLIGHT), 608, "latest moves"),
    ]
    for symbol, x, label in entries:
        yield symbol + text((x, y), label, 22, fill=MUTED)
