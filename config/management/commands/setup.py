import os
import subprocess
import sys
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.core.management import CommandError

from config import environment as env
from config.setup_questions import Misfit, about_mail, ask, choose
from games.management.base import DatabaseCommand
from moderator import members
from moderator.reader import time_zones
from moderator.transport import addresses

_JOINING = {
    "on": "Anyone",
    "off": "Only those invited",
    "ask": "Those invited, and whoever else a moderator lets in",
}
_WATCHING = {"on": "Anyone", "off": "Only members"}


class Command(DatabaseCommand):
    help = "Ask about the club and its mail, save the answers, and check that mail works."

    def handle(self, *_: Any, **options: Any) -> None:
        self.stdout.write(
            "Press Enter to keep what is in brackets. Ctrl+C stops, and saves nothing."
        )
        values = _about_the_club()
        moderator = members.first_moderator()
        is_known = moderator.email != addresses.PLACEHOLDER
        name = ask(
            "Your name", moderator.name if is_known else "", _validator(members.name_problem)
        )
        address = ask(
            "Your own mail address, for players' questions",
            moderator.email if is_known else "",
            _validator(lambda text: _address_problem(text, values["TURNPOST_ADDRESS"])),
        )
        values |= about_mail(values["TURNPOST_ADDRESS"], values["TURNPOST_URL"])

        members.introduce(moderator, name, address)
        self.stdout.write(f"\nSaved in {env.save(settings.TURNPOST_DATA_DIR, values)}.")
        for setting, value in values.items():
            if os.environ.get(setting, "").strip() not in ("", value):
                self.stdout.write(f"The environment also sets {setting}, and wins. Unset it there.")
        self.stdout.write("\nStart Turnpost, or restart it. Then this link signs you in, once:\n\n")
        self._run("sign_in_link")
        self.stdout.write("\nThe sign_in_link command prints a new one at any time.\n\n")
        if self._run("check_mail", "--mend"):
            raise CommandError("Your answers are saved. Fix the above, and then run check_mail.")

    def _run(self, *arguments: str) -> int:
        """Runs a command in a new process, so that it reads the new settings."""
        self.stdout.flush()
        command = [sys.executable, "-c", "from config.cli import main; main()", *arguments]
        folder = {"TURNPOST_DATA_DIR": str(settings.TURNPOST_DATA_DIR)}
        return subprocess.run(command, cwd=settings.BASE_DIR, env=os.environ | folder).returncode


def _about_the_club() -> dict[str, str]:
    club = ask("The club's name", env.text("TURNPOST_CLUB"), env.club_name, "Give a short name.")
    zone = ask(
        "Its time zone, or the nearest large city",
        env.text("TURNPOST_TIME_ZONE"),
        _validator(lambda text: None if time_zones.find(text) else time_zones.advice(text)),
    )
    site = ask(
        'Its web address for Turnpost ("none" if there is no public site)',
        env.text("TURNPOST_URL") or "none",
        _site,
        "Write it like https://games.club.example, with nothing after the name.",
        optional=True,
    )
    address = ask(
        "The address that players write to (best a mailbox that is used for nothing else)",
        env.text("TURNPOST_ADDRESS"),
        env.mail_address,
        "Write it like turns@club.example, with no + and at most 39 characters before the @.",
    )
    watching = "on" if settings.TURNPOST_PUBLIC_GAMES else "off"
    return {
        "TURNPOST_CLUB": club,
        "TURNPOST_TIME_ZONE": time_zones.find(zone) or "",
        "TURNPOST_URL": site and _site(site),
        "TURNPOST_ADDRESS": address.lower(),
        "TURNPOST_JOINING": _one_of("Who may join?", _JOINING, settings.TURNPOST_JOINING),
        "TURNPOST_PUBLIC_GAMES": site
        and _one_of("Who may see games, leagues and members' names?", _WATCHING, watching),
    }


def _one_of(question: str, options: dict[str, str], was: str) -> str:
    return list(options)[choose(question, list(options.values()), list(options).index(was))]


def _site(text: str) -> str:
    return env.site_url(text if "://" in text else f"https://{text}")


def _address_problem(address: str, clubs: str) -> str | None:
    if address.lower() == clubs:
        return "That is the club's address. Give one that you read yourself."
    return members.address_problem(address.lower())


def _validator(find_problem: Callable[[str], str | None]) -> Callable[[str], None]:
    def check(text: str) -> None:
        if problem := find_problem(text):
            raise Misfit(problem)

    return check
