"""The town of Bus: its streets, lines, buildings and passengers."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

from games.rules import drawing
from games.rules.drawing import (
    HIGHLIGHT,
    INK,
    MUTED,
    WHITE,
    WIDTH,
    Frame,
    Point,
    box,
    disc,
    piece,
    seat_line,
    strip,
    stroke,
    text,
)
from games.rules.view import Picture
from games.titles.bus import icons
from games.titles.bus.board import CROSSINGS, STATIONS, STREETS, street
from games.titles.bus.layout import BOTTOM, CROSSING_RADIUS, at, plots
from games.titles.bus.orders import Build, Line, Order, Passenger, Ride
from games.titles.bus.position import Building, Position

GROUND = "#e6ead9"


def draw(position: Position, latest: Sequence[Order]) -> Picture:
    """Draws the town. It omits whose turn it is, so it is unchanged while actions are chosen."""
    description = "The town, with its lines, buildings and passengers."

    def svg() -> str:
        return drawing.document(
            BOTTOM + 56,
            description,
            strip(0, BOTTOM, drawing.tag("rect", width=WIDTH, height=BOTTOM, fill=GROUND)),
            *_highlights(position, latest),
            _streets(),
            *_lines(position),
            *_sites(position),
            *(_crossing(c, position.waiting[c], _ending_at(position, c)) for c in CROSSINGS),
            _key(),
        )

    return Picture("town", description, svg)


def _highlights(position: Position, orders: Sequence[Order]) -> Iterator[str]:
    built: Counter[int] = Counter()
    for order in orders:
        match order:
            case Line(start, end):
                sharing = sum(street(start, end) in p.streets for p in position.players)
                ends = [at(start), at(end)]
                yield piece(Frame.around(ends, 36), stroke(ends, HIGHLIGHT, 22 + 9 * sharing))
            case Build(_, crossing):
                built[crossing] += 1
                site = len(position.buildings[crossing]) - built[crossing]
                yield _glow(plots()[crossing].sites[site], 29)
            case Passenger(station):
                yield _glow(plots()[station].queue, 31)
            case Ride(start, end):
                ends = [at(start), at(end)]
                dots = stroke(ends, HIGHLIGHT, 8, stroke_dasharray="1 14")
                yield piece(Frame.around(ends, 5), dots)
                yield from (_glow(each, CROSSING_RADIUS + 11) for each in ends)


def _glow(centre: Point, radius: float) -> str:
    return piece(Frame.around([centre], radius), disc(centre, radius, fill=HIGHLIGHT))


@cache
def _streets() -> str:
    outline = "".join("M{:.0f} {:.0f}L{:.0f} {:.0f}".format(*at(a), *at(b)) for a, b in STREETS)
    # Footpaths show which crossing a site belongs to.
    paths = [stroke([at(c), site], "#8b9278", 3) for c, p in plots().items() for site in p.sites]
    kerb = drawing.tag("path", d=outline, stroke="#b4b9a6", stroke_width=15)
    road = drawing.tag("path", d=outline, stroke=WHITE, stroke_width=12)
    return strip(0, BOTTOM, *paths, kerb, road)


def _lines(position: Position) -> Iterator[str]:
    lines = [set(player.streets) for player in position.players]
    for a, b in STREETS:
        if seats := tuple(seat for seat, line in enumerate(lines) if (a, b) in line):
            yield _lanes(at(a), at(b), seats)


@cache
def _lanes(start: Point, end: Point, seats: tuple[int, ...]) -> str:
    (ax, ay), (bx, by), lanes = start, end, []
    width = 10 if len(seats) < 4 else 8
    for lane, seat in enumerate(seats):
        shift = (lane - (len(seats) - 1) / 2) * (width + 1) / math.dist(start, end)
        dx, dy = (by - ay) * shift, (ax - bx) * shift
        lanes.append(seat_line([(ax + dx, ay + dy), (bx + dx, by + dy)], seat, width))
    return piece(Frame.around([start, end], 6 * len(seats) + 2), *lanes)


def _sites(position: Position) -> Iterator[str]:
    open_sites = position.open_sites()
    lowest = position.free_site(open_sites[0]) if open_sites else None
    for crossing, plot in plots().items():
        built, indoors = position.buildings[crossing], position.inside[crossing]
        for index, spot in enumerate(plot.sites):
            if index < len(built):
                occupied = built[index] is position.clock and indoors > 0
                indoors -= occupied
                yield _building(spot, built[index], occupied)
            else:
                number = CROSSINGS[crossing].sites[index]
                yield _site(spot, number, number == lowest)


@cache
def _building(spot: Point, kind: Building, is_occupied: bool) -> str:
    return piece(Frame.around([spot], 32), icons.building(spot, kind, occupied=is_occupied))


@cache
def _site(spot: Point, number: int, is_open: bool) -> str:
    return piece(Frame.around([spot], 16), _free_site(spot, number, is_open=is_open))


def _free_site(spot: Point, number: int, *, is_open: bool) -> str:
    fill, ink = ("#fff6d1", INK) if is_open else ("#d8ddc8", "#69725c")
    border = {"stroke": INK, "stroke_width": 1.5, "stroke_dasharray": "3 4"} if is_open else {}
    label = text(spot, number, 20, fill=ink, anchor="middle")
    return box(spot, 28, 28, 5, fill=fill, **border) + label


def _ending_at(position: Position, crossing: int) -> tuple[int, ...]:
    lines = enumerate(player.line for player in position.players)
    return tuple([seat for seat, line in lines if line and crossing in (line[0], line[-1])])


@lru_cache(maxsize=500)
def _crossing(crossing: int, waiting: int, ending: tuple[int, ...]) -> str:
    centre, queue = at(crossing), plots()[crossing].queue
    if crossing in STATIONS:
        ground, ink = box(centre, 54, 48, fill="#7a2f3d", stroke=INK, stroke_width=2), WHITE
    else:
        ground, ink = disc(centre, CROSSING_RADIUS, fill=WHITE, stroke=INK, stroke_width=2), INK
    return piece(
        Frame.around([centre, queue if waiting else centre], 36),
        ground,
        *_line_ends(crossing, ending),
        text(centre, crossing, 27, fill=ink, anchor="middle", bold=True),
        _queue(queue, waiting) if waiting else "",
    )


def _line_ends(crossing: int, seats: Sequence[int]) -> Iterator[str]:
    """Draws a ring round the crossing, divided among the lines that end there."""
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


@cache
def _key() -> str:
    y = BOTTOM + 28
    entries = [
        (_queue((28, y), 1), 50, "waiting"),
        (_free_site((152, y), 1, is_open=True), 173, "next site"),
        (box((288, y), 30, 26, 5, fill="#7a2f3d"), 310, "station"),
        (disc((412, y), 11, fill=WHITE, stroke=INK, stroke_width=6), 433, "end of a line"),
        (disc((586, y), 15, fill=HIGHLIGHT), 608, "latest moves"),
    ]
    labelled = (symbol + text((x, y), label, 22, fill=MUTED) for symbol, x, label in entries)
    return strip(BOTTOM, BOTTOM + 56, *labelled)
