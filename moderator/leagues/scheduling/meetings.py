"""Evening out how often each pair meets, by exchanging players between tables."""

from collections.abc import Sequence
from itertools import combinations
from math import ceil, comb, floor
from random import Random

Pair = tuple[int, int]
Swap = tuple[int, int, int, int]  # A table, who leaves it, another table, and who leaves that.

FAIR = 2  # The most by which two pairs' meetings should differ.
OUTLIER = 6  # What a meeting outside that range costs, beside the square of its pair's count.
CHOICES = 60  # Swaps weighed in one step.
# The first two limit the steps taken. `PATIENCE` adds more while the range is wider than `FAIR`.
POLISH, POLISH_A_TABLE, PATIENCE = 800, 15, 20_000
RESTLESS = 0.03  # How often a step is taken though it makes things worse.


class Mixer:
    """A local search: take a pair that meets too often or too seldom, and make its best swap."""

    def __init__(self, entrants: int, legs: Sequence[Sequence[list[int]]], rng: Random) -> None:
        self._rng = rng
        self._legs = len(legs)
        self._tables = [table for leg in legs for table in leg]
        self._leg_of = [number for number, leg in enumerate(legs) for _ in leg]
        self._met = [[0] * entrants for _ in range(entrants)]
        self._tables_of: list[list[int]] = [[] for _ in range(entrants)]
        for number, table in enumerate(self._tables):
            for player in table:
                self._tables_of[player].append(number)
            for one, other in combinations(table, 2):
                self._meet(one, other, 1)

        mean = sum(comb(len(table), 2) for table in self._tables) / comb(entrants, 2)
        self._ideal = range(floor(mean), ceil(mean) + 1)
        self._fair = range(round(mean) - 1, round(mean) + 2)
        most = max(map(len, self._tables_of))
        cost = [n * n + OUTLIER * max(abs(n - round(mean)) - 1, 0) for n in range(most + 2)]
        self._rise = [cost[n + 1] - cost[n] for n in range(most + 1)]

    def mixed(self) -> list[list[list[int]]]:
        """The best tables found, leg by leg."""
        self._shuffle()
        polish, steps = POLISH + POLISH_A_TABLE * len(self._tables), 0
        best, kept = None, self._tables
        while True:
            counts = [n for one, row in enumerate(self._met) for n in row[:one]]
            unevenness = (max(counts) - min(counts), sum(n * n for n in counts))
            if best is None or unevenness < best:
                best, kept = unevenness, [list(table) for table in self._tables]
            limit = polish + PATIENCE if best[0] > FAIR else polish
            if best[0] <= 1 or steps >= limit:
                break
            goal = self._fair if unevenness[0] > FAIR else self._ideal
            pairs = self._pairs_outside(goal)[:polish]
            # Recounting takes time too, so it uses up steps, more of them in a large league.
            steps += len(pairs) + len(counts) // 1000
            for one, other in pairs:
                if self._met[one][other] not in goal:
                    self._step(one, other)
        return [
            [table for table, of in zip(kept, self._leg_of, strict=True) if of == leg]
            for leg in range(self._legs)
        ]

    def _shuffle(self) -> None:
        pick = self._rng.choice
        numbers = range(len(self._tables))
        for here in numbers:
            for player in list(self._tables[here]):
                there = pick(numbers)
                swap = (here, player, there, pick(self._tables[there]))
                if self._is_possible(swap):
                    self._make(swap)

    def _pairs_outside(self, goal: range) -> list[Pair]:
        pairs = [
            (one, other)
            for one, row in enumerate(self._met)
            for other in range(one)
            if row[other] not in goal
        ]
        self._rng.shuffle(pairs)
        return pairs

    def _step(self, one: int, other: int) -> None:
        rng, tables = self._rng, self._tables
        mover, rival = rng.sample((one, other), 2)
        if self._met[one][other] >= self._ideal.stop:
            sources = [number for number in self._tables_of[mover] if rival in tables[number]]
            targets: Sequence[int] = range(len(tables))
        else:
            sources, targets = self._tables_of[mover], self._tables_of[rival]
        routes = [(here, there) for here in sources for there in targets]
        wanted = min(len(routes), CHOICES // len(tables[sources[0]]))
        swaps = [
            swap
            for here, there in rng.sample(routes, wanted)
            for player in tables[there]
            if player != rival and self._is_possible(swap := (here, mover, there, player))
        ]
        if swaps:
            best = min(swaps, key=self._change)
            if self._change(best) <= 0 or rng.random() < RESTLESS:
                self._make(best)

    def _is_possible(self, swap: Swap) -> bool:
        here, one, there, other = swap
        return (
            other not in self._tables[here]
            and one not in self._tables[there]
            and self._leg_of[here] == self._leg_of[there]
        )

    def _change(self, swap: Swap) -> int:
        """Returns what a swap would add to the cost. A player at both tables is unaffected."""
        here, one, there, other = swap
        first, second = self._tables[here], self._tables[there]
        rise, of_one, of_other = self._rise, self._met[one], self._met[other]
        change = 0
        for player in first:
            if player != one and player not in second:
                change += rise[of_other[player]] - rise[of_one[player] - 1]
        for player in second:
            if player != other and player not in first:
                change += rise[of_one[player]] - rise[of_other[player] - 1]
        return change

    def _make(self, swap: Swap) -> None:
        here, one, there, other = swap
        for number, leaver, comer in ((here, one, other), (there, other, one)):
            table = self._tables[number]
            table.remove(leaver)
            for player in table:
                self._meet(player, leaver, -1)
                self._meet(player, comer, 1)
            table.append(comer)
            self._tables_of[leaver].remove(number)
            self._tables_of[comer].append(number)

    def _meet(self, one: int, other: int, times: int) -> None:
        self._met[one][other] += times
        self._met[other][one] += times
