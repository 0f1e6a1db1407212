from django.apps.registry import Apps
from django.db import migrations, models


def keep_uploaded_bus_games_at_version_1(apps: Apps, _: object) -> None:
    """A record that names no version means the latest, which was 1 when these were uploaded."""
    waiting = apps.get_model("moderator", "Proposal").objects.filter(title="bus").exclude(record="")
    for proposal in waiting.exclude(record__contains="\nrules: "):
        proposal.record = proposal.record.replace("\n", "\nrules: 1\n", 1)
        proposal.save(update_fields=["record"])


class Migration(migrations.Migration):
    dependencies = [
        ("moderator", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="clock",
            name="recent_turns",
            field=models.JSONField(
                default=list,
                help_text="Each one's name, seconds left and stage, in case it comes back.",
            ),
        ),
        migrations.AddField(
            model_name="incomingmail",
            name="player_id",
            field=models.PositiveBigIntegerField(
                help_text="Whose it seems to be. 0 for a stranger, null if not yet known.",
                null=True,
            ),
        ),
        migrations.AlterField(
            model_name="outgoingmail",
            name="position",
            field=models.TextField(blank=True, help_text="A cache. Emptied once sent."),
        ),
        migrations.RunPython(keep_uploaded_bus_games_at_version_1, migrations.RunPython.noop),
    ]
