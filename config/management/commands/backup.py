import sys
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from config.backups import backup
from config.management.base import StorageCommand


class Command(StorageCommand):
    help = "Save the whole club in one file, and print its name. Turnpost may be running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "place",
            nargs="?",
            help="A new file, or a folder. Otherwise it goes in backups/ in the data folder.",
        )

    def handle(self, *_: Any, place: str | Path | None, **options: Any) -> None:
        path = Path(place or backup.shelf())
        if not place or path.is_dir() or str(place).endswith("/"):
            path /= backup.name_for("turnpost")
        backup.make(path.absolute(), sys.stderr)  # Errors then show the full path.
        print("It holds the club's secrets, so keep it private.", file=sys.stderr)
        self.stdout.write(str(path))
