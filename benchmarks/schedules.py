"""How fair league schedules are, and how long they take to make.

usage: .venv/bin/python -m benchmarks.schedules [GAMES...]

For tables of 2 to 6 it schedules every number of entrants from one table up to 40, at each number
of games a player (by default 1 to 12). It exits 1 if any schedule is outside the bounds.
"""

import sys
import time
from collections.abc import Sequence

from moderator.leagues.scheduling import Leg, schedule
from moderator.leagues.scheduling.fairness import Fairness, measure

SIZES, MOST, LARGE = range(2, 7), 40, 200


def timed(entrants: int, size: int, games: int) -> tuple[Fairness, float]:
    began = time.process_time()
    tables = schedule(entrants, (Leg(size, games),), "benchmark")
    took = time.process_time() - began
    return measure(entrants, tables), took


def is_within_bounds(fairness: Fairness, *, divides: bool) -> bool:
    return (
        fairness.games.spread <= (0 if divides else 1)
        and fairness.seats[0].spread <= 1
        and fairness.meetings.spread <= 2
    )


def report(label: str, cases: Sequence[tuple[int, int, int]]) -> int:
    """Print a line with the worst of these cases. Gives how many are out of bounds."""
    found, seconds = zip(*(timed(*case) for case in cases), strict=True)
    missed = [
        (entrants, size, games)
        for (entrants, size, games), each in zip(cases, found, strict=True)
        if not is_within_bounds(each, divides=entrants * games % size == 0)
    ]
    print(
        f"{label:<28}{len(cases):>9}{max(each.games.spread for each in found):>7}"
        f"{max(each.seats[0].spread for each in found):>7}"
        f"{max(each.meetings.spread for each in found):>10}"
        f"{sum(each.meetings.spread <= 1 for each in found) / len(cases):>10.0%}"
        f"{sum(seconds) / len(cases):>8.2f}{max(seconds):>9.2f}",
        *(f"\n  out of bounds: {n} entrants, tables of {k}, {g} games" for n, k, g in missed),
        flush=True,
    )
    return len(missed)


def main(games: Sequence[int]) -> int:
    print("The widest differences in games, seats and meetings, and seconds of CPU for a schedule.")
    print(f"{'':<28}schedules  games  seats  meetings  within 1    mean  longest")
    missed = 0
    for size in SIZES:
        cases = [(entrants, size, each) for entrants in range(size, MOST + 1) for each in games]
        missed += report(f"{size} to {MOST} at tables of {size}", cases)
    for size in SIZES:
        missed += report(f"{LARGE} at tables of {size}", [(LARGE, size, each) for each in games])
    print(f"{missed} out of bounds.")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main([int(argument) for argument in sys.argv[1:]] or range(1, 13)))
