"""Code shared by the commands that back up, restore or upgrade the club."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError, connection

from games.management.base import database_errors


@contextmanager
def usable_database() -> Iterator[None]:
    with database_errors():
        try:
            connection.ensure_connection()
        except DatabaseError as error:  # An option is wrong, or the file is not a database.
            raise CommandError(
                f"Cannot open the database. Check DATABASE_URL and TURNPOST_DATA_DIR.\n{error}"
            ) from None
        yield


class StorageCommand(BaseCommand):
    """A command that, unlike `DatabaseCommand`, never migrates the database on its own."""

    requires_system_checks = []

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            with usable_database():
                return super().execute(*args, **options)
        except KeyboardInterrupt:
            raise CommandError("Stopped. Nothing was changed.") from None


def add_despite(parser: CommandParser) -> None:
    parser.add_argument(
        "--despite",
        nargs="+",
        type=int,
        default=[],
        metavar="GAME",
        help="Go on although the games with these ids do not replay.",
    )
