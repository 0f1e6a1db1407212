import subprocess
import sys

import pytest

from tests.support.records import ROOT


@pytest.mark.slow
def test_a_short_fault_run_breaks_no_promise():
    command = [sys.executable, "-m", "benchmarks.faults", "--short"]

    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)  # It stops by itself.

    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.endswith("every promise was kept.\n")
