"""What the benchmarks share: a Turnpost of their own, and players who answer its mail."""

import argparse
import os
import signal
import statistics
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import django
from django.core.management import call_command


def options(manual: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=manual, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--large", action="store_true", help="on PostgreSQL and Redis of its own")
    return parser


def stop_within(seconds: int) -> None:
    """By an exception, so that whatever was started is cleaned up. So too on SIGTERM."""
    signal.signal(signal.SIGALRM, lambda *_: sys.exit(f"Stopped after {seconds} s."))
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("Stopped."))
    signal.alarm(seconds)


@contextmanager
def scratch_club() -> Iterator[None]:
    """Django, on an empty database that is thrown away. Nothing is served, and no mail can go."""
    with tempfile.TemporaryDirectory() as folder:
        for name in ("DATABASE_URL", "REDIS_URL", "EMAIL_URL"):
            os.environ.pop(name, None)
        os.environ["TURNPOST_DATA_DIR"] = folder
        import config  # noqa: F401  It names the settings.

        django.setup()
        call_command("migrate", verbosity=0)
        yield


def load() -> str:
    return f"load {os.getloadavg()[0]:.1f}"


def percentile(values: Sequence[float], rank: int) -> float:
    return statistics.quantiles(values, n=100, method="inclusive")[rank - 1]
