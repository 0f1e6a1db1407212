"""The rest of the board of Bus: the action spaces, the clock and the players."""

from collections import Counter
from collections.abc import Iterator, Sequence

from games.rules import drawing
from games.rules.bus import icons
from games.rules.bus.orders import Choose, Clock, Order
from games.rules.bus.position import SPACE_LETTERS, Action, Building, Position
from games.rules.bus.town_picture import GROUND
from games.rules.drawing import (
    HIGHLIGHT,
    INK,
    MUTED,
    PAPER,
    RULE,
    WHITE,
    WIDTH,
    box,
    counter,
    disc,
    seat_line,
    stroke,
    text,
)
from games.rules.view import Picture

_ROW = 44
_PANEL = 122
_PLAYERS = _PANEL + len(Action) * _ROW + 14


def draw(position: Position, names: Sequence[str], latest: Sequence[Order], stage: str) -> Picture:
    description = f"The action spaces, the clock and the players. {stage}."

    def svg() -> str:
        initials, mover = drawing.initials(names), position.to_move
        return drawing.document(
            _PLAYERS + (len(names) + 0.7) * _ROW,
            description,
            drawing.banner(stage, None if mover is None else names[mover]),
            *_action_spaces(position, initials, latest),
            *_clock(position, highlighted=any(isinstance(order, Clock) for order in latest)),
            *_players(position, names, initials),
        )

    return Picture("actions", description, svg)


def action_row(action: Action, **style: object) -> str:
    return box((228, _PANEL + list(Action).index(action) * _ROW), 442, _ROW - 4, 8, **style)


def _action_spaces(
    position: Position, initials: Sequence[str], orders: Sequence[Order]
) -> Iterator[str]:
    chosen = Counter(order.action for order in orders if isinstance(order, Choose))
    for space, letter in enumerate(SPACE_LETTERS):
        yield text((186 + space * 47, _PANEL - 36), letter, 20, fill=MUTED, anchor="middle")
    for row, (action, seats) in enumerate(position.spaces.items()):
        y = _PANEL + row * _ROW
        if position.round and position.duties and position.duties[0].action is action:
            yield action_row(action, fill=GROUND)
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
        edge, edge_width = (INK, 4) if now else (RULE, 2)
        yield box((x, y), 92, 112, 10, fill=WHITE, stroke=edge, stroke_width=edge_width)
        yield icons.building((x, y - 26), kind, scale=1.15)
        yield text((x, y + 12), kind, 25, anchor="middle", bold=now)
        when = "now" if now else "next" if kind is position.clock.following else ""
        yield text((x, y + 38), when, 20, fill=INK if now else MUTED, anchor="middle", bold=now)
    y = _PANEL + 4 * _ROW
    yield text((480, y), "Time stones", 22, fill=MUTED)
    yield from (icons.stone((768 - 30 * index, y)) for index in range(position.stones))
    figures = {"Passenger supply": position.supply, "Most buses": position.most_buses}
    for label, figure in figures.items():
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
            yield box((WIDTH / 2, y), WIDTH - 20, _ROW, fill=GROUND)
        yield seat_line([(40, y), (112, y)], seat, 10) + counter((36, y), seat, initials[seat])
        yield text((130, y), drawing.clipped(names[seat], 215, 26), 26, bold=moving)
        note = "passed" if player.passed and not position.duties and not position.over else ""
        note = note or ("starts" if seat == position.start_player and not position.over else "")
        yield text((420, y), note, 20, fill=MUTED, anchor="end")
        figures = (player.score, player.stones, player.buses, player.markers)
        for x, figure in zip(columns, figures, strict=True):
            yield text((x, y), figure, 26, anchor="middle", bold=x == columns[0])
