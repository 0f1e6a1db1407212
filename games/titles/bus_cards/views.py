"""A position of BUS in words and figures. It shows the deck's size, but never its cards."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from games.rules.contract import Move
from games.rules.view import Picture, Section, Table, View
from games.rules.wording import count
from games.titles.bus_cards import picture
from games.titles.bus_cards.position import Player, Position


def view(position: Position, names: Sequence[str], latest: Sequence[Move]) -> View:
    stage = _stage(position)
    description = f"The twelve streets, the cards on offer and the buses. {stage}."
    players = list(zip(names, position.players, strict=True))
    figures = [
        (name, position.points(p), len(p.delivered), p.at or "-", position.speed(p))
        for name, p in players
    ]
    headings = ["Player", "Points", "Delivered", "Street", "Speed"]
    table = Table("Players", headings, [list(map(str, row)) for row in figures])
    offer = [f"Card {n} is {_card(position, card)}." for n, card in enumerate(position.shown, 1)]
    streets = [f"{number} {kind}" for number, kind in position.streets.items()]
    rows = {
        "Across the top": streets[0:2],
        "Down from the top": streets[2:5],
        "Across the middle": streets[5:7],
        "Down from the middle": streets[7:10],
        "Across the bottom": streets[10:12],
    }
    sections = [
        Section("On the buses", [line for name, p in players for line in _bus(position, name, p)]),
        Section("On offer", [*offer, f"There {_deck(position)} in the deck."]),
        Section("The town", [f"{row}: {', '.join(names)}" for row, names in rows.items()]),
    ]
    svg = partial(picture.draw, position, names, latest, stage, description)
    return View(stage, [Picture("board", description, svg)], [table], sections)


def _stage(position: Position) -> str:
    if position.turns_left is not None:
        return "Last turns" if position.turns_left else "Game over"
    return "On the road" if position.player.at else "First turns"


def _deck(position: Position) -> str:
    return f"{'is' if len(position.deck) == 1 else 'are'} {count(len(position.deck), 'card')}"


def _card(position: Position, name: str) -> str:
    card = position.cards[name]
    return f"{name} (speed {card.speed}, {count(card.points, 'point')})"


def _bus(position: Position, name: str, player: Player) -> list[str]:
    lines = [
        f"{name} carries {_card(position, card)}"
        + ("." if len(riding) > 1 else f", with only {riding[0]} left.")
        for card, riding in player.aboard.items()
    ]
    lines = lines or [f"{name} carries nobody."]
    if player.swapped:
        lines.append(f"{name} has used the one swap.")
    return lines


def state(position: Position, names: Sequence[str]) -> dict[str, Any]:
    return {
        "streets": list(position.streets.values()),
        "shown": list(position.shown),
        "deck": len(position.deck),
        "players": {
            name: {
                "at": player.at,
                "aboard": {card: list(riding) for card, riding in player.aboard.items()},
                "delivered": list(player.delivered),
                "swapped": player.swapped,
            }
            for name, player in zip(names, position.players, strict=True)
        },
    }
