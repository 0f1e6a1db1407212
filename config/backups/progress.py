"""Showing how far a long job has come."""

import time
from collections.abc import Iterable, Iterator
from typing import TextIO, TypeVar

Item = TypeVar("Item")


class Progress:
    """Rewrites one line on a terminal, or prints a line every few seconds to a log."""

    def __init__(self, stream: TextIO | None, label: str, total: int) -> None:
        self._stream, self._label, self._total = stream, label, total
        self._is_live = bool(stream and stream.isatty())
        self._done, self._next_at = 0, 0.0

    def over(self, items: Iterable[Item]) -> Iterator[Item]:
        for item in items:
            if (now := time.monotonic()) >= self._next_at:
                self._next_at = now + (0.2 if self._is_live else 5)
                self._show()
            yield item
            self._done += 1
            if self._done == self._total:
                self._show()

    def _show(self) -> None:
        if self._stream:
            share = 100 * self._done // max(self._total, 1)
            end = "\r" if self._is_live and self._done != self._total else "\n"
            line = f"{self._label}: {self._done:,} of {self._total:,} ({share}%)"
            print(line, end=end, file=self._stream, flush=True)
