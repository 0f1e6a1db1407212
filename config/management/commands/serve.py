import signal
import sys
import threading
from contextlib import ExitStack
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser
from django.utils import timezone

from config import logs, service
from config.backups import nightly, upgrade
from config.management.base import usable_database
from games.models import Game, Player
from games.rules.wording import listed
from moderator import members
from moderator.jobs import health
from moderator.management import demo
from moderator.outbox import outages


class Command(BaseCommand):
    help = "Upgrade, then serve web, mail, a Celery worker and beat until SIGINT or SIGTERM."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--no-celery",
            action="store_true",
            help="Start no worker or beat, because you run your own. Needs REDIS_URL.",
        )
        parser.add_argument(
            "--no-link",
            action="store_true",
            help="Print no sign-in link, because the output goes to a log.",
        )
        parser.add_argument(
            "--demo",
            action="store_true",
            help="First fill an empty installation with members, games and a league.",
        )

    def handle(self, *_: Any, no_celery: bool, **options: Any) -> None:
        if no_celery and settings.TURNPOST_EMBEDDED:
            raise CommandError("--no-celery needs REDIS_URL, by which other workers are reached.")
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: sys.exit())  # A long upgrade is rolled back.
        with usable_database():
            upgrade.run(sys.stderr)
            if options["demo"]:
                self._fill()
            outages.try_now()  # A restart often follows a mended setting.
            welcome = self._welcome(with_link=not options["no_link"])
        stop = threading.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: stop.set())
        logs.take_uncaught_errors()
        health.started_at = timezone.now()

        parts = {"The SMTP listener": service.mail_listener()}
        if settings.TURNPOST_LMTP:
            parts["The LMTP listener"] = service.mail_listener(lmtp=True)
        if settings.TURNPOST_IMAP:
            parts["The mailbox watcher"] = service.mailbox_watcher(settings.TURNPOST_IMAP)
        if settings.TURNPOST_EMBEDDED:
            parts["Celery"] = service.embedded_celery()
        elif not no_celery:
            for name, arguments in service.celery_commands().items():
                parts[f"Celery's {name}"] = service.celery_process(*arguments)
        parts["The nightly backup"] = nightly.watchman()
        # The web server starts last, so an answer from /healthz means that mail is being taken in.
        # Celery's own processes need some seconds more, and their work waits for them.
        parts["The web server"] = service.web_server()

        with ExitStack() as running:
            checks = {name: running.enter_context(part) for name, part in parts.items()}
            self.stdout.write(welcome)
            self.stdout.flush()
            while not stop.wait(1):
                for name, is_alive in checks.items():
                    if not is_alive() and not stop.is_set():
                        raise CommandError(f"{name} stopped. The log above should say why.")

    def _fill(self) -> None:
        if not settings.TURNPOST_BUILT_IN_MAILBOX:
            raise CommandError(
                "--demo is not for a club with real mail. Set TURNPOST_DATA_DIR to a new folder, "
                "and leave EMAIL_URL unset."
            )
        if Game.objects.exists() or Player.objects.count() > 1:
            self.stderr.write("This club has members or games already, so --demo adds nothing.")
            return
        self.stderr.write("The bots are playing the demo club's games. One moment.")
        demo.fill()

    def _welcome(self, *, with_link: bool) -> str:
        moderator = members.first_moderator()
        if with_link and moderator.last_login is None:
            link = members.sign_in_link(moderator)
            sign_in = f"Sign in with this link, which works once:\n\n  {link}"
        else:
            sign_in = "For a new sign-in link, run the sign_in_link command."
        outgoing = f"through {settings.EMAIL_HOST}:{settings.EMAIL_PORT}"
        if settings.TURNPOST_BUILT_IN_MAILBOX:
            outgoing = "to the built-in mailbox (run the setup command for real mail)"
        ways_in = [f"SMTP on {settings.TURNPOST_SMTP}"]
        ways_in += [f"LMTP on {settings.TURNPOST_LMTP}"] if settings.TURNPOST_LMTP else []
        ways_in += [f"IMAP from {settings.TURNPOST_IMAP.host}"] if settings.TURNPOST_IMAP else []
        ways_in += ["webhook"] if settings.TURNPOST_WEBHOOK_SECRET else []
        return (
            "Turnpost is running. Press Ctrl+C to stop it.\n\n"
            f"  Web       {settings.TURNPOST_URL}\n"
            f"  Mail in   {settings.TURNPOST_ADDRESS}, by {listed(ways_in)}\n"
            f"  Mail out  {outgoing}\n"
            f"  Data      {settings.TURNPOST_DATA_DIR}\n\n"
            f"{sign_in}\n\n"
        )
