"""A broker and a pool for the Celery worker that runs inside `serve`, when there is no Redis."""

import ctypes
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from queue import Empty
from typing import Any

from celery.concurrency.base import BasePool, apply_target
from celery.exceptions import SoftTimeLimitExceeded
from django.conf import settings
from kombu.transport import memory

_published = threading.Event()


class _Channel(memory.Channel):
    def _put(self, queue: str, message: object, **options: Any) -> None:
        super()._put(queue, message, **options)
        _published.set()


class Transport(memory.Transport):
    """kombu's broker in memory, but woken by a message. Polling costs both time and idle CPU."""

    Channel = _Channel

    def drain_events(self, connection: object, timeout: float | None = None, **_: Any) -> None:
        end = time.monotonic() + (timeout or 0)
        while True:
            _published.clear()
            with suppress(Empty):
                self.cycle.get(self._deliver)  # type: ignore[union-attr]
                return
            if not _published.wait(None if timeout is None else end - time.monotonic()):
                raise TimeoutError


class Pool(BasePool):
    """Threads of its own for each queue, so that a busy queue keeps no other waiting."""

    body_can_be_buffer = True
    signal_safe = False

    def on_start(self) -> None:
        self._threads = {
            queue: ThreadPoolExecutor(size, queue) for queue, size in settings.QUEUES.items()
        }

    def on_stop(self) -> None:
        for wait in (False, True):  # No queue starts new work while another's is awaited.
            for threads in self._threads.values():
                threads.shutdown(wait, cancel_futures=True)

    def on_apply(self, target: Callable[..., Any], args: Any, kwargs: Any, **options: Any) -> Any:
        def run() -> None:
            apply_target(target, args, kwargs, options["callback"], options["accept_callback"])

        queue = args[2]["delivery_info"]["routing_key"]  # The third is the task's request.
        return self._threads[queue].submit(_within, options["soft_timeout"], run)


def _within(seconds: float | None, work: Callable[[], None]) -> None:
    """A task's time limit, which Celery enforces only on processes."""
    if seconds is None:
        return work()
    this_thread = ctypes.c_ulong(threading.get_ident())
    alarm = threading.Timer(
        seconds,
        ctypes.pythonapi.PyThreadState_SetAsyncExc,
        [this_thread, ctypes.py_object(SoftTimeLimitExceeded)],
    )
    alarm.start()
    try:
        return work()
    finally:
        alarm.cancel()
