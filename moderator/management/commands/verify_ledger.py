from typing import Any

from django.core.management import CommandError, CommandParser

from games import audit
from games.ledger import BrokenLedger
from games.management.base import DatabaseCommand
from games.models import Game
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
        faults = []
        for game_id in ids:
            try:
                if rebuild:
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
        self.stdout.write(f"{count(len(ids), 'game')} verified.")

    def _rebuild(self, game_id: int) -> None:
        if fault := audit.rebuild(game_id):
            self.stdout.write(f"game {game_id} was rebuilt, as {fault}")
        OutgoingMail.objects.filter(game=game_id).forget_positions()
