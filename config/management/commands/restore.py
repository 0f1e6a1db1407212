import sys
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from config.backups import restore
from config.management.base import StorageCommand, add_despite


class Command(StorageCommand):
    help = "Fill an empty database, SQLite or PostgreSQL, from a backup."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--send-waiting",
            action="store_true",
            help="Send the mail that was waiting, because the old club has not run since.",
        )
        parser.add_argument(
            "--trial",
            action="store_true",
            help="Leave the saved settings out, so that this copy cannot reach the club's mail.",
        )
        add_despite(parser)

    def handle(self, *_: Any, file: Path, **options: Any) -> None:
        chosen = restore.Options(options["send_waiting"], options["trial"], options["despite"])
        try:
            notes = restore.run(file.absolute(), chosen, sys.stderr)
        except OSError as error:
            raise CommandError(
                f"Cannot write in the data folder: {error.strerror}. Nothing was restored."
            ) from None
        if not chosen.is_trial:
            notes.append(
                "Stop the old Turnpost for good before you start this one. If anyone has played "
                "since the backup, run resend_games too, so that all have a mail to reply to."
            )
        self.stdout.write("\n".join(notes))
