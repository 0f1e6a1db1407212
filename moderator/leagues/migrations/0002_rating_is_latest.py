from django.apps.registry import Apps
from django.db import migrations, models


def mark_latest(apps: Apps, _: object) -> None:
    ratings = apps.get_model("leagues", "Rating").objects
    last = ratings.exclude(player=None).values("title", "player").annotate(last=models.Max("pk"))
    ratings.filter(pk__in=last.values("last")).update(is_latest=True)


class Migration(migrations.Migration):
    dependencies = [("leagues", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="rating",
            name="is_latest",
            field=models.BooleanField(default=False, help_text="So a ranking reads no history."),
        ),
        migrations.AddIndex(
            model_name="rating",
            index=models.Index(
                condition=models.Q(("is_latest", True)),
                fields=["title", "player", "mu", "sigma"],
                name="latest_ratings",
            ),
        ),
        migrations.RunPython(mark_latest, migrations.RunPython.noop),
    ]
