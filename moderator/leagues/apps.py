from django.apps import AppConfig


class LeaguesConfig(AppConfig):
    name = "moderator.leagues"

    def ready(self) -> None:
        from moderator.corrections.draft import planned
        from moderator.leagues import consequences

        planned.connect(consequences.add_to_preview)
