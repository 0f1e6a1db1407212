"""The writing on a hex. Each piece goes wherever it hides least of the track and the stops."""

import textwrap
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from games.rules.drawing import WHITE, Point, placed, tag, text
from games.rules.eighteen.rails import tile_picture
from games.rules.eighteen.rails.atlas import Hex
from games.rules.eighteen.rails.tile_picture import APOTHEM, GROUNDS, RADIUS, SLOT, polar, towards
from games.rules.eighteen.rails.tiles import FLAT, POINTY, Face, StopKind


class _Places(NamedTuple):
    """Where writing may go, the favourite first."""

    names: Sequence[Point]
    values: Sequence[Point]
    notes: Sequence[Point]
    margins: Sequence[Point]
    rows: Sequence[Point]
    costs: Sequence[Point]


_TOP, _SIDE = APOTHEM - 12, RADIUS - 17
_LOWER = [(22, _TOP), (-22, _TOP)]
_PLACES = {
    FLAT: _Places(
        [(-32, -_TOP)],
        [(23, -_TOP), (-_SIDE, 0), (_SIDE, 0), *_LOWER, (0, -_TOP)],
        [(-_SIDE, 0), (_SIDE, 0), *_LOWER],
        [(_SIDE, 0), (-_SIDE, 0), *_LOWER],
        [(0, 29), (0, 36), (0, _TOP), (0, 18), (0, -26), (0, 0), (0, -12)],
        [(0, 6), (40, 0), (-40, 0), (19, 36), (-19, -18), (0, 45)],
    ),
    POINTY: _Places(
        [(-13, -44), (-13, 45)],
        [(36, -21), (-36, -21), (0, 46), (36, 21), (-36, 21)],
        [(-38, -20), (38, -20), (0, 47), (38, 20), (-38, 20)],
        [(39, -20), (-39, -20), (0, 48), (39, 21), (-39, 21)],
        [(0, 27), (0, 33), (0, 18), (0, -25), (0, 0), (0, -12), (0, 46)],
        [(0, 6), (37, -8), (-37, -8), (36, 12), (-36, 12), (0, 39)],
    ),
}

_TERRAIN = {
    "mountain": tag("path", d="M-10 6 -3 -7 1 0 4 -4 10 6Z", fill="#8a6a4a"),
    "water": tag(
        "path",
        d="M-10 -3q2.5 -4 5 0t5 0t5 0t5 0M-10 4q2.5 -4 5 0t5 0t5 0t5 0",
        fill="none",
        stroke="#1f6fd0",
        stroke_width=2,
    ),
}
_TERRAIN["water and mountain"] = "".join(
    placed((x, 0), _TERRAIN[kind]) for x, kind in ((-12, "water"), (12, "mountain"))
)
_ANCHOR = tag(
    "path",
    d="M0 -8V8M-4 -4H4M-8 2Q-6 8 0 8T8 2",
    fill="none",
    stroke="#1f4fa0",
    stroke_width=2.5,
)


class _Room:
    """Tracks the points of a hex that should stay visible, and the cost of hiding each."""

    def __init__(self, face: Face) -> None:
        # Where track meets a side matters most, since that is what shows a connection.
        self._points = [(point, 1.0) for point in tile_picture.track_points(face)]
        self._points += [(towards(face.compass, side, APOTHEM - 5), 6) for side in face.exits]
        stops = zip(face.stops, tile_picture.stop_points(face), strict=True)
        for stop, centre in stops:
            if stop.kind is StopKind.TOWN:
                self.reserve(centre, 10, 10)
        for slots in tile_picture.slot_points(face):
            for x, y in slots:
                rim = (polar(angle, SLOT - 1) for angle in range(0, 360, 30))
                self._points += [((x + dx, y + dy), 10) for dx, dy in [(0, 0), *rim]]

    def reserve(self, centre: Point, width: float, height: float) -> None:
        across = [step / 10 for step in range(-5, 6)]
        self._points += [
            ((centre[0] + dx * width, centre[1] + dy * height), 10)
            for dx in across
            for dy in (-0.4, 0, 0.4)
        ]

    def price(self, centre: Point, width: float, height: float) -> float:
        return sum(
            price
            for (x, y), price in self._points
            if abs(x - centre[0]) < width / 2 + 2 and abs(y - centre[1]) < height / 2 + 2
        )

    def claim(self, places: Sequence[Point], width: float, height: float) -> Point:
        best = min(places, key=lambda place: self.price(place, width, height))
        self.reserve(best, width, height)
        return best


