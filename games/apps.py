from django.apps import AppConfig
from django.db.models.signals import post_migrate


class GamesConfig(AppConfig):
    name = "games"

    def ready(self) -> None:
        from games.models import triggers

        # After every migration, not in one: SQLite drops triggers whenever a table is altered.
        post_migrate.connect(triggers.install, sender=self)
