"""The database schema at any version. Its models are always built from the migrations."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.core.management.sql import emit_post_migrate_signal
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model

Step = tuple[str, str]  # An app, and one of its migrations.


class Schema:
    """The state of the database's migrations when this object was made."""

    def __init__(self) -> None:
        self._executor = MigrationExecutor(connection, _check_deferred_constraints)
        self._loader: MigrationLoader = self._executor.loader
        self.applied: list[Step] = sorted(self._loader.applied_migrations)

    @property
    def is_behind(self) -> bool:
        return bool(self._executor.migration_plan(self._loader.graph.leaf_nodes()))

    def unknown(self, steps: Sequence[Step]) -> list[str]:
        """Returns the migrations among `steps` that only a later version has."""
        on_disk = self._loader.disk_migrations
        known = {*on_disk, *(step for each in on_disk.values() for step in each.replaces)}
        return [".".join(step) for step in steps if step not in known]

    def latest(self) -> list[Step]:
        """Returns the last applied migrations of each app."""
        nodes = self._loader.graph.node_map
        done = {step for step in self.applied if step in nodes}
        followed = {
            parent.key
            for step in done
            for parent in nodes[step].parents
            if parent.key[0] == step[0]
        }
        return sorted(done - followed)

    def models(self) -> dict[str, type[Model]]:
        """Returns historical models by database table, so they fit an outdated schema too."""
        apps = self._loader.project_state(self.latest()).apps
        models = apps.get_models(include_auto_created=True)
        return {m._meta.db_table: m for m in models if m._meta.managed and not m._meta.proxy}

    def build(self, steps: Sequence[Step]) -> None:
        """Migrates to `steps`. It skips `post_migrate`, whose handlers would add rows."""
        self._executor.migrate(list(steps))

    def bring_up_to_date(self) -> None:
        state = self._executor.migrate(self._loader.graph.leaf_nodes())
        state.clear_delayed_apps_cache()
        emit_post_migrate_signal(0, False, connection.alias, apps=state.apps, plan=[])


@contextmanager
def all_or_nothing() -> Iterator[None]:
    """Opens a transaction that may contain migrations. Both databases can roll those back."""
    # SQLite needs foreign keys off to alter a schema, and can't switch them inside a transaction.
    with connection.constraint_checks_disabled(), transaction.atomic():
        yield
        connection.check_constraints()


def _check_deferred_constraints(action: str, *_: object) -> None:
    """PostgreSQL will not alter a database table that has deferred checks pending."""
    if action == "apply_start" and connection.vendor == "postgresql":
        connection.check_constraints()
