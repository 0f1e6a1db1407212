"""Whole games by the titles' bots, worked out beforehand, for the players to repeat by mail."""

from dataclasses import dataclass, replace
from functools import cache
from itertools import takewhile
from random import Random

from games.rules.match import Match, read_setup
from games.rules.record import Record, RecordedOrder
from games.rules.registry import TITLES

NAMES = ("Ann", "Ben", "Cy", "Dee")


@dataclass(frozen=True)
class Script:
    header: Record
    orders: list[str]
    turns: list[tuple[int, str]]  # For each order, its seat and what tells its turn from others.

    def record(self, names: list[str], part: float) -> Record:
        """With this part of the game played already."""
        played = zip(self.turns, self.orders[: int(part * len(self.orders))], strict=False)
        orders = [RecordedOrder(seat, order, 0) for (seat, _), order in played]
        return replace(self.header, players=names, orders=orders)

    def turn_at(self, played: int) -> list[str]:
        rest = zip(self.orders[played:], self.turns[played:], strict=True)
        return [order for order, _ in takewhile(lambda each: each[1] == self.turns[played], rest)]


@cache
def script(slug: str, seed: int = 0) -> Script:
    """For four players, or as many as the title takes."""
    names = list(NAMES[: TITLES[slug].seat_counts[-1]])
    title, setup = read_setup(Record(slug, names), Random(seed))
    match, orders, turns = Match.begin(title, setup, names), [], []
    while match.to_move is not None:
        position = match.position
        turns.append((match.to_move, repr(title.turn(position))))
        orders.append(title.apply(position, title.forced(position) or title.bot(position)).order)
    return Script(Record(slug, names, setup.settings), orders, turns)
