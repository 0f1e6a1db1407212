"""A position of Bus in words and figures."""

from collections.abc import Sequence
from typing import Any

from games.rules.contract import Move
from games.rules.view import Section, Table, View
from games.rules.wording import count, dashed, listed
from games.titles.bus import actions_picture, town_picture
from games.titles.bus.board import CROSSINGS
from games.titles.bus.orders import GRAMMAR
from games.titles.bus.position import SPACE_LETTERS, Building, Position


def view(position: Position, names: Sequence[str], latest: Sequence[Move]) -> View:
    stage = _stage(position)
    players = list(zip(names, position.players, strict=True))
    table = Table(
        "Players",
        ["Player", "Points", "Stones", "Buses", "Markers"],
        [[name, *map(str, (p.score, p.stones, p.buses, p.markers))] for name, p in players],
    )
    routes = [f"{name}: {dashed(p.line)}" for name, p in players if p.line]
    sections = [
        Section("This round's markers", _markers(position, names)),
        Section("The town", _town(position)),
        Section("Where the buses run", routes),
    ]
    orders = [order for move in latest for order in GRAMMAR.parse(move.order)]
    pictures = [
        town_picture.draw(position, orders),
        actions_picture.draw(position, names, orders, stage),
    ]
    return View(stage, pictures, [table], [section for section in sections if section.lines])


def _stage(position: Position) -> str:
    if position.over:
        return "Game over"
    if not position.round:
        return "Set-up"
    step = f"resolving {position.duties[0].action}" if position.duties else "choosing actions"
    return f"Round {position.round}, {step}"


def _markers(position: Position, names: Sequence[str]) -> list[str]:
    lines = []
    for action, seats in position.spaces.items():
        holders = [
            f"{names[seat]} ({SPACE_LETTERS[space]})" if action.spaces > 1 else names[seat]
            for space, seat in enumerate(seats)
        ]
        if holders:
            lines.append(f"Placed on {action}: {', '.join(holders)}")
    if passed := [name for name, p in zip(names, position.players, strict=True) if p.passed]:
        lines.append(f"Out for this round: {listed(passed)}")
    return lines


def _town(position: Position) -> list[str]:
    def spread(amounts: dict[int, int]) -> str:
        return listed(f"{c} (x{n})" if n > 1 else c for c, n in amounts.items() if n)

    places = {
        "Waiting in the street": spread(position.waiting),
        "Indoors": spread(position.inside),
        **{
            f"There are {kind}s": spread({c: b.count(kind) for c, b in position.buildings.items()})
            for kind in Building
        },
        "The next sites are": listed(position.open_sites()),
    }
    return [
        f"It is {position.clock} time, and {position.clock.following} comes next.",
        f"Left: {count(position.stones, 'time stone')}, "
        f"and {count(position.supply, 'passenger')} in the supply.",
        *(f"{what} at {where}." for what, where in places.items() if where),
    ]


def state(position: Position, names: Sequence[str]) -> dict[str, Any]:
    return {
        "clock": position.clock,
        "stones": position.stones,
        "supply": position.supply,
        "passengers": {str(c): n for c in CROSSINGS if (n := position.passengers(c))},
        "buildings": {str(c): list(kinds) for c, kinds in position.buildings.items() if kinds},
        "players": {
            name: {
                "score": player.score,
                "stones": player.stones,
                "buses": player.buses,
                "markers": player.markers,
                "line": [dashed(street) for street in player.streets],
            }
            for name, player in zip(names, position.players, strict=True)
        },
    }
