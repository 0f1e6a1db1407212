"""The whole map: hexes with their names and terrain, track, stations, and routes."""

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, partial

from games.rules.drawing import HIGHLIGHT, INK, Frame, Point, piece, placed, stroke, tag
from games.rules.eighteen.rails import tile_picture
from games.rules.eighteen.rails.atlas import Atlas, Hex
from games.rules.eighteen.rails.lettering import lettering
from games.rules.eighteen.rails.network import Network
from games.rules.eighteen.rails.tile_picture import APOTHEM, GROUNDS, RADIUS, Badge, outline
from games.rules.eighteen.rails.tiles import Face

Way = tuple[str, str, str]  # A route's path in one hex, its colour and its dashes.

MARGIN = 14
WALL = "#1f4fa0"
CLOSE_UP = (600, 550)  # On a phone, this shows a hex's name at the size of small print.
# Each route has a colour and a dash pattern, so that colour is not the only cue.
ROUTES = (("#ff2f92", "1 0"), ("#2fd0ff", "10 7"), ("#ffffff", "0.1 8"), ("#ffb000", "16 6 1 6"))


def centre(at: Hex) -> Point:
    letter, number = at.grid
    x, y = MARGIN + RADIUS * (1 + 1.5 * letter), MARGIN + APOTHEM * number
    return (y, x) if at.printed.compass.tilt else (x, y)


def _corners(hexes: Iterable[Hex]) -> Iterator[Point]:
    for at in hexes:
        (x, y), is_pointy = centre(at), at.printed.compass.tilt
        across, down = (APOTHEM, RADIUS) if is_pointy else (RADIUS, APOTHEM)
        yield from ((x - across, y - down), (x + across, y + down))


def size(atlas: Atlas) -> tuple[int, int]:
    xs, ys = zip(*_corners(atlas.hexes.values()), strict=True)
    return round(max(xs) + MARGIN), round(max(ys) + MARGIN)


def frame(hexes: Iterable[Hex]) -> Frame:
    """The smallest frame that shows these hexes whole."""
    return Frame.around(_corners(hexes), 2)


def close_up(atlas: Atlas, weights: Mapping[str, float]) -> Frame:
    """The frame, small enough to read on a phone, that shows most of these hexes by weight."""
    (width, height), whole = CLOSE_UP, size(atlas)
    points = [(centre(atlas.on_routes[name]), weight) for name, weight in weights.items()]
    total = sum(weights.values())
    x, y = (sum(point[axis] * weight for point, weight in points) / total for axis in (0, 1))

    def merit(each: Frame) -> tuple[float, float]:
        off_centre = math.dist((each.left + width / 2, each.top + height / 2), (x, y))
        return sum(weight for at, weight in points if each.holds(at, APOTHEM - 4)), -off_centre

    lefts, tops = (range(0, max(a - b, 0) + 30, 30) for a, b in zip(whole, CLOSE_UP, strict=True))
    return max((Frame(left, top, width, height) for left in lefts for top in tops), key=merit)


def layers(
    network: Network,
    *,
    colour: str,
    badges: Callable[[Hex, Face, int], Sequence[Badge]],
    notes: dict[str, str],
    routes: Sequence[Sequence[str]],
    highlighted: Collection[str],
    within: Frame | None = None,
    currency: str = "$",
) -> Iterator[str]:
    """Yields the pieces, lowest first. `colour` is the phase's, and `notes` are by hex name."""
    ways: dict[str, list[Way]] = {}
    for route, style in zip(routes, ROUTES, strict=False):
        for index, name in enumerate(route):
            beside = [*route[max(index - 1, 0) : index], *route[index + 1 : index + 2]]
            at = network.atlas.on_routes[name]
            path = tile_picture.path_through if name == at.name else tile_picture.plain_path
            sides = [at.side_to[other] for other in beside]
            ways.setdefault(at.name, []).append((path(network.face(at), sides), *style))
    shown = network.atlas.hexes.values()
    faces = [
        (at, network.face(at)) for at in shown if not within or within.holds(centre(at), -RADIUS)
    ]
    write = partial(lettering, colour=colour, currency=currency)
    for at, face in faces:
        writing = "" if face.stops else write(at, face, note=notes.get(at.name, ""))
        yield _ground(at, face, tuple(ways.get(at.name, ())), at.name in highlighted, writing)
    for at, face in faces:  # A place's name may reach into the next hex, so these come last.
        if face.stops:
            marks = tuple(tuple(badges(at, face, index)) for index in range(len(face.stops)))
            yield _place(at, face, marks, write(at, face, note=notes.get(at.name, "")))


@lru_cache(maxsize=500)
def _place(at: Hex, face: Face, marks: tuple[tuple[Badge, ...], ...], writing: str) -> str:
    return piece(frame([at]), placed(centre(at), tile_picture.stops(face, marks), writing))


@lru_cache(maxsize=1000)
def _ground(at: Hex, face: Face, ways: tuple[Way, ...], is_highlighted: bool, writing: str) -> str:
    edge = partial(outline, tilt=face.compass.tilt)
    parts = [edge(fill=GROUNDS[face.colour], stroke="#8f9582", stroke_width=1.5)]
    for side in sorted(at.walls):
        ends = (tile_picture.towards(face.compass, side + half, RADIUS - 3) for half in (-0.5, 0.5))
        parts.append(stroke(ends, WALL, 6))
    if is_highlighted:
        parts.append(edge(0.92, fill="none", stroke=HIGHLIGHT, stroke_width=9))
    parts.append(tile_picture.track(face))
    for path, paint, dashes in ways:
        line = partial(tag, "path", d=path, fill="none")
        parts.append(line(stroke=INK, stroke_width=13, stroke_linecap="butt"))
        parts.append(line(stroke=paint, stroke_width=7, stroke_dasharray=dashes))
    return piece(frame([at]), placed(centre(at), *parts, writing))
