"""What a player can look up: the map, one hex, the tiles, the market, routes and trains."""

import re
from collections import Counter
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from games.rules import drawing
from games.rules.contract.guide import Chart
from games.rules.eighteen import trains
from games.rules.eighteen.position import Company, Position, Run, Stage
from games.rules.eighteen.rails import tile_chart
from games.rules.eighteen.rails.atlas import Hex, Tile
from games.rules.eighteen.rails.tiles import COLOURS, Face
from games.rules.eighteen.ranking import Ranking
from games.rules.eighteen.show import (
    company_prompt,
    foresight,
    holdings_picture,
    panels,
    pictures,
    views,
)
from games.rules.eighteen.steps import running, track
from games.rules.eighteen.words.terms import Terms
from games.rules.view import Choice, Picture, Section, Sheet, Table
from games.rules.wording import count, dashed, listed

if TYPE_CHECKING:
    from games.rules.match import Match

Asked = re.Match[str]


def _map(match: "Match", seat: int | None, asked: Asked) -> Sheet:
    position: Position = match.position
    picture = pictures.the_map(position, ()).but(words=[views.on_the_map(position)])
    own, choices = foresight.own_company(position, seat), []
    if own:
        heading = f"See the tiles that {own.operating[1].name} could lay:"
        hexes = dict.fromkeys(at.name for at, _, _ in track.options(own))
        choices = [Choice(f"map {name}", heading=heading) for name in hexes]
    hint = f'For a closer look, name a hex, as in "map {position.design.examples.hex}".'
    return Sheet("The map", [hint], [picture], choices)


def _hex(terms: Terms, match: "Match", seat: int | None, asked: Asked) -> Sheet:
    """The hex and its surroundings, with each tile that the asker's company could lay there."""
    position: Position = match.position
    at = position.atlas.hexes.get(terms.hex_in(asked))
    if at is None:
        return Sheet(
            "The map", [f"There is no hex {terms.hex_in(asked)}. Each has its name printed in it."]
        )
    picture = panels.around(position, f"hex-{at.name}", f"Around {at}", {at.name: 1}, [at.name])
    lines, own = [_takes(position, at)], foresight.own_company(position, seat)
    if own is None or own.operating[0].stage is not Stage.TRACK:
        return Sheet(f"Hex {at}", lines, [picture])
    ranking, name = Ranking(own), own.operating[1].name
    choices = [company_prompt.choice_of(ranking, own, lay) for lay in ranking.lays if lay.at is at]
    if own is not position:  # A tap must be legal, and out of turn only a trial is.
        choices = [replace(each, order=f"try {name}: {each.order}") for each in choices]
    when = "now" if own is position else "at its next turn, as the position stands"
    ways = count(len(choices), "way") if choices else "no way"
    lines.append(f"That gives {name} {ways} to build there {when}.")
    return Sheet(f"Hex {at}", lines, [picture], choices)


def _takes(position: Position, at: Hex) -> str:
    network = position.network
    face, fitting = network.face(at), dict.fromkeys(face.tile for face in network.fitting(at))
    now = f"has tile {face.tile} ({_sides(face)})" if face.tile else "has no tile"
    if not fitting:
        return f"It {now}, and takes none{' further' if face.tile else ''}."
    kinds = listed((f"{name} ({_left(position, name)})" for name in fitting), "or")
    cost = f", for {position.money(face.cost)}" if face.cost else ""
    return f"It {now}, and takes {kinds}{cost}."


def _sides(face: Face) -> str:
    return " ".join(face.named_joins)


def _left(position: Position, tile: str) -> str:
    left = position.network.supply(tile)
    return "plenty" if left is None else f"{left or 'none'} left"


def _tiles(match: "Match", seat: int | None, asked: Asked) -> Sheet:
    position: Position = match.position
    shown = []
    for colour in COLOURS[1:]:
        tiles = [each for each in position.atlas.tiles.values() if each.faces[0].colour == colour]
        if not tiles:
            continue
        heading = f"{colour.title()} tiles"
        entries = [
            tile_chart.Entry(
                tile.faces[0], _label(position, tile), [_left(position, tile.name), *_becomes(tile)]
            )
            for tile in tiles
        ]
        lines = [
            f"Tile {_label(position, tile)} ({_sides(tile.faces[0])}): {_left(position, tile.name)}"
            + (f", and it becomes {listed(tile.upgrades, 'or')}." if tile.upgrades else ".")
            for tile in tiles
        ]
        description = f"The {colour} tiles, with how many are left and what each upgrades to."
        draw = partial(tile_chart.draw, heading, entries, description)
        shown.append(Picture(f"tiles-{colour}", description, draw, [Section(heading, lines)]))
    allowed = f"Phase {position.phase} allows tiles up to {position.phase_rules.colour}."
    return Sheet("The tiles", [allowed], shown)


