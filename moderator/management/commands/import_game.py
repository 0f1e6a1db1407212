from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser
from django.db import transaction

from games.management.base import DatabaseCommand, record_from
from games.models import Source
from games.rules.grammar import tidy
from games.rules.record import Record
from games.rules.wording import listed
from moderator import members
from moderator.lobby.proposals import game_name
from moderator.models import OutgoingMail
from moderator.outbox import sending
from moderator.play import referee
from moderator.reader import clock_terms


class Command(DatabaseCommand):
    help = "Start a game from a record, mail its players, and print its id last."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("record", type=Path, help="A header alone starts a new game.")
        parser.add_argument(
            "--email",
            action="extend",
            nargs="+",
            default=[],
            metavar="NAME=ADDRESS",
            help="A player's address, which is trusted. A new address makes a new member.",
        )
        parser.add_argument(
            "--bot", action="append", default=[], metavar="NAME", help="A seat for the bot."
        )
        parser.add_argument(
            "--clock", default="", help='Such as "2 days", or "bank 7 days + 12 hours, then bot".'
        )
        parser.add_argument("--name", default="", help="What the game's mails call it.")

    def handle(
        self, *_: Any, record: Path, email: list[str], bot: list[str], name: str, **options: Any
    ) -> None:
        name, clock = game_name(name), clock_terms.read(options["clock"])
        with record_from(record) as played, transaction.atomic():
            seats = zip(played.players, _addresses(played, email, bot), strict=True)
            players = [members.trusted(who, address) if address else None for who, address in seats]
            people = [player for player in players if player]
            if len(set(people)) < len(people):
                raise CommandError("Two seats belong to one member. Give each their own address.")
            game = referee.start_game(
                played, players, source=Source.IMPORT, name=name, practice=bool(bot), clock=clock
            )
        sending.send_now(game.pk)
        sending.send_due(None)
        for mail in game.mails.exclude(error=""):
            later = " It will be tried again." if mail.status == OutgoingMail.Status.WAITING else ""
            self.stderr.write(f"The mail to {mail.holder} was not sent: {mail.error}.{later}")
        self.stdout.write(str(game.pk))


def _addresses(record: Record, emails: list[str], bots: list[str]) -> list[str]:
    """Each seat's address, or "" for a bot."""
    seats = {name.casefold(): name for name in record.players}
    given: dict[str, str] = {}
    pairs = [_pair(each, record) for each in emails] + [(name, "") for name in bots]
    for name, address in pairs:
        key = tidy(name).casefold()
        if key not in seats:
            raise CommandError(f'"{name}" is not in the record. It has {listed(record.players)}.')
        if given.setdefault(key, address) != address:
            raise CommandError(f"{seats[key]} is named twice. Keep one --email or --bot.")
    if missing := [name for key, name in seats.items() if key not in given]:
        raise CommandError(
            f'No address for {listed(missing)}. Add --email "{missing[0]}=ADDRESS", and so on.'
        )
    return [given[key] for key in seats]


def _pair(option: str, record: Record) -> tuple[str, str]:
    """Splits NAME=ADDRESS by the record's names, because either half may contain "="."""
    known = [name for name in record.players if option.casefold().startswith(f"{name.casefold()}=")]
    name = max(known, key=len, default=option.partition("=")[0])
    address = option[len(name) + 1 :].strip().strip("<>").lower()
    if problem := members.address_problem(address):
        raise CommandError(f'"{option}" should look like Ann=ann@example.org. {problem}')
    return name, address
