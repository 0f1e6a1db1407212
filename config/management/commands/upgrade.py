import sys
from typing import Any

from django.core.management import CommandParser

from config.backups import upgrade
from config.management.base import StorageCommand, add_despite


class Command(StorageCommand):
    help = "Back up, migrate and replay every game, or change nothing. `serve` does this first."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--no-backup", action="store_true", help="You have made your own.")
        add_despite(parser)

    def handle(self, *_: Any, despite: list[int], no_backup: bool, **options: Any) -> None:
        was_needed = upgrade.run(sys.stderr, despite=despite, back_up=not no_backup)
        self.stdout.write("The club is upgraded." if was_needed else "The club is up to date.")
