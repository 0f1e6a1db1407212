"""Boards as PNG, since the common mail apps show no SVG.

Painting runs in child processes, because resvg would block this process's other threads while it
worked, and kill them all if it crashed.
"""

import subprocess
import sys
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from multiprocessing import Pipe
from pathlib import Path

PAINTERS = 1  # Each keeps its own pieces of pictures, so more would paint them again.
PATIENCE = 20  # Seconds, for one picture.

_PROGRAM = [sys.executable, "-P", str(Path(__file__).with_name("painter.py"))]


class PainterFailed(Exception):
    pass


class _Painter(threading.local):
    """Holds one painter process for each thread, started when it is first needed."""

    _process: "subprocess.Popen[bytes] | None" = None

    def paint(self, svg: str) -> bytes:
        if self._process is None:
            self._line, theirs = Pipe()
            with theirs:
                self._process = subprocess.Popen(_PROGRAM, stdin=theirs.fileno())
        try:
            self._line.send_bytes(svg.encode())
            if not self._line.poll(PATIENCE):
                raise TimeoutError
            return self._line.recv_bytes()
        except (EOFError, OSError) as error:
            self._process.kill()
            self._process.wait()
            self._line.close()
            self._process = None
            raise PainterFailed(repr(error)) from None


_painter = _Painter()
_threads = ThreadPoolExecutor(PAINTERS, "painter")


def png(svg: str) -> bytes:
    return pngs([svg])[0]


def pngs(svgs: Sequence[str]) -> list[bytes]:
    """Raises `PainterFailed`."""
    return list(_threads.map(_rendered, svgs))


@lru_cache(maxsize=32)
def _rendered(svg: str) -> bytes:
    try:
        return _painter.paint(svg)
    except PainterFailed:
        return _painter.paint(svg)  # Retry once, as this picture may not have been the cause.
