"""Two transactions, with the first held at a chosen lock until the second has gone all it can."""

import re
from concurrent.futures import ThreadPoolExecutor
from threading import Event

from django.db import connection

from tests.support.waiting import PATIENCE, eventually

_TAKES_A_LOCK = re.compile(r"^(UPDATE|DELETE|BEGIN)\b|FOR (NO KEY )?UPDATE")


def interleave(first, second, *, after):
    """Hold `first` once it has taken so many locks. False if it took fewer. Errors are raised."""
    is_held, goes_on, has_begun, taken, backend = Event(), Event(), Event(), [], []

    def hold(execute, sql, *rest):
        result = execute(sql, *rest)
        if _TAKES_A_LOCK.search(sql) and connection.in_atomic_block:
            taken.append(sql)
            if len(taken) == after:
                is_held.set()
                assert goes_on.wait(PATIENCE)
        return result

    def watch(execute, sql, *rest):
        if connection.vendor == "postgresql":
            backend[:] = [connection.connection.info.backend_pid]
        elif _TAKES_A_LOCK.search(sql):  # SQLite has only one, and `first` holds it.
            has_begun.set()
        return execute(sql, *rest)

    def is_blocked():
        if not backend:
            return has_begun.is_set()
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_blocking_pids(%s)", backend)
            return bool(cursor.fetchone()[0])

    with ThreadPoolExecutor(2) as pool:
        one = pool.submit(_run, first, hold)
        eventually(lambda: is_held.is_set() or one.done(), pause=0.002)
        other = pool.submit(_run, second, watch)
        eventually(lambda: other.done() or is_blocked(), pause=0.002)
        goes_on.set()
        one.result(), other.result()
    return is_held.is_set()


def _run(job, wrapper):
    try:
        with connection.execute_wrapper(wrapper):
            job()
    finally:
        connection.close()
