from django.apps import AppConfig
from django.db.models.signals import post_migrate


class GamesConfig(AppConfig):
    name = "games"

    def ready(self) -> None:
        from games.models import triggers
        from games.rules import registry

        if registry.FAULTS:  # A package may import a module that was still importing the registry.
            registry.load_packages()

        # Reinstall the triggers after every migrate, as SQLite drops them on a schema change.
        post_migrate.connect(triggers.install, sender=self)
