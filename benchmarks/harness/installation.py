"""A new Turnpost on loopback. This process is set up as Django on the same database."""

import os
import resource
import shutil
import sys
import tempfile
import urllib.request
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import django
from django.core.management import call_command
from django.db import connection

from benchmarks.harness.post import Post
from benchmarks.harness.processes import Postgres, Program, Redis
from tests.support.post import free_port
from tests.support.waiting import eventually

ROOT = Path(__file__).resolve().parents[2]
_OUTSIDE = ("TURNPOST_", "DJANGO_", "OAUTH_", "DATABASE_URL", "REDIS_URL", "EMAIL_URL", "IMAP_URL")


class Installation:
    """Use it as a context manager, once in a process. It leaves nothing behind."""

    def __init__(self, *, large: bool) -> None:
        self.large = large
        self.name = "PostgreSQL and Redis" if large else "Embedded"
        self.smtp_port, self.http_port = free_port(), free_port()
        self.programs: dict[str, Program] = {}

    def __enter__(self) -> "Installation":
        with ExitStack() as stack:
            self.folder = Path(tempfile.mkdtemp(prefix="turnpost-benchmark-"))
            stack.callback(shutil.rmtree, self.folder, ignore_errors=True)
            self.folder.chmod(0o755)  # For PostgreSQL's user.
            self.post = stack.enter_context(Post())
            for name in [name for name in os.environ if name.startswith(_OUTSIDE)]:
                del os.environ[name]
            os.environ.update(
                DJANGO_SETTINGS_MODULE="config.settings",
                TURNPOST_DATA_DIR=str(self.folder / "data"),
                TURNPOST_HTTP=f"127.0.0.1:{self.http_port}",
                TURNPOST_SMTP=f"127.0.0.1:{self.smtp_port}",
                TURNPOST_DNS="off",
                EMAIL_URL=f"smtp://127.0.0.1:{self.post.port}",
            )
            if self.large:
                self.postgres, self.redis = Postgres(self.folder), Redis(self.folder)
                for server in (self.postgres, self.redis):
                    stack.callback(server.kill)
                    server.start()
                os.environ.update(DATABASE_URL=self.postgres.url, REDIS_URL=self.redis.url)
            import config  # noqa: F401  The Celery app.

            django.setup()
            call_command("migrate", verbosity=0)
            self._close = stack.pop_all().close
        return self

    def __exit__(self, *_: object) -> None:
        self._close()

    @contextmanager
    def serving(self, **env: str) -> Iterator[None]:
        """What `serve` runs. Workers and beat are started apart, so that each can be killed."""
        from config import service

        commands = {"service": ["manage.py", "serve", *["--no-celery"] * self.large]}
        for name, arguments in service.celery_commands().items() if self.large else ():
            commands[name] = ["-m", "celery", "--quiet", "--app", "config", *arguments]
        with ExitStack() as stack:
            for name, command in commands.items():
                log = self.folder / f"{name}.log"
                program = Program(log, [sys.executable, *command], os.environ | env, cwd=ROOT)
                self.programs[name] = program
                stack.callback(program.kill)
                program.start()
            try:
                eventually(self.is_up, 120)
                yield
            except BaseException:
                self.show_logs()
                raise

    def fill_disk(self) -> None:
        """PostgreSQL reports a full disk at each move. SQLite's files really cannot grow."""
        if self.large:
            _execute(
                "CREATE FUNCTION ballast() RETURNS trigger LANGUAGE plpgsql "
                "AS 'BEGIN RAISE disk_full; END'; CREATE TRIGGER ballast "
                "AFTER INSERT ON games_ledgerentry EXECUTE FUNCTION ballast()"
            )
        else:
            self._limit_files(1_000_000)

    def free_disk(self) -> None:
        if self.large:
            _execute("DROP FUNCTION ballast CASCADE")
        else:
            self._limit_files(resource.RLIM_INFINITY)

    def _limit_files(self, size: int) -> None:
        pid = self.programs["service"].pids()[0]
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    def is_up(self) -> bool:
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        page = f"http://127.0.0.1:{self.http_port}/static/icon.svg"  # Its server starts last.
        with suppress(OSError), direct.open(page, timeout=10):
            return True
        return False

    def show_logs(self) -> None:
        for name, program in self.programs.items():
            print(f"--- {name}\n{program.log.read_text()[-3000:]}", file=sys.stderr)


def _execute(statement: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute(statement)
