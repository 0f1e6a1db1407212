"""Seating tables so that nobody has one seat twice more than another.

This is edge colouring of a bipartite graph, with seats for colours, and by König's theorem it
always succeeds. Each player is split into runs of as many games as a table has seats, and a run
has each seat at most once.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence

Run = tuple[int, int]  # A player, and which of their runs.


def seated(tables: Sequence[Sequence[int]]) -> list[list[int]]:
    """Returns the tables, which must all be of one size, with their players in seat order."""
    run_at: list[dict[int, Run]] = [{} for _ in tables]
    table_of: defaultdict[Run, dict[int, int]] = defaultdict(dict)
    played: Counter[int] = Counter()

    def make_room(run: Run, wanted: int, spare: int) -> None:
        """Exchange two seats along the chain of tables that starts where this run has `wanted`."""
        runs, chain = [run], []
        while (table := table_of[runs[-1]].get(wanted)) is not None:
            chain.append(run_at[table])
            runs.append(run_at[table][spare])
        for seats in chain:
            _exchange(seats, wanted, spare)
        for each in runs:
            _exchange(table_of[each], wanted, spare)

    for number, players in enumerate(tables):
        size = len(players)
        for player in players:
            run = (player, played[player] // size)
            played[player] += 1
            seat = next(s for s in range(size) if s not in run_at[number])
            if seat in table_of[run]:
                make_room(run, seat, next(s for s in range(size) if s not in table_of[run]))
            run_at[number][seat], table_of[run][seat] = run, number
    return [[seats[seat][0] for seat in sorted(seats)] for seats in run_at]


def _exchange(seats: dict[int, Run] | dict[int, int], one: int, other: int) -> None:
    taken = {seat: seats.pop(seat) for seat in (one, other) if seat in seats}
    for seat, holder in taken.items():
        seats[one + other - seat] = holder  # type: ignore[assignment]
