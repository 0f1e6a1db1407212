import django.utils.timezone
from django.apps.registry import Apps
from django.db import migrations, models


def copy_rules_versions(apps: Apps, _: object) -> None:
    starts = apps.get_model("games", "LedgerEntry").objects.filter(number=1)
    games = apps.get_model("games", "Game").objects
    for game_id, payload in starts.values_list("game", "payload"):
        if (version := payload.get("rules_version", 1)) != 1:
            games.filter(pk=game_id).update(rules_version=version)


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Restore",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("position_offset", models.PositiveIntegerField()),
            ],
        ),
        migrations.AddField(
            model_name="game",
            name="corrected_reports",
            field=models.JSONField(
                default=dict,
                help_text="By entry, what it does now that an earlier one was corrected.",
            ),
        ),
        migrations.AddField(
            model_name="game",
            name="position_offset",
            field=models.PositiveIntegerField(default=0, help_text="See `Restore`."),
        ),
        migrations.AddField(
            model_name="game",
            name="rules_version",
            field=models.PositiveSmallIntegerField(default=1, help_text="That it began with."),
        ),
        migrations.AddField(
            model_name="game",
            name="state",
            field=models.TextField(
                blank=True, help_text="The position's public facts, which no upgrade may change."
            ),
        ),
        migrations.RunPython(copy_rules_versions, migrations.RunPython.noop),
    ]
