from django.apps.registry import Apps
from django.db import migrations, models
from django.utils import timezone


def forget_ratings(apps: Apps, _: object) -> None:
    """The next round rates every game again, and so fills the new columns."""
    for name in ("Rating", "Bookmark"):
        apps.get_model("leagues", name).objects.all().delete()


class Migration(migrations.Migration):
    dependencies = [("leagues", "0001_initial")]

    operations = [
        migrations.RenameField("season", "is_short", "was_put_off"),
        migrations.AlterField(
            "season",
            "was_put_off",
            models.BooleanField(default=False, help_text="For want of entrants."),
        ),
        migrations.AlterField(
            "fixture",
            "is_void",
            models.BooleanField(default=False, help_text="It is not to be played."),
        ),
        migrations.AddField(
            "member",
            "reserve_since",
            models.DateTimeField(default=timezone.now, help_text="Their latest offer."),
        ),
        migrations.AlterField(
            "member",
            "status",
            models.CharField(
                choices=[
                    ("playing", "signed up"),
                    ("sitting out", "sitting out one season"),
                    ("undecided", "not signed up"),
                    ("out", "not playing"),
                    ("invited", "invited, with no answer yet"),
                    ("left", "left"),
                ],
                default="playing",
                max_length=20,
            ),
        ),
        migrations.AddField(
            "rating",
            "person",
            models.BigIntegerField(
                default=0, help_text="The player's id, which outlasts their erasure."
            ),
            preserve_default=False,
        ),
        migrations.AddField(
            "rating", "seat", models.PositiveSmallIntegerField(default=0), preserve_default=False
        ),
        migrations.RunPython(forget_ratings, migrations.RunPython.noop),
    ]
