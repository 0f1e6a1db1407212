"""What the commands share: reading a record file, and reaching a usable database."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from games.rules import record
from games.rules.playing import loading
from games.rules.refusal import Refusal


@contextmanager
def record_from(path: Path) -> Iterator[record.Record]:
    """Loads a record. A fault in it, found here or in the block, exits with `line N:`."""
    try:
        with path.open("rb") as file:
            data = file.read(record.MAX_BYTES + 1)
    except OSError as error:
        raise CommandError(f"Cannot read {path}: {error.strerror}.") from None
    try:
        yield loading.load(data)
    except record.BadRecord as fault:
        print(fault, file=sys.stderr)
        raise SystemExit(1) from None


@contextmanager
def database_errors() -> Iterator[None]:
    try:
        yield
    except OperationalError as error:
        raise CommandError(
            f"Cannot use the database. Check DATABASE_URL and TURNPOST_DATA_DIR.\n{error}"
        ) from None


class DatabaseCommand(BaseCommand):
    """Sets up a new database by itself, but leaves an upgrade to a restart of the service."""

    requires_system_checks = []

    def execute(self, *args: Any, **options: Any) -> str | None:
        with database_errors():
            executor = MigrationExecutor(connection)
            if not executor.loader.applied_migrations:
                call_command("migrate", interactive=False, verbosity=0)
            elif executor.migration_plan(executor.loader.graph.leaf_nodes()):
                raise CommandError(
                    "The database needs upgrading. Restart Turnpost, or run upgrade."
                )
            try:
                return super().execute(*args, **options)
            except Refusal as refusal:
                raise CommandError(refusal.problem) from None
