import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("moderator", "0011_read_backs_as_questions"),
    ]

    operations = [
        migrations.AddField(
            model_name="addressflag",
            name="is_suppressed",
            field=models.BooleanField(
                default=False,
                help_text="The provider drops all mail to it, so a reply proves nothing.",
            ),
        ),
        migrations.AlterField(
            model_name="question",
            name="address",
            field=models.EmailField(
                help_text="Of whoever is asked. If that is a moderator, of who asks.",
                max_length=254,
            ),
        ),
        migrations.AlterField(
            model_name="question",
            name="ask",
            field=models.JSONField(
                help_text="An `asking.Ask`, or an applicant's commands.", null=True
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
                    ("application", "Application"),
                    ("read-back", "Read Back"),
                    ("talk", "Talk"),
                    ("offer", "Offer"),
                    ("agreement", "Agreement"),
                ],
                max_length=20,
            ),
        ),
        migrations.CreateModel(
            name="Bounce",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("address", models.EmailField(max_length=254)),
                (
                    "sign",
                    models.CharField(
                        help_text="A `replies.Fault`, or else the status code.", max_length=20
                    ),
                ),
                ("at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                (
                    "is_told",
                    models.BooleanField(
                        default=False, help_text="The moderators were mailed about it."
                    ),
                ),
                (
                    "mail",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="moderator.outgoingmail",
                    ),
                ),
            ],
        ),
    ]
