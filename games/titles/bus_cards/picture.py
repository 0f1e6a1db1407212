"""The picture of BUS: the town, with the cards on offer and each player's bus below it."""

import math
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise

from games.rules import drawing
from games.rules.contract import Move
from games.rules.drawing import (
    HIGHLIGHT,
    INK,
    LIVERIES,
    MUTED,
    RULE,
    WHITE,
    WIDTH,
    Frame,
    Point,
    box,
    disc,
    piece,
    placed,
    strip,
    stroke,
    tag,
    text,
)
from games.rules.wording import count
from games.titles.bus_cards.orders import GRAMMAR, Drive, Start, Swap
from games.titles.bus_cards.position import (
    DELIVERIES_TO_END,
    FACE_UP,
    PLAIN,
    STOP,
    WORKS,
    Card,
    Player,
    Position,
    colours,
)
from games.titles.bus_cards.town import ENDS, Corner, corner_between

# Each pair is a fill and a text colour. A colour is always shown with its name.
_PAINT = {
    "red": ("#c22f2a", WHITE),
    "orange": ("#f59a23", INK),
    "yellow": ("#fbea5a", INK),
    "green": ("#3fb68f", INK),
    "blue": ("#1f6fd0", WHITE),
    "purple": ("#4d2573", WHITE),
    STOP: (WHITE, INK),
    WORKS: (INK, "#fbea5a"),
    PLAIN: ("#c9cdd1", INK),
}
_KERBS = {
    "red": "#a95c5d",
    "orange": "#c59759",
    "yellow": "#c9c377",
    "green": "#61a694",
    "blue": "#507fb8",
    "purple": "#695785",
}
_ASPHALT = "#6c747d"
_GROUND = "#e6ead9"
_BLOCK, _ROAD = 310, 128
_TOWN_BOTTOM = 860
_OFFER = _TOWN_BOTTOM + 28
_CARD_WIDTH, _CARD_HEIGHT, _CARDS_TO_A_ROW = 244, 92, 3


def draw(
    position: Position, names: Sequence[str], latest: Sequence[Move], stage: str, description: str
) -> str:
    mover, (cards, bottom) = position.to_move, _cards(position, names)
    banner = drawing.banner(stage, None if mover is None else names[mover])
    return drawing.document(bottom, description, banner, *_town(position, names, latest), *cards)


def draw_town(
    position: Position, names: Sequence[str], latest: Sequence[Move], description: str
) -> str:
    frame = Frame(0, 70, WIDTH, _TOWN_BOTTOM - 80)
    return drawing.detail(frame, description, *_town(position, names, latest))


def draw_cards(position: Position, names: Sequence[str], description: str) -> str:
    cards, bottom = _cards(position, names)
    return drawing.detail(Frame(0, _TOWN_BOTTOM, WIDTH, bottom - _TOWN_BOTTOM), description, *cards)


def _town(position: Position, names: Sequence[str], latest: Sequence[Move]) -> Iterator[str]:
    yield _ground()
    yield from (_kerb(*each) for each in position.streets.items())
    yield from _highlights(position, latest)
    yield from (_sign(*each) for each in position.streets.items())
    yield from _buses(position, drawing.initials(names))


def _cards(position: Position, names: Sequence[str]) -> tuple[list[str], int]:
    """Draws the cards on offer and on each bus. Also returns where they end."""
    initials, parts, top = drawing.initials(names), [*_offer(position, _OFFER)], _TOWN_BOTTOM + 166
    for seat, player in enumerate(position.players):
        parts += _player(position, seat, names[seat], initials[seat], top)
        top += 66 + math.ceil(len(player.aboard) / _CARDS_TO_A_ROW) * (_CARD_HEIGHT + 12)
    return parts, top + 4


def _corner(corner: Corner) -> Point:
    return 90 + corner[0] * _BLOCK, 150 + corner[1] * _BLOCK


def _middle(street: int) -> Point:
    (ax, ay), (bx, by) = map(_corner, ENDS[street])
    return (ax + bx) / 2, (ay + by) / 2


def _runs_across(street: int) -> bool:
    return ENDS[street][0][1] == ENDS[street][1][1]


@cache
def _ground() -> str:
    return strip(60, _TOWN_BOTTOM, *_roads())


