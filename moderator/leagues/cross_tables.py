"""A division's results as a grid: each player's games, and their record against each rival."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations

from moderator.leagues.head_to_head import HeadToHead
from moderator.leagues.scoreboard import Division, FixtureRow, Row, Sitting

WIDEST = 40  # In a larger division few pairs meet, so the head-to-head grid is left out.


@dataclass(frozen=True)
class CrossRow:
    row: Row
    games: Sequence[tuple[FixtureRow, Sitting] | None]  # Padded to the same length in every row.
    against: Sequence[HeadToHead | None]  # In the order of the standings.


def of(division: Division) -> list[CrossRow]:
    games: defaultdict[int, list[tuple[FixtureRow, Sitting] | None]] = defaultdict(list)
    met: defaultdict[tuple[int, int], Counter[int]] = defaultdict(Counter)
    for table in division.tables:
        for seat in table.seats:
            games[seat.entry.pk].append((table, seat))
        for one, other in permutations(filter(None, (seat.award for seat in table.seats)), 2):
            met[one.entrant, other.entrant][one.lead_over(other)] += 1
    records = {pair: HeadToHead.of(each) for pair, each in met.items()}
    longest = max(map(len, games.values()))
    rivals = division.rows if len(division.rows) <= WIDEST else []
    return [
        CrossRow(
            row,
            games[row.entry.pk] + [None] * (longest - len(games[row.entry.pk])),
            [records.get((row.entry.pk, rival.entry.pk)) for rival in rivals],
        )
        for row in division.rows
    ]
