"""What it takes to back a club up, to restore it, and to check it as an upgrade does."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path

from django.db import connection

from benchmarks import harness
from benchmarks.harness.installation import ROOT, Installation


def run(*command: object, **env: str) -> None:
    began = time.monotonic()
    child = subprocess.Popen(
        [sys.executable, "manage.py", *map(str, command)],
        cwd=ROOT,
        env=os.environ | env,
        stdout=subprocess.DEVNULL,
    )
    peak = 0  # Not by `getrusage`, which would count this process as it was when it forked.
    while child.poll() is None:
        if found := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{child.pid}/status").read_text()):
            peak = int(found[1])
        time.sleep(0.1)
    assert child.returncode == 0, f"{command[0]} failed"
    seconds = time.monotonic() - began
    print(f"{command[0]}: {seconds:.0f} s, at most {peak / 1000:.0f} MB ({harness.load()})")


def empty_club(turnpost: Installation) -> dict[str, str]:
    """The settings of one, on the same kind of database."""
    env = {"TURNPOST_DATA_DIR": str(turnpost.folder / "restored")}
    if turnpost.large:
        with connection.cursor() as cursor:
            cursor.execute("CREATE DATABASE restored")
        env["DATABASE_URL"] = f"{turnpost.postgres.url.rpartition('/')[0]}/restored"
    return env


def main() -> None:
    parser = harness.options(__doc__)
    parser.add_argument("--games", type=int, default=1000)
    asked = parser.parse_args()
    harness.stop_within(300 + asked.games)
    with Installation(large=asked.large) as turnpost:
        from benchmarks.harness import history

        history.grow_in_earnest(asked.games)
        print(f"{turnpost.name}: {history.census()}")
        file = turnpost.folder / "club.zip"
        run("backup", file)
        print(f"The file has {file.stat().st_size / 1e6:.0f} MB.")
        run("restore", file, **empty_club(turnpost))
        run("verify_ledger")


if __name__ == "__main__":
    main()
