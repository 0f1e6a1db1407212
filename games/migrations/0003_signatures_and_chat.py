from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0002_rules_versions_and_restores"),
    ]

    operations = [
        migrations.AddField(
            model_name="player",
            name="chat_is_talk",
            field=models.BooleanField(default=False, help_text="Words beside orders are said."),
        ),
        migrations.AddField(
            model_name="player",
            name="signature",
            field=models.JSONField(
                blank=True, default=list, help_text="Lines that their app adds."
            ),
        ),
    ]
