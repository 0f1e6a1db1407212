"""The time of 18Chesapeake's rules, route search and map, on a folder of game records.

usage: .venv/bin/python -m benchmarks.chesapeake FOLDER
"""

import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from games.rules import loading
from games.rules.match import Match, read_setup
from games.rules.record import Record
from moderator.outbox import pictures

REPEATS = 7


def milliseconds(work: Callable[[], object], repeats: int = REPEATS) -> float:
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return 1000 * statistics.median(times)


def begin(record: Record) -> Match:
    return Match.begin(*read_setup(record), record.players)


def replay(record: Record) -> Match:
    """Every order is parsed, checked and reported."""
    match = begin(record)
    match.title.grammar.parse.cache_clear()
    list(match.replay(record.orders))
    return match


def worst_search(record: Record) -> float:
    match, found = begin(record), []
    for _ in match.replay(record.orders):
        search = partial(match.title.hints, match.copy().position)
        found.append((milliseconds(search, 1), search))
    return max(milliseconds(search) for _, search in sorted(found, key=lambda each: each[0])[-3:])


def draw_map(match: Match, serial: list[int]) -> bytes:
    """From the position to the PNG. The serial number defeats the cache of unchanged pictures."""
    serial[0] += 1
    (svg,) = [picture.svg for picture in match.view().pictures if picture.name == "map"]
    return pictures.png(f"{svg}<!-- {serial} -->")


def main(folder: Path) -> None:
    print(f"{'record':<16}{'orders':>8}{'replay ms':>11}{'routes ms':>11}{'map ms':>8}")
    for path in sorted(folder.glob("*.txt")):
        record = loading.load(path.read_bytes())
        replayed = milliseconds(partial(replay, record))
        drawn = milliseconds(partial(draw_map, replay(record), [0]), 3)
        searched = worst_search(record)
        print(
            f"{path.stem:<16}{len(record.orders):>8}{replayed:>11.1f}{searched:>11.1f}{drawn:>8.0f}"
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