def _place_name(room: _Room, at: Hex, face: Face, halo: str) -> list[str]:
    """Two cities leave little room, so only the first is named, and only if that hides neither."""
    is_double = sum(stop.kind is StopKind.CITY for stop in face.stops) == 2 and " & " in at.place
    lines = textwrap.wrap(at.place.partition(" & ")[0] if is_double else at.place, 15)
    rows = [(x, y) for x, y in _PLACES[face.compass].rows if len(lines) == 1 or y < _TOP]
    rows = [(0, 15), *rows] if face.colour == "red" and len(lines) == 1 else rows
    rows = [(0, -25), *rows] if is_double and face.cost else rows
    width, height = 6.6 * max(map(len, lines), default=0), 14 * len(lines) - 2
    if not lines or (is_double and min(room.price(row, width, height) for row in rows) >= 10):
        return []
    x, y = room.claim(rows, width, height)
    return [
        text(
            (x, y + 14 * index - 7 * (len(lines) - 1)),
            line,
            15,
            anchor="middle",
            halo=halo and WHITE,
        )
        for index, line in enumerate(lines)
    ]


@cache
def lettering(at: Hex, face: Face, colour: str, note: str, currency: str = "$") -> str:
    """Draws the writing on a hex. `colour` is the phase's, which sets what red areas pay."""
    room, halo = _Room(face), GROUNDS[face.colour] if face.exits else ""
    size, places = 18 if len(at.name) < 3 else 16, _PLACES[face.compass]
    # The name stays in its usual place unless a city is there.
    x, y = min(places.names, key=lambda spot: room.price((spot[0] + 12, spot[1]), 26, 14) > 40)
    parts = [text((x, y), at.name, size, fill="#39434d", bold=True, halo=halo)]
    room.reserve((x + 12, y), 26, 14)
    pays = max((stop.pays(colour) for stop in face.stops), default=0)
    if pays and face.stops[0].kind is StopKind.OFFBOARD:
        parts.append(tile_picture.value(room.claim([(0, -10)], 44, 26), pays, 24))
        pays = 0
    parts += _place_name(room, at, face, halo)
    if pays:
        parts.append(tile_picture.value(room.claim(places.values, 26, 18), pays))
    if face.cost:
        x, y = room.claim(places.costs, 26, 30 if at.terrain else 14)
        parts.append(placed((x, y - 9), _TERRAIN.get(at.terrain, "")))
        price = f"{currency}{face.cost}"
        parts.append(
            text((x, y + 8 * bool(at.terrain)), price, 16, anchor="middle", halo=face.tile and halo)
        )
    if at.is_port and not face.tile:
        parts.append(placed(room.claim(places.values, 18, 18), _ANCHOR))
    if note:
        spot = room.claim(places.notes, 20, 16)
        parts.append(text(spot, note, 19, fill="#9c2f24", anchor="middle", bold=True))
    for words, bold in ((face.label, True), (face.tile, False)):
        width = 8 * len(words)
        # The label and the tile number are left out if the hex is crowded.
        if words and (free := [c for c in places.margins if not room.price(c, width, 10)]):
            parts.append(text(room.claim(free, width, 10), words, 14, anchor="middle", bold=bold))
    return "".join(parts)
