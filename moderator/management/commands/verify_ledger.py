from typing import Any

from django.core.management import CommandError, CommandParser

from games import audit
from games.ledger import BrokenLedger
from games.management.base import DatabaseCommand
from games.models import Game
from games.models.game import stranded_games
from games.rules.wording import count
from moderator.models import OutgoingMail


class Command(DatabaseCommand):
    help = "Check every hash chain, and replay every game against its stored position."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--rebuild",
            action="store_true",
            help="First store each game's position afresh from its ledger, if that is sound.",
        )

    def handle(self, *_: Any, rebuild: bool, **options: Any) -> None:
        ids = list(Game.objects.order_by("pk").values_list("pk", flat=True))
        stranded = set(stranded_games().values_list("pk", flat=True))
        for trouble in audit.title_troubles():
            self.stderr.write(trouble)
        faults = []
        for game_id in ids:
            try:
                if game_id in stranded:
                    audit.verify_chain(game_id)
                elif rebuild:
                    self._rebuild(game_id)
                else:
                    audit.verify(game_id)
            except BrokenLedger as fault:
                self.stderr.write(f"game {game_id}{',' if fault.entry else ':'} {fault}")
                faults.append(fault)
        if faults:
            is_mendable = all(isinstance(fault, audit.BrokenCache) for fault in faults)
            remedy = "Run verify_ledger --rebuild." if is_mendable else "Restore a backup."
            raise CommandError(f"{len(faults)} of {count(len(ids), 'game')} failed. {remedy}")
        self.stdout.write(f"{count(len(ids) - len(stranded), 'game')} verified.")
        if stranded:
            unplayed = count(len(stranded), "game")
            self.stdout.write(f"Of {unplayed} with a missing title, only the chain was checked.")

    def _rebuild(self, game_id: int) -> None:
        if fault := audit.rebuild(game_id):
            self.stdout.write(f"game {game_id} was rebuilt, as {fault}")
        OutgoingMail.objects.filter(game=game_id).forget_positions()
