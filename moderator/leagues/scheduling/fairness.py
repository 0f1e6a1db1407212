"""How even a schedule is, in figures and in words."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Self

from games.rules.wording import count, listed
from moderator.leagues.scheduling import Seating


@dataclass(frozen=True)
class Span:
    least: int
    most: int

    @classmethod
    def of(cls, numbers: Iterable[int]) -> Self:
        distinct = set(numbers)
        return cls(min(distinct), max(distinct))

    @property
    def spread(self) -> int:
        return self.most - self.least

    def __str__(self) -> str:
        joint = "or" if self.spread == 1 else "to"
        return f"{self.least} {joint} {self.most}" if self.spread else str(self.most)

    @property
    def times(self) -> str:
        words = {"1": "once", "2": "twice", "0 or 1": "at most once", "0 to 2": "at most twice"}
        return (words | {"1 or 2": "once or twice"}).get(str(self), f"{self} times")


@dataclass(frozen=True)
class Fairness:
    games: Span  # The games that one entrant plays.
    meetings: Span  # The times that one pair meets.
    seats: Sequence[Span]  # For each leg: the times that one entrant has one seat.
    games_of: Sequence[int]

    @property
    def is_perfect(self) -> bool:
        return not any(span.spread for span in (self.games, self.meetings, *self.seats))

    def explained(self, names: Sequence[str], wanted: int) -> list[str]:
        """Describes how even the schedule is. `wanted` is the rules' number of games."""
        lines = [f"Everyone plays {count(self.games.most, 'game')}."]
        if self.games.spread:
            drawn = [n for n, g in zip(names, self.games_of, strict=True) if g == self.games.most]
            lines = [
                f"The numbers do not divide into full tables, so {listed(drawn)}, drawn by lot, "
                f"{'plays' if len(drawn) == 1 else 'play'} {self.games.most} games and the others "
                f"{self.games.least}."
            ]
        if self.games.most != wanted:
            lines.append(
                f"Points are scaled to {count(wanted, 'game')}, so an extra one is no advantage."
            )
        lines.append(f"Any two players meet {self.meetings.times}.")
        seats = Span.of(n for span in self.seats for n in (span.least, span.most))
        where = " at each title" if len(self.seats) > 1 else ""
        return [*lines, f"Everyone takes each seat {seats.times}{where}."]


def measure(entrants: int, tables: Sequence[Seating]) -> Fairness:
    everyone = range(entrants)
    games = Counter(player for table in tables for player in table.players)
    met = Counter(pair for table in tables for pair in combinations(sorted(table.players), 2))
    sat = Counter((table.leg, *seat) for table in tables for seat in enumerate(table.players))
    sizes = {table.leg: len(table.players) for table in tables}
    return Fairness(
        games=Span.of(games[player] for player in everyone),
        meetings=Span.of(met[pair] for pair in combinations(everyone, 2)),
        seats=[
            Span.of(sat[leg, seat, player] for seat in range(size) for player in everyone)
            for leg, size in sorted(sizes.items())
        ],
        games_of=[games[player] for player in everyone],
    )
