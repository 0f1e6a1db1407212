"""The CPU time of an 18xx game's rules, route search and ranking, and the time to paint its map.

usage: .venv/bin/python -m benchmarks.railways RECORD_OR_EXPORT...
"""

import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from games.rules.eighteen.position import Stage
from games.rules.eighteen.ranking import Ranking
from games.rules.match import Match, read_setup
from games.rules.playing import loading
from games.rules.record import Record
from moderator.outbox import pictures

REPEATS = 7


def milliseconds(
    work: Callable[[], object],
    repeats: int = REPEATS,
    clock: Callable[[], float] = time.process_time,
) -> float:
    times = []
    for _ in range(repeats):
        began = clock()
        work()
        times.append(clock() - began)
    return 1000 * statistics.median(times)


def begin(record: Record) -> Match:
    return Match.begin(*read_setup(record), record.players)


def replay(record: Record) -> Match:
    """Every order is parsed, checked and reported."""
    match = begin(record)
    match.title.grammar.parse.cache_clear()
    list(match.replay(record.orders))
    return match


def worst(record: Record, work: Callable[[Match], object]) -> float:
    match, found = begin(record), []
    for _ in match.replay(record.orders):
        here = partial(work, match.copy())
        found.append((milliseconds(here, 1), here))
    return max(milliseconds(here) for _, here in sorted(found, key=lambda each: each[0])[-3:])


def search(match: Match) -> object:
    return match.title.hints(match.position)


def rank(match: Match) -> object:
    is_laying = match.position.turn and match.position.turn.stage is Stage.TRACK
    return Ranking(match.position).lays if is_laying else None


def draw_map(match: Match, serial: list[int]) -> bytes:
    """From the position to the PNG. The serial number has it pasted together afresh."""
    serial[0] += 1
    (svg,) = [picture.svg for picture in match.view().pictures if picture.name == "map"]
    return pictures.png(svg.replace("<title>", f"<title>{serial}"))


def main(paths: list[Path]) -> None:
    times = f"{'ms/1000':>11}{'routes ms':>11}{'ranking ms':>12}{'map ms':>8}"
    print(f"{'record':<30}{'orders':>8}{times}")
    for path in paths:
        record = loading.load(path.read_bytes())
        replayed = 1000 * milliseconds(partial(replay, record)) / len(record.orders)
        drawn = milliseconds(partial(draw_map, replay(record), [0]), 3, time.perf_counter)
        searched, ranked = worst(record, search), worst(record, rank)
        print(
            f"{f'{record.title}/{path.stem}':<30}{len(record.orders):>8}{replayed:>11.1f}{searched:>11.1f}"
            f"{ranked:>12.0f}{drawn:>8.0f}"
        )


if __name__ == "__main__":
    main(list(map(Path, sys.argv[1:])))
