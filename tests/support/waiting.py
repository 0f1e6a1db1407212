"""Waiting for other threads and processes."""

import time

# Seconds. This only ends a hang. It is no measure of speed: on a busy machine, the workers of one
# service take a minute to start.
PATIENCE = 300


def eventually(find, seconds=PATIENCE, pause=0.02):
    deadline = time.monotonic() + seconds
    while not (found := find()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(pause)
    return found
