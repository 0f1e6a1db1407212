"""The map, the market, and the tiles that could be laid."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial

from games.rules import drawing
from games.rules.drawing import HIGHLIGHT, INK, MUTED, WHITE, Frame, placed, stroke, text
from games.rules.eighteen.orders import Lay
from games.rules.eighteen.position import Position, Run
from games.rules.eighteen.rails import map_picture, market_picture, tile_chart
from games.rules.eighteen.rails.atlas import Hex
from games.rules.eighteen.rails.market import Cell
from games.rules.eighteen.rails.tile_picture import GROUNDS, Badge, outline, towards
from games.rules.eighteen.rails.tiles import COLOURS, Face
from games.rules.eighteen.ranking import Build
from games.rules.eighteen.steps import stations
from games.rules.view import Picture

MAX_TILES_SHOWN = 60


def badge(position: Position, company: str) -> Badge:
    colour = position.design.charters[company].colour
    red, green, blue = bytes.fromhex(colour[1:])
    return Badge(company, colour, INK if 0.3 * red + 0.6 * green + 0.1 * blue > 140 else WHITE)


def the_map(position: Position, highlighted: Collection[str], best: Run | None = None) -> Picture:
    """Draws the map without cash or prices, so that it is unchanged through a stock round."""
    run, which = best or position.last_run, "best" if best else "last"
    description = f"The map, with its track, its stations and the {which} routes."
    caption = f"{run.company}'s {which} run" if run else ""

    def svg() -> str:
        width, height = map_picture.size(position.atlas)
        layers = [*_layers(position, highlighted, run), _compass(position), _key(position, caption)]
        return drawing.document(height, description, *layers, width=width)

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


def in_place(position: Position, at: Hex, face: Face) -> Picture:
    """A tile as it would lie, among its neighbours."""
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
        placed_here = [badge(position, name) for name in network.occupants(at, face, city)]
        return placed_here + [Badge(name, "", placed=False) for name in kept]

    blocking = [
        c for c in position.design.privates if c in unsold or position.owner_of(c) is not None
    ]
    return map_picture.layers(
        network,
        colour=position.phase_rules.colour,
        badges=badges,
        notes={name: code for code in blocking for name in position.design.privates[code].blocks},
        routes=run.routes if run else (),
        highlighted=highlighted,
        within=within,
        currency=position.design.currency,
    )


def _compass(position: Position) -> str:
    compass, at = position.atlas.compass, position.design.compass_at
    parts = [
        outline(0.55, tilt=compass.tilt, fill=GROUNDS["white"], stroke="#8f9582", stroke_width=2)
    ]
    for side, name in enumerate(compass.sides):
        spot = towards(compass, side, 42 + 5 * (len(name) - 1))
        parts.append(text(spot, name, 20, anchor="middle", bold=True))
    return drawing.piece(Frame.around([at], 65), placed(at, *parts))


def _key(position: Position, run: str) -> str:
    (x, y), rates = position.design.key_at, position.atlas.rates
    parts = [text((x, y), "Red areas, by tile colour", 18, fill=MUTED)]
    reached = COLOURS[: COLOURS.index(position.phase_rules.colour) + 1]
    hexes = position.atlas.hexes.values()
    reds = ((at.place, at.printed.stops[0]) for at in hexes if at.printed.colour == "red")
    red = {stop.area or place: stop for place, stop in reds}
    for column, rate in enumerate(rates):  # A rate that is no colour belongs to a train.
        if rate not in COLOURS:
            parts.append(text((x + 185 + 42 * column, y), rate, 16, fill=MUTED, anchor="middle"))
    for place, stop in red.items():
        y += 24
        parts.append(text((x, y), place, 18))
        for column, rate in enumerate(rates):
            at, now = (x + 185 + 42 * column, y), rate == [r for r in rates if r in reached][-1]
            fill, edge = GROUNDS.get(rate, WHITE), INK if now else "none"
            parts.append(drawing.box(at, 40, 22, 3, fill=fill, stroke=edge, stroke_width=2))
            parts.append(text(at, stop.pays(rate), 18, anchor="middle", bold=now))
    mark = outline(
        0.2, tilt=position.atlas.compass.tilt, fill="none", stroke=HIGHLIGHT, stroke_width=4
    )
    parts += [
        placed((x + 12, y + 32), mark),
        text((x + 32, y + 32), "latest moves", 18, fill=MUTED),
    ]
    if run:
        line = [(x + 160, y + 32), (x + 186, y + 32)]
        parts.append(stroke(line, INK, 13) + stroke(line, map_picture.ROUTES[0][0], 7))
        parts.append(text((x + 200, y + 32), run, 18, fill=MUTED))
    return drawing.piece(Frame.around([position.design.key_at, (x + 345, y + 32)], 15), *parts)


def the_market(position: Position, highlighted: Collection[str]) -> Picture:
    stacks: dict[Cell, list[Badge]] = {}
    for company in position.on_the_market():
        stacks.setdefault(company.cell, []).append(badge(position, company.name))
    description = "The stock market, with each company's marker."
    draw = partial(market_picture.draw, position.design.market, stacks, highlighted, description)
    return Picture("market", description, draw)


def tiles(position: Position, lays: Sequence[Build]) -> Picture:
    """Draws each tile as it would be laid, labelled with the words of its order."""
    description = "The tiles that can be laid, each with its hex, number and sides."
    cells = [
        tile_chart.Entry(
            each.face, f"{each.at.name} {each.face.tile}", _notes(position, each.order, each.now)
        )
        for each in lays[:MAX_TILES_SHOWN]
        if isinstance(each.order, Lay)
    ]
    rest = f" (the first {MAX_TILES_SHOWN})" if len(lays) > MAX_TILES_SHOWN else ""
    draw = partial(tile_chart.draw, f"Tiles that you can lay{rest}", cells, description)
    return Picture("tiles", description, draw)


def _notes(position: Position, lay: Lay, gain: int) -> list[str]:
    notes = [lay.private and f"with {lay.private}", f"+{position.money(gain)}" if gain > 0 else ""]
    return [*lay.joins, *filter(None, notes)]
