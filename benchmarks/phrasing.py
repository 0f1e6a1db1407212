"""The time that it takes to read replies in players' own words.

usage: .venv/bin/python -m benchmarks.phrasing CASES.jsonl FOLDER_OF_GAMES
"""

import json
import statistics
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks.railways import milliseconds, replay
from games.rules.phrasing.verdict import understand
from games.rules.playing import loading


def main(cases: Path, games: Path) -> None:
    times = []
    for case in map(json.loads, cases.read_text().splitlines()):
        record = loading.load((games / f"{case['game']}.txt").read_bytes())
        match = replay(replace(record, orders=record.orders[: case["after"]], ended=None))
        times.append(milliseconds(partial(understand, match, match.to_move, case["text"]), 3))
    median, high = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    print(f"Median {median:.0f} ms, 95th percentile {high:.0f} ms, slowest {max(times):.0f} ms.")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
