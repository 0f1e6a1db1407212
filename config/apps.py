from collections.abc import Sequence
from typing import Any

from django.apps import AppConfig, apps
from django.db.models.signals import post_migrate

from config.backups import release


class TurnpostConfig(AppConfig):
    name = "config"

    def ready(self) -> None:
        post_migrate.connect(_note_new_database, sender=apps.get_app_config("games"))


def _note_new_database(plan: Sequence[Any] = (), **_: object) -> None:
    """Marks a new database as checked, so that its first start is not taken for an upgrade."""
    if any((step.app_label, step.name) == ("games", "0001_initial") for step, _ in plan):
        release.note_checked()
