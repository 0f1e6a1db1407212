"""The parts of a running Turnpost. Each is a context manager that yields a liveness check."""

import gc
import logging
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from celery.beat import Service as BeatService
from celery.worker import state as worker_state
from django.conf import settings
from django.core.management import CommandError
from django.core.wsgi import get_wsgi_application
from waitress.server import create_server

from config.celery import app
from config.celery_internals import Pool, Scheduler
from moderator.inbox import imap
from moderator.inbox.listener import Listener
from moderator.transport.mailbox_account import MailboxAccount

IsAlive = Callable[[], bool]

PATIENCE = 20  # Seconds for running tasks to finish.

logger = logging.getLogger(__name__)


@contextmanager
def web_server() -> Iterator[IsAlive]:
    with _binding("TURNPOST_HTTP"):
        server = create_server(
            get_wsgi_application(),
            listen=str(settings.TURNPOST_HTTP),
            ident="Turnpost",
            max_request_body_size=settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
            # This avoids a redirect loop when the proxy sends no X-Forwarded-Proto.
            url_scheme="https" if settings.TURNPOST_HTTPS else "http",
            trusted_proxy=settings.TURNPOST_PROXY,
            trusted_proxy_headers={"x-forwarded-for", "x-forwarded-proto"},
        )
    gc.freeze()  # Start-up objects live for ever, and scanning them would stall requests.
    # The web server has nothing to save, so it simply ends with the process.
    yield _in_thread(server.run).is_alive


@contextmanager
def mail_listener(*, lmtp: bool = False) -> Iterator[IsAlive]:
    setting = "TURNPOST_LMTP" if lmtp else "TURNPOST_SMTP"
    listener = Listener(*getattr(settings, setting), lmtp=lmtp)
    with _binding(setting):
        listener.start()
    try:
        yield listener.loop.is_running
    finally:
        listener.stop()


@contextmanager
def mailbox_watcher(account: MailboxAccount) -> Iterator[IsAlive]:
    stop = threading.Event()
    watcher = _in_thread(lambda: imap.watch(account, stop))
    try:
        yield watcher.is_alive
    finally:
        stop.set()
        watcher.join(2)  # A watcher that is stuck on the network has nothing to save.


@contextmanager
def embedded_celery() -> Iterator[IsAlive]:
    """Runs a worker and beat in threads, because the memory broker reaches no other process."""
    worker = _in_thread(app.WorkController(pool_cls=Pool).start)
    beat = _in_thread(BeatService(app, scheduler_cls=Scheduler).start)
    try:
        yield lambda: worker.is_alive() and beat.is_alive()
    finally:
        worker_state.should_stop = 0  # type: ignore[assignment]  # The exit status.
        worker.join(PATIENCE)


def celery_commands() -> dict[str, list[str]]:
    """Returns the arguments for beat and one worker per queue, so no queue delays another."""
    workers = {
        f"worker for {queue}": ["worker", f"-Q{queue}", f"-c{size}", f"-n{queue}@%h"]
        for queue, size in settings.QUEUES.items()
    }
    return workers | {"beat": ["beat"]}


@contextmanager
def celery_process(*arguments: str) -> Iterator[IsAlive]:
    command = [sys.executable, "-m", "celery", "--quiet", "--app", "config", *arguments]
    child = subprocess.Popen(command, cwd=settings.BASE_DIR, stdin=subprocess.DEVNULL)
    try:
        yield lambda: child.poll() is None
    finally:
        child.terminate()
        try:
            child.wait(PATIENCE)
        except subprocess.TimeoutExpired:
            logger.warning("celery %s did not stop in time, and was killed", arguments[0])
            child.kill()


def _in_thread(work: Callable[[], object]) -> threading.Thread:
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return thread


@contextmanager
def _binding(setting: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        raise CommandError(
            f"Cannot listen on {getattr(settings, setting)} ({error}). "
            f"Stop whatever is using it, or set {setting} to another host:port."
        ) from None
