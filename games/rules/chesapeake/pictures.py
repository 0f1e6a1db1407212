"""The map, the market, and the tiles that could be laid."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial

from games.rules import drawing
from games.rules.chesapeake import stations
from games.rules.chesapeake.components import MARKET, PRIVATES
from games.rules.chesapeake.orders import Lay
from games.rules.chesapeake.position import Position, Run
from games.rules.chesapeake.ranking import Build
from games.rules.drawing import HIGHLIGHT, INK, MUTED, WHITE, Frame, placed, stroke, text
from games.rules.rails import map_picture, market_picture, tile_chart
from games.rules.rails.atlas import Hex
from games.rules.rails.market import Cell
from games.rules.rails.tile_picture import GROUNDS, Badge, outline, polar
from games.rules.rails.tiles import COLOURS, SIDES, Face, side_names
from games.rules.view import Picture

BADGES = {
    badge.name: badge
    for badge in (
        Badge("PRR", "#1b7a4b"),
        Badge("PLE", "#22262b"),
        Badge("SRR", "#c22f2a"),
        Badge("B&O", "#0b63b0"),
        Badge("C&O", "#86d3f2", INK),
        Badge("LV", "#f5ce2a", INK),
        Badge("C&A", "#f59a23", INK),
        Badge("N&W", "#6d3a8c"),
    )
}

MAX_TILES_SHOWN = 60


def the_map(position: Position, highlighted: Collection[str], best: Run | None = None) -> Picture:
    """Draws the map without cash or prices, so that it is unchanged through a stock round."""
    run, which = best or position.last_run, "best" if best else "last"
    description = f"The map, with its track, its stations and the {which} routes."
    caption = f"{run.company}'s {which} run" if run else ""

    def svg() -> str:
        width, height = map_picture.size(position.atlas)
        key = drawing.piece(Frame(800, 440, 380, 400), *_key(position, caption))
        layers = _layers(position, highlighted, run)
        return drawing.document(height, description, *layers, key, width=width)

    return Picture("map", description, svg)


def close_up(
    position: Position,
    name: str,
    caption: str,
    frame: Frame,
    highlighted: Collection[str],
    run: Run | None,
) -> Picture:
    """As much of the map as a phone can show legibly."""

    def svg() -> str:
        left, top, width, height = frame
        below = Frame(left, top + height, width, 40)
        label = drawing.piece(
            below,
            drawing.tag("rect", x=left, y=below.top, width=width, height=40, fill=INK),
            text((left + 12, below.top + 20), caption, 21, fill=WHITE),
        )
        layers = _layers(position, highlighted, run, frame)
        return drawing.detail(frame._replace(height=height + 40), caption, *layers, label)

    return Picture(name, caption, svg)


def in_place(position: Position, build: Build) -> Picture:
    """A tile as it would lie, among its neighbours."""
    at, face = build.at, build.face
    description = f"Tile {face.tile} on {at.name}."

    def svg() -> str:
        after = replace(position, tiles=position.tiles | {at.name: (face.tile, face.rotation)})
        frame = Frame.around([map_picture.centre(at)], 85)
        return drawing.detail(frame, description, *_layers(after, [at.name], None, frame))

    return Picture(f"{at.name}-{face.tile}-{face.rotation}", description, svg)


def _layers(
    position: Position, highlighted: Collection[str], run: Run | None, within: Frame | None = None
) -> Iterator[str]:
    network, unsold = position.network, position.auction.unsold

    def badges(at: Hex, face: Face, city: int) -> list[Badge]:
        kept = stations.kept_for(position, at, face, city)
        placed_here = [BADGES[name] for name in network.occupants(at, face, city)]
        return placed_here + [Badge(name, "", placed=False) for name in kept]

    blocking = [c for c in PRIVATES if c in unsold or position.owner_of(c) is not None]
    return map_picture.layers(
        network,
        colour=position.phase_rules.colour,
        badges=badges,
        notes={name: code for code in blocking for name in PRIVATES[code].blocks},
        routes=run.routes if run else (),
        highlighted=highlighted,
        within=within,
    )


def _key(position: Position, run: str) -> Iterator[str]:
    """Draws the map's key in the sea to the south-east."""
    compass = [outline(0.55, fill=GROUNDS["white"], stroke="#8f9582", stroke_width=2)]
    for side, name in enumerate(SIDES):
        at = polar(60 * side, 42 + 5 * (len(name) - 1))
        compass.append(text(at, name, 20, anchor="middle", bold=True))
    yield placed((1085, 505), *compass)

    x, y = 815, 655
    yield text((x, y), "Red areas, by tile colour", 18, fill=MUTED)
    red = {
        at.place: at.printed.stops[0]
        for at in position.atlas.hexes.values()
        if at.printed.colour == "red"
    }
    for place, stop in red.items():
        y += 24
        yield text((x, y), place, 18)
        for column, colour in enumerate(COLOURS[1:]):
            at, now = (x + 185 + 42 * column, y), colour == position.phase_rules.colour
            edge = INK if now else "none"
            yield drawing.box(at, 40, 22, 3, fill=GROUNDS[colour], stroke=edge, stroke_width=2)
            yield text(at, stop.pays(colour), 18, anchor="middle", bold=now)
    yield placed((x + 12, y + 32), outline(0.2, fill="none", stroke=HIGHLIGHT, stroke_width=4))
    yield text((x + 32, y + 32), "latest moves", 18, fill=MUTED)
    if run:
        line = [(x + 160, y + 32), (x + 186, y + 32)]
        yield stroke(line, INK, 13) + stroke(line, map_picture.ROUTES[0][0], 7)
        yield text((x + 200, y + 32), run, 18, fill=MUTED)


def the_market(position: Position, highlighted: Collection[str]) -> Picture:
    stacks: dict[Cell, list[Badge]] = {}
    for company in position.on_the_market():
        stacks.setdefault(company.cell, []).append(BADGES[company.name])
    description = "The stock market, with each company's marker."
    draw = partial(market_picture.draw, MARKET, stacks, highlighted, description)
    return Picture("market", description, draw)


def tiles(lays: Sequence[Build]) -> Picture:
    """Draws each tile as it would be laid, labelled with the words of its order."""
    description = "The tiles that can be laid, each with its hex, number and sides."
    cells = [
        tile_chart.Entry(
            each.face, f"{each.at.name} {each.face.tile}", _notes(each.order, each.now)
        )
        for each in lays[:MAX_TILES_SHOWN]
        if isinstance(each.order, Lay)
    ]
    rest = f" (the first {MAX_TILES_SHOWN})" if len(lays) > MAX_TILES_SHOWN else ""
    draw = partial(tile_chart.draw, f"Tiles that you can lay{rest}", cells, description)
    return Picture("tiles", description, draw)


def _notes(lay: Lay, gain: int) -> list[str]:
    notes = [lay.private and f"with {lay.private}", f"+${gain}" if gain > 0 else ""]
    return [*map(side_names, lay.joins), *filter(None, notes)]
