"""The beginner game: each player is dealt a private that has no power, and there are more tiles."""

from dataclasses import replace
from functools import cache
from random import Random
from typing import NamedTuple

from games.rules.eighteen import rounds
from games.rules.eighteen.design import Design, map_facts
from games.rules.eighteen.position import Auction, Position
from games.rules.eighteen.rails.atlas import Atlas
from games.rules.eighteen.steps.buying_privates import BuyingPrivates
from games.rules.record import Settings, items
from games.rules.refusal import BadSetting
from games.rules.wording import listed

BEGINNER, DEALT = "beginner", "privates"


class _Terms(NamedTuple):
    price: int
    income: int
    fewest_players: int


_PRIVATES = {
    "P1": _Terms(20, 5, 5),
    "P2": _Terms(40, 15, 6),
    "P3": _Terms(40, 15, 3),
    "P4": _Terms(60, 20, 4),
    "P5": _Terms(60, 20, 2),
    "P6": _Terms(90, 25, 2),
}
_EXTRA_TILES = {"6": 2, "7": 1, "8": 1, "9": 1, "23": 1, "24": 1}


def privates(seats: int) -> list[str]:
    return [code for code, terms in _PRIVATES.items() if seats >= terms.fewest_players]


def design(usual: Design, seats: int) -> Design:
    plain = {
        code: replace(
            usual.privates[code],
            price=_PRIVATES[code].price,
            income=_PRIVATES[code].income,
            blocks=(),
        )
        for code in privates(seats)
    }
    return replace(usual, atlas=_atlas(), privates=plain, powers=()).with_step(BuyingPrivates)


@cache
def _atlas() -> Atlas:
    facts = map_facts(__package__)
    for tile, more in _EXTRA_TILES.items():
        facts["tiles"][tile]["count"] += more
    return Atlas(facts)


def deal(settings: Settings, chance: Random | None) -> Settings:
    """The number of seats is not known here, so all are shuffled. Those not in play are skipped."""
    if BEGINNER not in settings and DEALT in settings:
        raise BadSetting(DEALT, f'Privates are dealt only with "{BEGINNER}: yes".')
    if BEGINNER not in settings or DEALT in settings:
        return settings
    if chance is None:
        raise BadSetting(
            BEGINNER, f'The header needs a "{DEALT}:" line, with each seat\'s private.'
        )
    return {**settings, DEALT: ", ".join(chance.sample(list(_PRIVATES), len(_PRIVATES)))}


def hand_out(position: Position) -> None:
    in_play, written = position.design.privates, items(position.settings[DEALT].upper())
    dealt = [code for code in written if code in in_play or code not in _PRIVATES]
    if sorted(dealt) != list(in_play):
        raise BadSetting(DEALT, f'"{DEALT}:" takes {listed(in_play)}, in the order of the seats.')
    for player, code in zip(position.players, dealt, strict=True):
        position.pay_in(player, in_play[code].price)
        player.privates.append(code)
    position.auction = Auction([], {})
    rounds.begin_stock_round(position)
