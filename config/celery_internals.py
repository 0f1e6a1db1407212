"""All that depends on the internals of Celery and kombu, which is why both are pinned.

Each part is here because no public setting or hook does its job:

- `Transport`: the memory broker can only poll, which costs both latency and idle CPU.
- `Pool`: the thread pool shares its threads between queues, and ignores time limits. A task in an
  endless loop would hold SQLite's write lock for ever, and only the C API can stop a thread.
- `Consumer`: the wait between attempts to reach Redis grows to 30 s, and no setting changes it.
- `Scheduler`: beat runs nothing after the machine's clock is put back, until it has caught up.
- `never_put_tasks_back`: a worker that has lost Redis crashes as it tries to return its tasks.
"""

import ctypes
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from queue import Empty
from typing import Any

from celery import beat
from celery.concurrency.base import BasePool, apply_target
from celery.exceptions import SoftTimeLimitExceeded
from celery.worker import consumer
from django.conf import settings
from kombu.transport import memory

RETRY = 2  # Seconds between attempts to reach Redis.

_published = threading.Event()


class _Channel(memory.Channel):
    def _put(self, queue: str, message: object, **options: Any) -> None:
        super()._put(queue, message, **options)
        _published.set()


class Transport(memory.Transport):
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


class Consumer(consumer.Consumer):
    def ensure_connected(self, conn: Any) -> Any:
        conn.ensure_connection = partial(
            conn.ensure_connection, interval_start=RETRY, interval_step=0
        )
        return super().ensure_connected(conn)


class Scheduler(beat.Scheduler):
    def tick(self, *args: Any, **kwargs: Any) -> float:
        now = self.app.now()
        if ahead := [each for each in self.schedule.values() if (each.last_run_at or now) > now]:
            for entry in ahead:
                entry.last_run_at = now
            self.populate_heap()
        return super().tick(*args, **kwargs)


def never_put_tasks_back(**_: object) -> None:
    from kombu.transport import redis

    redis.Channel.do_restore = False
