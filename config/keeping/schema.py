"""The database's shape at any version. Models come from the migrations, never from a list."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.core.management.sql import emit_post_migrate_signal
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model

Step = tuple[str, str]  # An app, and one of its migrations.


class Schema:
    """As the database is now."""

    def __init__(self) -> None:
        self._executor = MigrationExecutor(connection, _settle)
        self._loader: MigrationLoader = self._executor.loader
        self.applied: list[Step] = sorted(self._loader.applied_migrations)

    @property
    def is_behind(self) -> bool:
        return bool(self._executor.migration_plan(self._loader.graph.leaf_nodes()))

    def unknown(self, steps: Sequence[Step]) -> list[str]:
        """Those that only a later version has."""
        on_disk = self._loader.disk_migrations
        known = {*on_disk, *(step for each in on_disk.values() for step in each.replaces)}
        return [".".join(step) for step in steps if step not in known]

    def latest(self) -> list[Step]:
        """The applied migrations that no other of their app follows."""
        nodes = self._loader.graph.node_map
        done = {step for step in self.applied if step in nodes}
        return sorted(
            step
            for step in done
            if not any(
                later.key in done and later.key[0] == step[0] for later in nodes[step].children
            )
        )

    def models(self) -> dict[str, type[Model]]:
        """By table. They are the migrations' own, so they fit a database that is behind."""
        apps = self._loader.project_state(self.latest()).apps
        models = apps.get_models(include_auto_created=True)
        return {m._meta.db_table: m for m in models if m._meta.managed and not m._meta.proxy}

    def build(self, steps: Sequence[Step]) -> None:
        """Migrate just so far. With no `post_migrate`, the tables stay empty."""
        self._executor.migrate(list(steps))

    def bring_up_to_date(self) -> None:
        state = self._executor.migrate(self._loader.graph.leaf_nodes())
        state.clear_delayed_apps_cache()
        emit_post_migrate_signal(0, False, connection.alias, apps=state.apps, plan=[])


@contextmanager
def all_or_nothing() -> Iterator[None]:
    """One transaction, with migrations inside it. Both databases can roll those back."""
    # SQLite alters tables only with its foreign keys off, and switches them only out here.
    with connection.constraint_checks_disabled(), transaction.atomic():
        yield
        connection.check_constraints()


def _settle(action: str, *_: object) -> None:
    """PostgreSQL will not alter a table whose rows still have checks put off."""
    if action == "apply_start" and connection.vendor == "postgresql":
        connection.check_constraints()
