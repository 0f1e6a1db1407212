"""The card list and the deal.

`cards.json` is a reconstruction that an owner of the game may correct. So `deal` copies it into
each game's settings, and `set_up` reads the settings alone.
"""

import re
from collections import Counter
from dataclasses import dataclass
from importlib.resources import files
from random import Random

import msgspec

from games.rules.contract import Setup
from games.rules.record import Settings, items
from games.rules.refusal import BadSetting
from games.rules.wording import listed
from games.titles.bus_cards.position import (
    COLOURS,
    DELIVERIES_TO_END,
    FACE_UP,
    PLAIN,
    STOP,
    WORKS,
    Card,
    Player,
    Position,
    colours,
)
from games.titles.bus_cards.town import ENDS

MAX_SPEED = 6


@dataclass(frozen=True)
class CardList:
    streets: list[str]
    empty_speed: int
    passengers: dict[str, Card]


CARD_LIST = msgspec.json.decode(
    files(__package__).joinpath("cards.json").read_bytes(), type=CardList
)


def deal(settings: Settings, chance: Random | None) -> Settings:
    passengers = CARD_LIST.passengers.items()
    dealt = {
        "cards": ", ".join(f"{name} {card.speed}/{card.points}" for name, card in passengers),
        "empty-speed": str(CARD_LIST.empty_speed),
        **{name: ", ".join(items(value.casefold())) for name, value in settings.items()},
    }
    if "streets" in settings and "cards" not in settings:
        _check_same("streets", items(dealt["streets"]), CARD_LIST.streets)
    for name, pile in (("streets", CARD_LIST.streets), ("deck", list(_cards(dealt["cards"])))):
        if name in dealt:
            continue
        if chance is None:
            raise BadSetting(
                name,
                f'The header needs a "{name}:" line, since the play depends on the deal. '
                "A download has it only once the game is over.",
            )
        dealt[name] = ", ".join(chance.sample(pile, len(pile)))
    return dealt


def set_up(setup: Setup) -> Position:
    cards = _cards(setup.settings["cards"])
    enough = (DELIVERIES_TO_END - 1) * setup.seats + 1
    if len(cards) < enough:
        raise BadSetting("cards", f"List at least {enough} cards, or the game might never end.")
    deck = items(setup.settings["deck"])
    _check_same("deck", deck, list(cards))
    speed = setup.settings["empty-speed"]
    if not re.fullmatch(f"[1-{MAX_SPEED}]", speed):
        raise BadSetting("empty-speed", f'"empty-speed:" takes a number from 1 to {MAX_SPEED}.')
    return Position(
        cards=cards,
        empty_speed=int(speed),
        streets=_streets(setup.settings["streets"]),
        shown=deck[:FACE_UP],
        deck=deck[FACE_UP:],
        players=[Player() for _ in range(setup.seats)],
    )


def drawn(position: Position) -> int:
    return len(position.cards) - len(position.deck)


def reshuffle(settings: Settings, position: Position, chance: Random) -> Settings:
    seen = items(settings["deck"])[: drawn(position)]
    return {"deck": ", ".join(seen + chance.sample(position.deck, len(position.deck)))}


def _cards(value: str) -> dict[str, Card]:
    cards: dict[str, Card] = {}
    for item in items(value):
        match = re.fullmatch(rf"([a-z]+-[a-z]+) ([1-{MAX_SPEED}])/([0-9])", item)
        pair = set(colours(match[1])) if match else set()
        known = any(pair == set(colours(name)) for name in cards)
        if not match or known or len(pair.intersection(COLOURS)) != 2:
            raise BadSetting(
                "cards",
                f'"{item}" is not a new card. Give each pair of colours once, '
                f'with its speed (1 to {MAX_SPEED}) and points, like "red-blue 3/3".',
            )
        cards[match[1]] = Card(int(match[2]), int(match[3]))
    return cards


def _streets(value: str) -> dict[int, str]:
    kinds, needed = items(value), {*COLOURS, STOP}
    if len(kinds) != len(ENDS) or not needed <= set(kinds) <= {*needed, WORKS, PLAIN}:
        raise BadSetting(
            "streets",
            f"List {len(ENDS)} streets: every colour, at least one stop, and any works or plain.",
        )
    return dict(zip(ENDS, kinds, strict=True))


def _check_same(name: str, given: list[str], wanted: list[str]) -> None:
    lacking, spare = Counter(wanted) - Counter(given), Counter(given) - Counter(wanted)
    fixes = [
        f"{verb} {listed(cards.elements())}"
        for verb, cards in (("Add", lacking), ("Remove", spare))
        if cards
    ]
    if fixes:
        raise BadSetting(name, f'"{name}:" does not match the card list. {". ".join(fixes)}.')
