"""The map, the market, and the tiles that could be laid."""

from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import groupby

from games.rules import drawing
from games.rules.chesapeake import stations, track
from games.rules.chesapeake.components import MARKET, PRIVATES
from games.rules.chesapeake.position import Position, Run
from games.rules.drawing import HIGHLIGHT, INK, MUTED, WIDTH, placed, stroke, text
from games.rules.rails import map_picture, market_picture, tile_picture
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
_TILES_TO_A_ROW = 6


def the_map(position: Position, highlighted: Collection[str], best: Run | None = None) -> Picture:
    """Draws the map without cash or prices, so that it is unchanged through a stock round."""
    run, which = best or position.last_run, "best" if best else "last"
    description = f"The map, with its track, its stations and the {which} routes."
    caption = f"{run.company}'s {which} run" if run else ""
    network = position.network

    def badges(at: Hex, face: Face, city: int) -> list[Badge]:
        kept = stations.kept_for(position, at, face, city)
        placed_here = [BADGES[name] for name in network.occupants(at, face, city)]
        return placed_here + [Badge(name, "", placed=False) for name in kept]

    def svg() -> str:
        unsold = position.auction.unsold
        blocking = [c for c in PRIVATES if c in unsold or position.owner_of(c) is not None]
        layers = map_picture.layers(
            network,
            colour=position.phase_rules.colour,
            badges=badges,
            notes={name: code for code in blocking for name in PRIVATES[code].blocks},
            routes=run.routes if run else (),
            highlighted=highlighted,
        )
        width, height = map_picture.size(position.atlas)
        return drawing.document(height, description, *layers, *_key(position, caption), width=width)

    return Picture("map", description, svg)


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


def tiles(position: Position, options: Sequence[tuple[Hex, Face, str]]) -> Picture:
    """Draws each tile as it would be laid, labelled with the words of its order."""
    description = "The tiles that can be laid, each with its hex, number and sides."
    return Picture("tiles", description, partial(_tiles, position, options, description))


def _tiles(position: Position, options: Sequence[tuple[Hex, Face, str]], description: str) -> str:
    parts = [text((14, 26), "Tiles that you can lay", 26, bold=True)]
    if len(options) > MAX_TILES_SHOWN:
        options = [next(ways) for _, ways in groupby(options, lambda o: (o[0], o[1].tile, o[2]))]
        note = "each shown only one way round"
        parts.append(text((WIDTH - 14, 27), note, 22, fill=MUTED, anchor="end"))
    width, top = (WIDTH - 12) / _TILES_TO_A_ROW, 54
    for start in range(0, len(options), _TILES_TO_A_ROW):
        tallest = 0
        for column, (at, face, private) in enumerate(options[start : start + _TILES_TO_A_ROW]):
            x = 6 + (column + 0.5) * width
            parts.append(placed((x, top + 46), tile_picture.bare(face), scale=0.8))
            label = f"{at.name} {face.tile}"
            parts.append(text((x, top + 105), label, 24, anchor="middle", bold=True))
            lines = [*map(side_names, track.by_sides(position, at, face).joins)]
            if private:
                lines.append(f"with {private}")
            for index, line in enumerate(lines):
                size = min(21, 245 / len(line))
                parts.append(text((x, top + 129 + 22 * index), line, size, anchor="middle"))
            tallest = max(tallest, len(lines))
        top += 130 + 22 * tallest
    return drawing.document(top, description, *parts)