def _roads() -> Iterator[str]:
    yield tag("rect", y=60, width=WIDTH, height=_TOWN_BOTTOM - 60, fill=_GROUND)
    side = 2 * _BLOCK + _ROAD
    yield box(_corner((1, 1)), side, side, 56, fill=_ASPHALT, stroke="#c3c8b4", stroke_width=8)
    side = _BLOCK - _ROAD
    for column in (0, 1):
        for row in (0, 1):
            x, y = _corner((column, row))
            x, y = x + _BLOCK / 2, y + _BLOCK / 2
            yield box((x, y), side, side, 22, fill=_GROUND, stroke="#c3c8b4", stroke_width=8)
            flip = 1 if column == row else -1
            for dx, dy, radius in ((-26, -14, 27), (20, -28, 18), (16, 24, 23)):
                yield disc((x + dx * flip, y + dy), radius, fill="#cdd9b6")
    for ends in ENDS.values():
        yield stroke(map(_corner, ends), "#aab0b6", 3, stroke_dasharray="10 14")


def stretch(street: int, **style: object) -> str:
    size = (_BLOCK - _ROAD + 10, _ROAD - 12)
    width, height = size if _runs_across(street) else size[::-1]
    return box(_middle(street), width, height, 12, **style)


def _on_street(street: int, *children: str) -> str:
    return piece(Frame.around([_middle(street)], 102), *children)


@cache
def _kerb(street: int, kind: str) -> str:
    """Draws a street's stretch of road in the colour of its card."""
    return _on_street(street, stretch(street, fill=_KERBS.get(kind, "#8b939b")))


def _highlights(position: Position, latest: Sequence[Move]) -> Iterator[str]:
    outline = {"fill": "none", "stroke": HIGHLIGHT, "stroke_width": 10}
    last_drives: dict[int, Drive] = {}
    for move in latest:
        match GRAMMAR.parse(move.order)[0]:
            case Drive() as drive:
                last_drives[move.seat] = drive
            case Swap(one, other):
                yield from (_on_street(s, stretch(s, **outline)) for s in (one, other))
            case Start(street):
                yield _on_street(street, stretch(street, **outline))
    for seat, drive in last_drives.items():
        origin = position.players[seat].left_from
        assert origin
        streets = [origin, *drive.route]
        corners = [_corner(c) for pair in pairwise(streets) if (c := corner_between(*pair))]
        ends = [_between(_middle(origin), corners[0], 0.5), _middle(streets[-1])]
        lane = (seat - 1) * 22
        points = [(x + lane, y + lane) for x, y in (ends[0], *corners, ends[1])]
        glow = stroke(points, HIGHLIGHT, 21) + disc(points[0], 16, fill=HIGHLIGHT)
        yield piece(Frame.around(points, 16), glow, drawing.seat_line(points, seat, 8))


