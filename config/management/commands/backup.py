import sys
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from config.keeping import backup
from config.management.base import KeepingCommand


class Command(KeepingCommand):
    help = "Save the whole club in one file, and print its name. Turnpost may be running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "place",
            nargs="?",
            type=Path,
            help="A new file, or a folder. Otherwise it goes in backups/ in the data folder.",
        )

    def handle(self, *_: Any, place: Path | None, **options: Any) -> None:
        if place is None or place.is_dir():
            place = (place or backup.shelf()) / backup.name_for("turnpost")
        backup.make(place, sys.stderr)
        print("It holds the club's secrets, so keep it private.", file=sys.stderr)
        self.stdout.write(str(place))
