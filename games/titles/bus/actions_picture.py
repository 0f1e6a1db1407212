"""The rest of the board of Bus: the action spaces, the clock and the players."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

from games.rules import drawing
from games.rules.drawing import (
    HIGHLIGHT,
    INK,
    MUTED,
    PAPER,
    RULE,
    WHITE,
    WIDTH,
    Frame,
    box,
    counter,
    disc,
    piece,
    seat_line,
    strip,
    stroke,
    text,
)
from games.rules.view import Picture
from games.titles.bus import icons
from games.titles.bus.orders import Choose, Clock, Order
from games.titles.bus.position import SPACE_LETTERS, Action, Building, Position
from games.titles.bus.town_picture import GROUND

_ROW = 44
_PANEL = 122
_COLUMNS = (465, 555, 645, 740)
_PLAYERS = _PANEL + len(Action) * _ROW + 14


def draw(position: Position, names: Sequence[str], latest: Sequence[Order], stage: str) -> Picture:
    description = f"The action spaces, the clock and the players. {stage}."

    def svg() -> str:
        initials, mover = drawing.initials(names), position.to_move
        return drawing.document(
            _PLAYERS + (len(names) + 0.7) * _ROW,
            description,
            strip(0, 60, drawing.banner(stage, None if mover is None else names[mover])),
            *_action_spaces(position, initials, latest),
            _clock(position.clock, any(isinstance(order, Clock) for order in latest)),
            _supplies(position.stones, position.supply, position.most_buses),
            *_players(position, names, initials),
        )

    return Picture("actions", description, svg)


def action_row(action: Action, **style: object) -> str:
    return box((228, _PANEL + list(Action).index(action) * _ROW), 442, _ROW - 4, 8, **style)


def _action_spaces(
    position: Position, initials: Sequence[str], orders: Sequence[Order]
) -> Iterator[str]:
    chosen = Counter(order.action for order in orders if isinstance(order, Choose))
    resolving = position.duties[0].action if position.round and position.duties else None
    yield _headings()
    for action, seats in position.spaces.items():
        markers = tuple((seat, initials[seat]) for seat in seats)
        yield _action(action, markers, chosen[action], action is resolving)


@cache
def _headings() -> str:
    letters = (
        text((186 + space * 47, _PANEL - 36), letter, 20, fill=MUTED, anchor="middle")
        for space, letter in enumerate(SPACE_LETTERS)
    )
    return strip(60, _PANEL, *letters, text((480, _PANEL - 36), "The clock", 22, fill=MUTED))


@lru_cache(maxsize=200)
def _action(action: Action, markers: tuple[tuple[int, str], ...], new: int, is_now: bool) -> str:
    y = _PANEL + list(Action).index(action) * _ROW
    parts = [action_row(action, fill=GROUND)] if is_now else []
    parts.append(text((20, y), action, 26, bold=True))
    for space in range(action.spaces):
        centre = (186 + space * 47, y)
        if space >= len(markers):
            parts.append(disc(centre, 17, fill=PAPER, stroke=RULE, stroke_width=2))
            continue
        if space >= len(markers) - new:
            parts.append(disc(centre, 24, fill=HIGHLIGHT))
        parts.append(counter(centre, *markers[space]))
    return piece(Frame.around([(24, y), (426, y)], 24), *parts)


@cache
def _clock(clock: Building, is_highlighted: bool) -> str:
    parts, y = [], _PANEL + 56
    for index, kind in enumerate(Building):
        x, now = 526 + index * 104, kind is clock
        if now and is_highlighted:
            parts.append(box((x, y), 106, 126, 16, fill=HIGHLIGHT))
        edge, edge_width = (INK, 4) if now else (RULE, 2)
        when = "now" if now else "next" if kind is clock.following else ""
        parts += [
            box((x, y), 92, 112, 10, fill=WHITE, stroke=edge, stroke_width=edge_width),
            icons.building((x, y - 26), kind, scale=1.15),
            text((x, y + 12), kind, 25, anchor="middle", bold=now),
            text((x, y + 38), when, 20, fill=INK if now else MUTED, anchor="middle", bold=now),
        ]
    return piece(Frame.around([(526, y), (734, y)], 64), *parts)


@cache
def _supplies(stones: int, supply: int, most_buses: int) -> str:
    top = y = _PANEL + 4 * _ROW
    parts = [text((480, y), "Time stones", 22, fill=MUTED)]
    parts += [icons.stone((768 - 30 * index, y)) for index in range(stones)]
    for label, figure in {"Passenger supply": supply, "Most buses": most_buses}.items():
        y += _ROW
        parts.append(text((480, y), label, 22, fill=MUTED))
        parts.append(text((780, y), figure, 26, anchor="end", bold=True))
    return piece(Frame.around([(490, top), (770, y)], 20), *parts)


def _players(position: Position, names: Sequence[str], initials: Sequence[str]) -> Iterator[str]:
    headings = zip(_COLUMNS, ("points", "stones", "buses", "markers"), strict=True)
    yield strip(
        _PLAYERS - 28,
        _PLAYERS + 14,
        stroke([(16, _PLAYERS - 26), (WIDTH - 16, _PLAYERS - 26)], RULE, 2),
        *(text((x, _PLAYERS - 2), word, 22, fill=MUTED, anchor="middle") for x, word in headings),
    )
    for seat, player in enumerate(position.players):
        note = "passed" if player.passed and not position.duties and not position.over else ""
        note = note or ("starts" if seat == position.start_player and not position.over else "")
        figures = (player.score, player.stones, player.buses, player.markers)
        yield _player(seat, initials[seat], names[seat], note, figures, seat == position.to_move)


@lru_cache(maxsize=200)
def _player(
    seat: int, initial: str, name: str, note: str, figures: tuple[int, ...], is_moving: bool
) -> str:
    y = _PLAYERS + (seat + 0.9) * _ROW
    return strip(
        y - _ROW / 2,
        y + _ROW / 2,
        box((WIDTH / 2, y), WIDTH - 20, _ROW, fill=GROUND) if is_moving else "",
        seat_line([(40, y), (112, y)], seat, 10) + counter((36, y), seat, initial),
        text((130, y), drawing.clipped(name, 215, 26), 26, bold=is_moving),
        text((420, y), note, 20, fill=MUTED, anchor="end"),
        *(
            text((x, y), figure, 26, anchor="middle", bold=x == _COLUMNS[0])
            for x, figure in zip(_COLUMNS, figures, strict=True)
        ),
    )