def _between(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def _sign_at(street: int) -> Point:
    x, y = _middle(street)
    return (x + 26, y - 25) if _runs_across(street) else (x, y - 14)


@cache
def _sign(street: int, kind: str) -> str:
    (x, y), (fill, lettering) = _sign_at(street), _PAINT[kind]
    badge = (x - 86, y) if _runs_across(street) else (x, y - 53)
    return piece(
        Frame.around([badge, (x - 34, y), (x + 34, y)], 30),
        box((x, y), 116, 54, 27 if kind == STOP else 9, fill=fill, stroke=WHITE, stroke_width=3),
        box((x, y), 106, 44, 22, fill="none", stroke=INK, stroke_width=3) if kind == STOP else "",
        text((x, y), kind, 31, fill=lettering, anchor="middle", bold=kind != PLAIN),
        disc(badge, 24, fill=WHITE, stroke=INK, stroke_width=2),
        text(badge, street, 30, anchor="middle", bold=True),
    )


def _buses(position: Position, initials: Sequence[str]) -> Iterator[str]:
    for street in ENDS:
        seats = [seat for seat, player in enumerate(position.players) if player.at == street]
        x, y = _middle(street)
        for index, seat in enumerate(seats):
            if _runs_across(street):
                at = (x + (index - (len(seats) - 1) / 2) * 94, y + 32)
            else:
                at = (x, y + 44 + index * 44)
            yield piece(Frame.around([at], 48), _bus(at, seat, initials[seat]))


@lru_cache(maxsize=200)
def _bus(at: Point, seat: int, initial: str, scale: float = 1) -> str:
    livery = LIVERIES[seat]
    return placed(
        at,
        box((0, -2), 92, 44, 12, fill=WHITE),
        box((0, -2), 86, 38, 9, fill=livery.colour, stroke=INK, stroke_width=2),
        *(box((x, -8), 13, 13, 3, fill="#eaf4fb", stroke=INK) for x in (-1, 15, 31)),
        *(disc((x, 17), 7, fill=INK, stroke=WHITE, stroke_width=2) for x in (-24, 24)),
        text((-24, -5), initial, 28, fill=livery.lettering, anchor="middle", bold=True),
        scale=scale,
    )


def _slot(index: int, top: float) -> Point:
    row, column = divmod(index, _CARDS_TO_A_ROW)
    return 142 + column * 258, top + _CARD_HEIGHT / 2 + row * (_CARD_HEIGHT + 12)


@lru_cache(maxsize=200)
def _card(centre: Point, name: str, card: Card, riding: tuple[str, ...]) -> str:
    (x, y), reach = centre, (_CARD_WIDTH - _CARD_HEIGHT) / 2
    frame = Frame.around([(x - reach, y), (x + reach, y)], _CARD_HEIGHT / 2 + 1)
    return piece(frame, *_card_face(centre, name, card, riding))


def _card_face(centre: Point, name: str, card: Card, riding: Sequence[str]) -> Iterator[str]:
    x, y = centre
    yield box(centre, _CARD_WIDTH, _CARD_HEIGHT, 12, fill=WHITE, stroke=MUTED, stroke_width=1.5)
    for dx, colour in zip((-58, 58), colours(name), strict=True):
        is_riding = colour in riding
        fill, lettering = _PAINT[colour] if is_riding else ("#eceae4", "#77716a")
        yield box((x + dx, y - 16), 112, 46, fill=fill)
        yield text((x + dx, y - 17), colour, 27, fill=lettering, anchor="middle", bold=is_riding)
        if not is_riding:
            yield stroke([(x + dx - 44, y - 15), (x + dx + 44, y - 15)], "#77716a", 2)
    yield text((x - 58, y + 26), f"speed {card.speed}", 23, anchor="middle")
    yield text((x + 58, y + 26), count(card.points, "point"), 23, anchor="middle", bold=True)


def on_offer(place: int) -> str:
    """Returns the outline of the face-up card at `place`, or of the deck for `FACE_UP`."""
    return box(_slot(place, _OFFER + 22), _CARD_WIDTH + 8, _CARD_HEIGHT + 8, 14)


def _offer(position: Position, y: float) -> Iterator[str]:
    labels = {place: f"card {place + 1}" for place in range(len(position.shown))} | {
        FACE_UP: "deck"
    }
    above = (((_slot(place, y)[0], y), label) for place, label in labels.items())
    yield strip(y - 20, y + 20, *(text(*each, 25, anchor="middle", bold=True) for each in above))
    for place, name in enumerate(position.shown):
        yield _card(_slot(place, y + 22), name, position.cards[name], tuple(colours(name)))
    centre = _slot(FACE_UP, y + 22)
    yield piece(
        Frame.around([centre], _CARD_WIDTH / 2),
        box(centre, _CARD_WIDTH, _CARD_HEIGHT, 12, fill=INK if position.deck else _ASPHALT),
        text(centre, count(len(position.deck), "card"), 30, fill=WHITE, anchor="middle"),
    )


def _player(position: Position, seat: int, name: str, initial: str, top: float) -> Iterator[str]:
    player, y = position.players[seat], top + 33
    yield strip(
        top - 1,
        top + 60,
        stroke([(16, top), (WIDTH - 16, top)], RULE, 2),
        _bus((56, y), seat, initial, 0.8),
        text((104, y), drawing.clipped(name, 165, 28), 28, bold=seat == position.to_move),
        text((665, y), _progress(position, player), 22, fill=MUTED, anchor="end"),
        text((782, y), count(position.points(player), "point"), 25, anchor="end", bold=True),
    )
    for index, (card, riding) in enumerate(player.aboard.items()):
        yield _card(_slot(index, top + 64), card, position.cards[card], tuple(riding))


def _progress(position: Position, player: Player) -> str:
    # The fifth delivery begins the last round, in which there can be more.
    target = f" of {DELIVERIES_TO_END}" if len(player.delivered) < DELIVERIES_TO_END else ""
    facts = [f"speed {position.speed(player)}", f"{len(player.delivered)}{target} delivered"]
    if player.swapped:
        facts.append("swap used")
    return " \u00b7 ".join(facts)
