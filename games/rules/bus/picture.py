"""The board of Bus: the town, with the action spaces, the clock and the players below it."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

from games.rules import drawing
from games.rules.bus import icons
from games.rules.bus.board import CROSSINGS, STATIONS, STREETS, street
from games.rules.bus.layout import BOTTOM, CROSSING_RADIUS, TOP, at, plots
from games.rules.bus.orders import GRAMMAR, Build, Choose, Clock, Line, Order, Passenger, Ride
from games.rules.bus.position import SPACE_LETTERS, Action, Building, Position
from games.rules.contract import Move
from games.rules.drawing import (
    HIGHLIGHT,
    INK,
    MUTED,
    PAPER,
    RULE,
    WHITE,
    WIDTH,
    Point,
    box,
    counter,
    disc,
    seat_line,
    stroke,
    text,
)

_GROUND = "#e6ead9"
_ROW = 44
_PANEL = BOTTOM + 112
_PLAYERS = _PANEL + len(Action) * _ROW + 14


def draw(
    position: Position, names: Sequence[str], latest: Sequence[Move], stage: str, description: str
) -> str:
    orders = [order for move in latest for order in GRAMMAR.parse(move.order)]
    initials = drawing.initials(names)
    mover = position.to_move
    return drawing.document(
        _PLAYERS + (len(names) + 0.7) * _ROW,
        description,
        drawing.tag("rect", y=TOP, width=WIDTH, height=BOTTOM - TOP, fill=_GROUND),
        drawing.banner(stage, None if mover is None else names[mover]),
        *_highlights(position, orders),
        *_streets(position),
        *_sites(position),
        *_crossings(position),
        *_key(),
        *_action_spaces(position, initials, orders),
        *_clock(position, highlighted=any(isinstance(order, Clock) for order in orders)),
        *_players(position, names, initials),
    )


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
    return box(spot, 28, 28, 5, fill=fill, **border) + text(
        spot, number, 20, fill=ink, anchor="middle"
    )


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
    """A ring round the crossing, shared among the lines that end here."""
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
    yield stroke([(16, y + 27), (WIDTH - 16, y + 27)], RULE, 2)


def _action_spaces(
    position: Position, initials: Sequence[str], orders: Sequence[Order]
) -> Iterator[str]:
    chosen = Counter(order.action for order in orders if isinstance(order, Choose))
    for space, letter in enumerate(SPACE_LETTERS):
        yield text((186 + space * 47, _PANEL - 36), letter, 20, fill=MUTED, anchor="middle")
    for row, (action, seats) in enumerate(position.spaces.items()):
        y = _PANEL + row * _ROW
        if position.round and position.duties and position.duties[0].action is action:
            yield box((230, y), 440, _ROW, fill=_GROUND)
        yield text((20, y), action, 26, bold=True)
        for space in range(action.spaces):
            centre = (186 + space * 47, y)
            if space >= len(seats):
                yield disc(centre, 17, fill=PAPER, stroke=RULE, stroke_width=2)
                continue
            if space >= len(seats) - chosen[action]:
                yield disc(centre, 24, fill=HIGHLIGHT)
            yield counter(centre, seats[space], initials[seats[space]])


def _clock(position: Position, *, highlighted: bool) -> Iterator[str]:
    yield text((480, _PANEL - 36), "The clock", 22, fill=MUTED)
    for index, kind in enumerate(Building):
        x, y, now = 526 + index * 104, _PANEL + 56, kind is position.clock
        if now and highlighted:
            yield box((x, y), 106, 126, 16, fill=HIGHLIGHT)
        yield box(
            (x, y), 92, 112, 10, fill=WHITE, stroke=INK if now else RULE, stroke_width=2 + 2 * now
        )
        yield icons.building((x, y - 26), kind, scale=1.15)
        yield text((x, y + 12), kind, 25, anchor="middle", bold=now)
        when = "now" if now else "next" if kind is position.clock.following else ""
        yield text((x, y + 38), when, 20, fill=INK if now else MUTED, anchor="middle", bold=now)
    y = _PANEL + 4 * _ROW
    yield text((480, y), "Time stones", 22, fill=MUTED)
    yield from (icons.stone((768 - 30 * index, y)) for index in range(position.stones))
    for label, figure in (
        ("Passenger supply", position.supply),
        ("Most buses", position.most_buses),
    ):
        y += _ROW
        yield text((480, y), label, 22, fill=MUTED)
        yield text((780, y), figure, 26, anchor="end", bold=True)


def _players(position: Position, names: Sequence[str], initials: Sequence[str]) -> Iterator[str]:
    columns = (465, 555, 645, 740)
    yield stroke([(16, _PLAYERS - 26), (WIDTH - 16, _PLAYERS - 26)], RULE, 2)
    for x, heading in zip(columns, ("points", "stones", "buses", "markers"), strict=True):
        yield text((x, _PLAYERS - 2), heading, 22, fill=MUTED, anchor="middle")
    for seat, player in enumerate(position.players):
        y, moving = _PLAYERS + (seat + 0.9) * _ROW, seat == position.to_move
        if moving:
            yield box((WIDTH / 2, y), WIDTH - 20, _ROW, fill=_GROUND)
        yield seat_line([(40, y), (112, y)], seat, 10) + counter((36, y), seat, initials[seat])
        yield text((130, y), drawing.clipped(names[seat], 215, 26), 26, bold=moving)
        note = "passed" if player.passed and not position.duties and not position.over else ""
        note = note or ("starts" if seat == position.start_player and not position.over else "")
        yield text((420, y), note, 20, fill=MUTED, anchor="end")
        figures = (player.score, player.stones, player.buses, player.markers)
        for x, figure in zip(columns, figures, strict=True):
            yield text((x, y), figure, 26, anchor="middle", bold=x == columns[0])
