"""Turnpost as its users run it. With DATABASE_URL and REDIS_URL set, that is the large set-up."""

import os
import re
import signal
import smtplib
import subprocess
import sys
import urllib.request
import uuid
from contextlib import suppress
from urllib.parse import urlsplit

import psycopg

from tests.support.post import address, free_port
from tests.support.records import ROOT
from tests.support.waiting import PATIENCE, eventually


class Service:
    def __init__(self, folder):
        self.folder = folder
        self.command = [sys.executable, str(ROOT / "manage.py")]
        self.smtp_port, http_port = free_port(), free_port()
        self.url = f"http://127.0.0.1:{http_port}"
        self.env = os.environ | {
            "TURNPOST_DATA_DIR": str(folder / "data"),
            "TURNPOST_HTTP": f"127.0.0.1:{http_port}",
            "TURNPOST_SMTP": f"127.0.0.1:{self.smtp_port}",
        }
        del self.env["DJANGO_SETTINGS_MODULE"]
        if redis := self.env.get("REDIS_URL"):  # Parallel tests must not take each other's tasks.
            worker = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
            self.env["REDIS_URL"] = urlsplit(redis)._replace(path=str(15 - worker % 15)).geturl()
        self.process = None
        self._server = self.env.pop("DATABASE_URL", "")
        self._database = f"turnpost_test_{uuid.uuid4().hex}"

    def __enter__(self):
        if self._server.startswith("postgres"):
            self._administer(f"CREATE DATABASE {self._database}")
            self.env["DATABASE_URL"] = urlsplit(self._server)._replace(path=self._database).geturl()
        return self

    def __exit__(self, *_):
        self.kill()
        print(self.output)
        if "DATABASE_URL" in self.env:
            self._administer(f"DROP DATABASE {self._database} WITH (FORCE)")

    def _administer(self, statement):
        with psycopg.connect(self._server, autocommit=True) as connection:
            connection.execute(statement)

    def mail_through(self, post):
        self.env["EMAIL_URL"] = f"smtp://127.0.0.1:{post.port}"
        return self

    def in_public(self):
        """Lets `get` see the games, without signing in."""
        self.env["TURNPOST_PUBLIC_GAMES"] = "on"
        return self

    def start(self, *arguments):
        with (self.folder / "output").open("w") as output:
            self.process = subprocess.Popen(
                [*self.command, "serve", *arguments],
                env=self.env,
                cwd=self.folder,
                stdout=output,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        eventually(lambda: "Turnpost is running" in self.output or self.process.poll())
        assert self.get("/healthz") == "ok\n"

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        return self.process.wait(PATIENCE)

    def kill(self):
        if self.process and self.process.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()

    @property
    def output(self):
        return (self.folder / "output").read_text() if self.process else ""

    @property
    def sign_in_link(self):
        return re.search(r"http://\S+/sign-in/\S+", self.output)[0]

    def get(self, path):
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(self.url + path, timeout=PATIENCE) as response:
            return response.read().decode()

    def run(self, *arguments, typed=""):
        command = [*self.command, *map(str, arguments)]
        return subprocess.run(
            command,
            env=self.env,
            cwd=self.folder,
            input=typed,
            capture_output=True,
            text=True,
            timeout=PATIENCE,
        )

    def import_game(self, text, *names, bots=()):
        (self.folder / "game.txt").write_text(text)
        emails = [f"--email={name}={address(name)}" for name in names]
        done = self.run("import_game", "game.txt", *emails, *(f"--bot={bot}" for bot in bots))
        assert done.returncode == 0, done.stderr
        return done.stdout.split()[-1]

    def send(self, message):
        with smtplib.SMTP("127.0.0.1", self.smtp_port, "example.org", timeout=PATIENCE) as smtp:
            smtp.send_message(message)
