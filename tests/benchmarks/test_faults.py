import os
import subprocess
import sys

import pytest

from tests.support.records import ROOT


@pytest.mark.slow
def test_a_short_fault_run_breaks_no_promise():
    """It has servers of its own. Here the settings say only which set-up to try."""
    is_large = os.environ.get("DATABASE_URL") and os.environ.get("REDIS_URL")
    command = [sys.executable, "-m", "benchmarks.faults", "--short", *["--large"] * bool(is_large)]

    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)  # It stops by itself.

    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.endswith("every promise was kept.\n")
