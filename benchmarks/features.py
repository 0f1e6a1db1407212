"""Each feature through each door, at a usual size and at ten times that: CPU and peak memory.

Each measure has a new process, which first does the same at the usual size to warm up. Games are
played by chance from `--seed`, so a new seed gives inputs that nothing was tuned to.
"""

import argparse
import gc
import io
import multiprocessing
import re
import time
from contextlib import redirect_stderr
from pathlib import Path

from benchmarks import harness


def megabytes(name: str) -> float:
    return int(re.search(rf"{name}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1000


def measure(name: str, times: int, seed: int) -> tuple[float, float]:
    """Milliseconds of CPU, and the megabytes by which the resident size rose at its peak."""
    with harness.scratch_club(), redirect_stderr(io.StringIO()):
        from benchmarks.harness import doors

        prepare, usual = doors.FEATURES[name]
        doors.chance.seed(seed)
        prepare(max(usual // 10, 1))()
        act = prepare(usual * times)
        gc.collect()
        doors.release_memory()
        Path("/proc/self/clear_refs").write_text("5")  # This resets the peak.
        before, began = megabytes("VmRSS"), time.process_time()
        act()
        return 1000 * (time.process_time() - began), megabytes("VmHWM") - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("words", nargs="*", help="only the features that have one of these")
    asked = parser.parse_args()
    harness.stop_within(1800)
    with harness.scratch_club():
        from benchmarks.harness.doors import FEATURES
    print("| Feature and door | Usual size | CPU ms | At ten times | Peak MB | At ten times |")
    print("| --- " * 6 + "|")
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for name, (_, usual) in FEATURES.items():
            if not asked.words or any(word in name for word in asked.words):
                cpu, peak = zip(
                    *(pool.apply(measure, (name, n, asked.seed)) for n in (1, 10)), strict=True
                )
                figures = (f"{each:,.0f}" for each in (usual, *cpu, *peak))
                print(f"| {name} | {' | '.join(figures)} |", flush=True)


if __name__ == "__main__":
    main()
