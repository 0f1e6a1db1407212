from typing import Any

from django.core.management import CommandError, CommandParser

from games import ledger
from games.management.base import DatabaseCommand
from games.models import Game


class Command(DatabaseCommand):
    help = "Print a game's record as it stands. It includes the order of any deck."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("game_id", type=int, metavar="ID")

    def handle(self, *_: Any, game_id: int, **options: Any) -> None:
        game = Game.objects.filter(pk=game_id).first()
        if game is None:
            raise CommandError(f"There is no game {game_id}. Its mails have the id in the subject.")
        try:
            self.stdout.write(str(ledger.record(game)))
        except ledger.BrokenLedger as fault:
            raise CommandError(f"Game {game_id} is damaged ({fault}). Restore a backup.") from None
