import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0003_signatures_and_chat"),
        ("moderator", "0009_senders_of_waiting_mail"),
    ]

    operations = [
        migrations.AddField(
            model_name="question",
            name="ask",
            field=models.JSONField(help_text="For a holder, an `actions.asking.Ask`.", null=True),
        ),
        migrations.AddField(
            model_name="question",
            name="holder",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="questions",
                to="games.tenure",
            ),
        ),
        migrations.AddField(
            model_name="question",
            name="unused",
            field=models.JSONField(
                default=list, help_text="The lines that kept a reply from counting."
            ),
        ),
        migrations.AlterField(
            model_name="question",
            name="kind",
            field=models.CharField(
                choices=[
                    ("held", "Held"),
                    ("request", "Request"),
                    ("new address", "New Address"),
                    ("main address", "Main Address"),
                    ("invitation", "Invitation"),
                    ("help", "Help"),
                    ("read-back", "Read Back"),
                    ("talk", "Talk"),
                    ("offer", "Offer"),
                    ("agreement", "Agreement"),
                ],
                max_length=20,
            ),
        ),
    ]
