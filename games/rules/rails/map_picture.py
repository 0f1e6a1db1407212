"""The whole map: hexes with their names and terrain, track, stations, and routes."""

import math
import textwrap
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache

from games.rules.drawing import HIGHLIGHT, INK, WHITE, Point, placed, tag, text
from games.rules.rails import tile_picture
from games.rules.rails.atlas import Atlas, Hex
from games.rules.rails.network import Network
from games.rules.rails.tile_picture import APOTHEM, GROUNDS, RADIUS, SLOT, Badge, outline
from games.rules.rails.tiles import Face, StopKind

MARGIN = 14
# Colour and dashes, so that routes differ by more than colour.
ROUTES = (("#ff2f92", "1 0"), ("#2fd0ff", "10 7"), ("#ffffff", "0.1 8"), ("#ffb000", "16 6 1 6"))

_TOP_RIGHT: Point = (23, -APOTHEM + 13)
_LEFT: Point = (-RADIUS + 17, 0)
_RIGHT: Point = (RADIUS - 17, 0)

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


def centre(at: Hex) -> Point:
    column, row = at.grid
    return MARGIN + RADIUS * (1 + 1.5 * column), MARGIN + APOTHEM * row


def size(atlas: Atlas) -> tuple[int, int]:
    xs, ys = zip(*map(centre, atlas.hexes.values()), strict=True)
    return round(max(xs) + RADIUS + MARGIN), round(max(ys) + APOTHEM + MARGIN)


def layers(
    network: Network,
    *,
    colour: str,
    badges: Callable[[Hex, Face, int], Sequence[Badge]],
    notes: dict[str, str],
    routes: Sequence[Sequence[str]],
    highlighted: Collection[str],
) -> Iterator[str]:
    """From the bottom up. `colour` is the phase's, and `notes` are written on their hexes."""
    faces = [(at, network.face(at)) for at in network.atlas.hexes.values()]
    yield from (_ground(at, face) for at, face in faces)
    for name in highlighted:
        ring = outline(0.95, fill="none", stroke=HIGHLIGHT, stroke_width=8)
        yield placed(centre(network.atlas.hexes[name]), ring)
    yield from (placed(centre(at), tile_picture.track(face)) for at, face in faces if face.exits)
    for route, (paint, dashes) in zip(routes, ROUTES, strict=False):
        hexes = [network.atlas.hexes[name] for name in route]
        for index, at in enumerate(hexes):
            beside = hexes[max(index - 1, 0) : index] + hexes[index + 1 : index + 2]
            d = tile_picture.path_through(network.face(at), [at.side_to[h.name] for h in beside])
            edge = tag("path", d=d, fill="none", stroke=INK, stroke_width=13, stroke_linecap="butt")
            line = tag(
                "path", d=d, fill="none", stroke=paint, stroke_width=7, stroke_dasharray=dashes
            )
            yield placed(centre(at), edge, line)
    for at, face in faces:
        marks = [badges(at, face, index) for index in range(len(face.stops))]
        lettering = _lettering(at, face, colour, notes.get(at.name, ""))
        yield placed(centre(at), tile_picture.stops(face, marks), lettering)


@cache
def _ground(at: Hex, face: Face) -> str:
    return placed(
        centre(at), outline(fill=GROUNDS[face.colour], stroke="#8f9582", stroke_width=1.5)
    )


@cache
def _lettering(at: Hex, face: Face, colour: str, note: str) -> str:
    """Track never runs through a hex's corners, so that is where the writing goes."""
    halo = GROUNDS[face.colour] if face.exits else ""
    size = 18 if len(at.name) < 3 else 16
    parts = [text((-32, -APOTHEM + 12), at.name, size, fill="#39434d", bold=True, halo=halo)]
    corners = _free_corners(face)
    if pays := max((stop.pays(colour) for stop in face.stops), default=0):
        if face.stops[0].kind is StopKind.OFFBOARD:
            parts.append(tile_picture.value((0, -10), pays, 24))
        else:
            parts.append(tile_picture.value(corners.pop(0), pays))
    if at.cost and not face.tile:
        x, y = corners.pop(-1) if face.exits else (39, 0) if face.stops else (0, 8)
        parts.append(placed((x, y - 9), _TERRAIN[at.terrain]))
        parts.append(text((x, y + 8), f"${at.cost}", 16, anchor="middle"))
    if note:
        parts.append(text(_LEFT, note, 19, fill="#9c2f24", anchor="middle", bold=True))
    if face.label and corners:
        parts.append(text(corners.pop(0), face.label, 15, anchor="middle", bold=True))
    if face.tile and corners:
        parts.append(text(corners[-1], face.tile, 14, fill="#3d423a", anchor="middle"))
    return "".join(parts) + _place_name(at, face)


def _free_corners(face: Face) -> list[Point]:
    """Those that the hex's name, its place name and its cities leave room in, the best first."""
    slots = [slot for each in tile_picture.slot_points(face) for slot in each]

    def is_free(corner: Point) -> bool:
        return all(math.dist(corner, slot) > SLOT + 9 for slot in slots)

    return list(filter(is_free, (_TOP_RIGHT, _LEFT, _RIGHT))) or [_TOP_RIGHT]


def _place_name(at: Hex, face: Face) -> str:
    """Under the stops, but clear of the south side, where it would hide whether track leaves."""
    lines = textwrap.wrap(at.place, 15)
    lowest = max((y for each in tile_picture.slot_points(face) for _, y in each), default=0)
    if lowest > 20:  # A city is in the way, so the name goes between the cities.
        return text((0, 0), at.place, 15, anchor="middle", halo=WHITE)
    y = (16 if face.colour == "red" and not face.stops[0].slots else 28 + lowest) - 4 * (
        len(lines) - 1
    )
    halo = WHITE if face.exits and face.colour != "red" else ""
    return "".join(
        text((0, y + 14 * index), line, 15, anchor="middle", halo=halo)
        for index, line in enumerate(lines)
    )
