"""Who sits at which table, and in which seat. Plain Python: entrants are numbers from 0."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import cycle, islice
from random import Random

from moderator.leagues.scheduling.meetings import Mixer
from moderator.leagues.scheduling.seats import seated


@dataclass(frozen=True)
class Leg:
    """The part of a season that is played at one title."""

    size: int  # Players at each table.
    games: int  # For each entrant.


@dataclass(frozen=True)
class Seating:
    leg: int
    players: tuple[int, ...]  # In seat order.


@lru_cache(maxsize=64)  # A schedule is previewed before it is used.
def schedule(entrants: int, legs: tuple[Leg, ...], seed: str) -> tuple[Seating, ...]:
    """Returns the tables in playing order. The search limits steps, not time, to be repeatable."""
    if any(leg.size > entrants for leg in legs):
        raise ValueError(f"{entrants} entrants cannot fill the largest table")
    rng = Random(seed)
    # One cycle of entrants fills all the legs, so nobody has two games more than another.
    line = cycle(rng.sample(range(entrants), entrants))
    dealt = [
        [list(islice(line, leg.size)) for _ in range(-(-entrants * leg.games // leg.size))]
        for leg in legs
    ]
    mixed = Mixer(entrants, dealt, rng).mixed()
    tables = [Seating(leg, tuple(each)) for leg, part in enumerate(mixed) for each in seated(part)]
    return tuple(_in_rounds(tables))


def _in_rounds(tables: Sequence[Seating]) -> list[Seating]:
    """Puts first the tables whose players have played least, so that many can begin at once."""
    played: Counter[int] = Counter()
    waiting, ordered = list(tables), []
    while waiting:
        busy: set[int] = set()
        later = []
        for table in sorted(waiting, key=lambda each: sum(played[p] for p in each.players)):
            if busy.isdisjoint(table.players):
                busy.update(table.players)
                ordered.append(table)
            else:
                later.append(table)
        played.update(busy)
        waiting = later
    return ordered
