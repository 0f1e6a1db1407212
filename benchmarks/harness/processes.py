"""Programs that can be killed and started again, PostgreSQL and Redis among them."""

import os
import shutil
import signal
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import psycopg
import redis

from tests.support.post import free_port
from tests.support.waiting import eventually


class Program:
    def __init__(
        self,
        log: Path,
        command: Sequence[object],
        env: Mapping[str, str] | None = None,
        **options: Any,
    ) -> None:
        self.log, self._command = log, [str(word) for word in command]
        self._options = {"env": env, **options}
        self._process: subprocess.Popen[bytes] | None = None

    @property
    def is_running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def start(self) -> None:
        with self.log.open("a") as log:
            self._process = subprocess.Popen(
                self._command,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                process_group=0,
                **self._options,
            )

    def kill(self) -> None:
        """With SIGKILL, and its children too."""
        if self._process:
            with suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
            self._process = None

    def pids(self) -> list[int]:
        """Its own first, and then its descendants'."""
        found = [self._process.pid] if self._process else []
        for pid in found:
            for children in Path(f"/proc/{pid}/task").glob("*/children"):
                with suppress(OSError):
                    found += map(int, children.read_text().split())
        return found

    def megabytes(self) -> float:
        """Resident, with no allowance for pages that its processes share."""
        pages = sum(int(Path(f"/proc/{pid}/statm").read_text().split()[1]) for pid in self.pids())
        return pages * os.sysconf("SC_PAGE_SIZE") / 1e6

    def cpu_seconds(self) -> float:
        stats = [Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2] for pid in self.pids()]
        ticks = sum(int(each) for stat in stats for each in stat.split()[11:13])
        return ticks / os.sysconf("SC_CLK_TCK")


class Postgres(Program):
    """With its default settings, by which every commit is durable."""

    def __init__(self, folder: Path) -> None:
        data, port = folder / "postgres", free_port()
        self.url = f"postgres://turnpost@127.0.0.1:{port}/postgres"
        on_path = shutil.which("initdb")
        debians = max(Path("/usr/lib/postgresql").glob("*/bin"), default=Path())
        programs = Path(on_path).resolve().parent if on_path else debians
        data.mkdir()
        options: dict[str, Any] = {"cwd": data}
        if os.geteuid() == 0:  # PostgreSQL will not run as root.
            options["user"] = "postgres"
            shutil.chown(data, "postgres")
        create = ["-D", data, "-U", "turnpost", "-A", "trust", "-E", "UTF8", "--no-locale", "-N"]
        subprocess.run([programs / "initdb", *create], check=True, capture_output=True, **options)
        command = [programs / "postgres", "-D", data, "-h", "127.0.0.1", "-p", port, "-k", data]
        super().__init__(folder / "postgres.log", command, **options)

    def start(self) -> None:
        super().start()
        eventually(self._answers, 120)

    def kill(self) -> None:
        """An immediate shutdown, which needs crash recovery but leaves no shared memory behind."""
        if self._process:
            self._process.send_signal(signal.SIGQUIT)
            self._process.wait(60)
        super().kill()

    def _answers(self) -> bool:
        with suppress(psycopg.OperationalError), psycopg.connect(self.url):
            return True
        return False


class Redis(Program):
    """It keeps its queues through a restart, unless it is emptied."""

    def __init__(self, folder: Path) -> None:
        port = free_port()
        self.url = f"redis://127.0.0.1:{port}/0"
        where = ["--bind", "127.0.0.1", "--port", port, "--dir", folder]
        super().__init__(folder / "redis.log", ["redis-server", *where, "--appendonly", "yes"])

    def start(self) -> None:
        super().start()
        eventually(self._answers, 60)

    def empty(self) -> None:
        with redis.Redis.from_url(self.url) as client:
            client.flushall()

    def _answers(self) -> bool:
        with suppress(redis.RedisError), redis.Redis.from_url(self.url) as client:
            return bool(client.ping())
        return False
