"""How fast moves are played by mail, beside the do-nothing pipeline in `floor/`.

A move is a reply by SMTP with one turn's orders, and a mail to each player. Players answer at once.
"""

import statistics
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import cycle, islice

from benchmarks import harness
from benchmarks.harness.crowd import Crowd, Table
from benchmarks.harness.installation import Installation
from benchmarks.harness.scripts import Script, script
from games.rules.registry import TITLES
from tests.support.post import eventually

GAMES = 21  # At once.
PATIENCE = 300
PIPELINES = {
    "floor": {"DJANGO_SETTINGS_MODULE": "benchmarks.floor", "TURNPOST_PICTURES": "off"},
    "pictures off": {"TURNPOST_PICTURES": "off"},
    "pictures on": {},
}


@dataclass
class Bench:
    turnpost: Installation
    crowd: Crowd

    def play(self, scripts: list[Script], turns: int) -> tuple[list[Table], float, float]:
        """Gives the tables, and the seconds and CPU seconds until their last mail had gone.

        The games begin at different stages, so that they share no pictures and cover all of play.
        """
        from django.db import transaction

        from moderator.models import OutgoingMail

        with transaction.atomic():
            tables = [
                self.crowd.start(each, turns, 0.9 * number / len(scripts))
                for number, each in enumerate(scripts)
            ]
        cpu = self._cpu_seconds()
        eventually(lambda: not self.crowd.in_play(), PATIENCE)
        eventually(lambda: not OutgoingMail.objects.waiting().exists(), PATIENCE)
        seconds = time.monotonic() - min(table.waits[0][0] for table in tables)
        return tables, seconds, self._cpu_seconds() - cpu

    def _cpu_seconds(self) -> float:
        servers = [self.turnpost.postgres, self.turnpost.redis] if self.turnpost.large else []
        return sum(each.cpu_seconds() for each in [*self.turnpost.programs.values(), *servers])


@contextmanager
def running(turnpost: Installation, pipeline: str) -> Iterator[Bench]:
    from django.conf import settings

    settings.TURNPOST_PICTURES = pipeline == "pictures on"  # This process starts the games.
    with turnpost.serving(**PIPELINES[pipeline]), Crowd(turnpost) as crowd:
        bench = Bench(turnpost, crowd)
        bench.play([script(slug, 9) for slug in TITLES] * 2, 2)  # To warm every worker up.
        yield bench


def burst(bench: Bench, turns: int) -> tuple[float, float]:
    """Moves a second, and milliseconds of CPU for each."""
    scripts = [script(slug) for slug in islice(cycle(TITLES), GAMES)]
    tables, seconds, cpu = bench.play(scripts, turns)
    moves = sum(len(table.waits) for table in tables)
    return moves / seconds, 1000 * cpu / moves


def whole_game(bench: Bench, slug: str, turns: int = 10_000) -> list[float]:
    """Milliseconds from each reply to the next turn mail."""
    (table,), *_ = bench.play([script(slug)], turns)
    return [1000 * (answered - replied) for replied, answered in table.waits]


def throughput(turnpost: Installation, runs: int) -> None:
    print(f"{GAMES} games at once: moves a second, CPU ms a move, and share of the floor")
    for _ in range(runs):
        for pipeline in PIPELINES:
            with running(turnpost, pipeline) as bench:
                rate, cpu = burst(bench, 8 if pipeline == "pictures on" else 30)
            floor = rate if pipeline == "floor" else floor  # noqa: F821
            print(f"  {pipeline:<14}{rate:6.1f}{cpu:6.0f}{rate / floor:6.2f}  {harness.load()}")


def latency(turnpost: Installation) -> None:
    print("One whole game, in ms from reply to next turn mail:")
    print(f"{'moves':>36}{'median':>8}{'p95':>6}{'first fifth':>13}{'last fifth':>12}")
    for pipeline in PIPELINES:
        with running(turnpost, pipeline) as bench:
            for slug in ["bus"] if pipeline == "floor" else TITLES:
                waits = whole_game(bench, slug, 100 if pipeline == "floor" else 10_000)
                fifth, name = len(waits) // 5, "" if pipeline == "floor" else slug
                early, late = statistics.median(waits[:fifth]), statistics.median(waits[-fifth:])
                print(
                    f"  {pipeline:<14}{name:<14}{len(waits):>6}{statistics.median(waits):>8.0f}"
                    f"{harness.percentile(waits, 95):>6.0f}{early:>13.0f}{late:>12.0f}"
                    f"  {late / early:.2f} times  {harness.load()}"
                )


def main() -> None:
    parser = harness.options(__doc__)
    parser.add_argument("--only", choices=["throughput", "latency"])
    parser.add_argument("--runs", type=int, default=3, help="of the throughput")
    asked = parser.parse_args()
    harness.stop_within(1800)
    with Installation(large=asked.large) as turnpost:
        print(turnpost.name)
        if asked.only != "latency":
            throughput(turnpost, asked.runs)
        if asked.only != "throughput":
            latency(turnpost)


if __name__ == "__main__":
    main()
