from django.db import migrations

from moderator.inbox.letter import Letter
from moderator.reader import mime


def identify_senders(apps, schema_editor):  # type: ignore[no-untyped-def]
    """Version 0.1.0 stored mail without its sender, by which mail is now queued."""
    sent = apps.get_model("moderator", "OutgoingMail").objects
    verified = apps.get_model("account", "EmailAddress").objects.filter(verified=True)
    received = apps.get_model("moderator", "IncomingMail").objects
    for mail in received.filter(outcome="waiting", player_id=None).iterator(1):
        raw = bytes(mail.raw)
        letter = Letter(raw, mime.parse_headers(raw), "", mail.recipient, is_whole=False)
        answered = sent.filter(token=letter.token).values_list("holder__player", "address")
        holder, address = answered.first() or (None, letter.sender)
        owner = verified.filter(email=address.lower()).values_list("user", flat=True)
        mail.player_id = holder or owner.first() or 0
        mail.save(update_fields=["player_id"])


class Migration(migrations.Migration):
    dependencies = [
        ("account", "0001_initial"),
        ("moderator", "0008_aliases_and_games_of_questions"),
    ]

    operations = [migrations.RunPython(identify_senders, migrations.RunPython.noop)]
