from typing import Any

from django.core.management import CommandError

from games import audit
from games.ledger import BrokenLedger
from games.management.base import DatabaseCommand
from games.models import Game
from games.rules.wording import count


class Command(DatabaseCommand):
    help = "Check every hash chain, and replay every game against its stored position."

    def handle(self, *_: Any, **options: Any) -> None:
        ids = list(Game.objects.order_by("pk").values_list("pk", flat=True))
        broken = 0
        for game_id in ids:
            try:
                audit.verify(game_id)
            except BrokenLedger as fault:
                self.stderr.write(f"game {game_id}{',' if fault.entry else ':'} {fault}")
                broken += 1
        if broken:
            raise CommandError(f"{broken} of {count(len(ids), 'game')} failed. Restore a backup.")
        self.stdout.write(f"{count(len(ids), 'game')} verified.")
