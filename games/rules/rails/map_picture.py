"""The whole map: hexes with their names and terrain, track, stations, and routes."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache

from games.rules.drawing import HIGHLIGHT, INK, Point, placed, tag
from games.rules.rails import tile_picture
from games.rules.rails.atlas import Atlas, Hex
from games.rules.rails.lettering import lettering
from games.rules.rails.network import Network
from games.rules.rails.tile_picture import APOTHEM, GROUNDS, RADIUS, Badge, outline
from games.rules.rails.tiles import Face

MARGIN = 14
# Each route has a colour and a dash pattern, so that colour is not the only cue.
ROUTES = (("#ff2f92", "1 0"), ("#2fd0ff", "10 7"), ("#ffffff", "0.1 8"), ("#ffb000", "16 6 1 6"))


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
    """Yields the layers, lowest first. `colour` is the phase's, and `notes` are by hex name."""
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
        writing = lettering(at, face, colour, notes.get(at.name, ""))
        yield placed(centre(at), tile_picture.stops(face, marks), writing)


@cache
def _ground(at: Hex, face: Face) -> str:
    hexagon = outline(fill=GROUNDS[face.colour], stroke="#8f9582", stroke_width=1.5)
    return placed(centre(at), hexagon)