def _label(position: Position, tile: Tile) -> str:
    face = tile.faces[0]
    pays = "".join(f" {position.money(stop.pays(face.colour))}" for stop in face.stops[:1])
    return f"{tile.name} {face.label}".strip() + pays


def _becomes(tile: Tile) -> list[str]:
    words = ["to", *tile.upgrades] if tile.upgrades else []
    return [" ".join(words[start : start + 4]) for start in range(0, len(words), 4)]


def _market(match: "Match", seat: int | None, asked: Asked) -> Sheet:
    position: Position = match.position
    order = listed(company.name for company in position.on_the_market() if company.floated)
    lines = [f"At these prices the companies would operate as {order}."] if order else []
    tables = panels.tables(position, match.names)
    return Sheet("The market", lines, [pictures.the_market(position, ()), *tables])


def _routes(terms: Terms, match: "Match", seat: int | None, asked: Asked) -> Sheet:
    position: Position = match.position
    own = foresight.own_company(position, seat) or position
    name = terms.company_in(asked) or (own.turn.company if own.turn else "")
    if not name:
        return Sheet(
            "Routes", [f'Name a company, as in "routes {position.design.examples.company}".']
        )
    if not position.companies[name].stations:  # Its home station comes with its first turn.
        position = foresight.operating(position, name)
    sentence, picture = best_run(position, position.companies[name], f"routes-{name}")
    return Sheet(f"The routes of {name}", [sentence], [picture])


def best_run(
    position: Position, company: Company, name: str, highlighted: list[str] | None = None
) -> tuple[str, Picture]:
    """A company's best run, in a sentence and in a picture that shows all of it."""
    money = position.money
    runs = running.best(position, company)
    routes = listed(f"{dashed(r.stops)} ({money(r.revenue)}) with the {kind}" for kind, r in runs)
    lack = "route" if company.trains else "train"
    sentence = f"The best run of {company.name} is {money(running.revenue(runs))}, on {routes}."
    run = Run(company.name, [route.hexes for _, route in runs])
    picture = panels.network(position, company, name, run, highlighted or [], is_whole=True)
    return sentence if runs else f"With no {lack}, {company.name} has no run.", picture


def _trains(match: "Match", seat: int | None, asked: Asked) -> Sheet:
    position: Position = match.position
    left, phases, rows = Counter(position.depot), position.design.phases, []
    for kind in position.design.trains:
        held = Counter(c.name for c in position.on_the_market() for t in c.trains if t == kind)
        held["the pool"] = position.pool_trains.count(kind)
        owners = ", ".join(name if n == 1 else f"{name} ({n})" for name, n in held.items() if n)
        rows.append(
            [f"Phase {kind}", str(phases[kind].limit), phases[kind].colour, owners or "nobody"]
        )
    lines = [
        f"The {kind} costs {position.money(train.price)}, "
        f"with {left[kind] if train.count else 'plenty'} left"
        + (f", and rusts the {phases[kind].rusts}s." if phases[kind].rusts else ".")
        for kind, train in position.design.trains.items()
    ]
    description = "Each kind of train, with its price, how many are left and what it rusts."
    svg = drawing.document(116, description, *holdings_picture.trains(position, 36))
    picture = Picture("trains", description, svg, [Section("In the bank", lines)])
    table = Table("The phases", ["From", "Train limit", "Tiles", "Its trains are with"], rows)
    selling = listed(f"the {kind}" for kind in trains.in_the_bank(position))
    return Sheet(
        "The trains",
        [f"This is phase {position.phase}, which is outlined. The bank sells {selling}."],
        [picture, table],
    )


def charts(terms: Terms) -> list[Chart]:
    like, routes = terms.design.examples, partial(_routes, terms)
    return [
        Chart("(?:whole |full )?(?:map|board)", "map", "for the whole map", _map),
        Chart(
            rf"(?:map|hex|tiles)(?: (?:of|for|at|on|round|around))? (?P<hex>{terms.hex})",
            f"map {like.hex}",
            "for one hex close up, with the tiles that you could lay there",
            partial(_hex, terms),
        ),
        Chart(
            "tiles|tile (?:chart|list|manifest|supply)",
            "tiles",
            "for the tiles that are left, and what each upgrades to",
            _tiles,
        ),
        Chart("(?:stock )?market", "market", "for the stock market, and who holds what", _market),
        Chart(
            rf"(?:best )?routes?(?:(?: of| for)? {terms.company})?",
            f"routes {like.company}",
            "for a company's best run",
            routes,
        ),
        Chart(rf"{terms.company}(?:.s)? (?:best )?routes?", "", "", routes),
        Chart("trains", "trains", "for the trains that are left, and who owns which", _trains),
    ]
