from django.db import migrations


def ask_as_questions(apps, schema_editor):  # type: ignore[no-untyped-def]
    """A read-back that waits for a yes becomes the question of the mail that showed it."""
    questions = apps.get_model("moderator", "Question").objects
    mails = apps.get_model("moderator", "OutgoingMail").objects
    for old in apps.get_model("moderator", "ReadBack").objects.exclude(readings=[]):
        first = old.readings[0][0]
        ask = {"kind": "read-back", "seen": old.position_number, "unused": old.unused}
        if first.startswith("say "):
            ask |= {"kind": "talk", "acts": {"yes": {}}, "talk": [first.removeprefix("say ")]}
        else:
            readings = zip(("yes", "b", "c"), old.readings, strict=False)
            ask |= {"acts": {word: {"lines": lines} for word, lines in readings}, "turn": old.turn}
            ask |= {"arrived": old.arrived and old.arrived.isoformat()}
        question = questions.create(
            kind=ask["kind"], holder_id=old.holder_id, ask=ask, asked_at=old.made_at
        )
        since = mails.filter(holder_id=old.holder_id, created_at__gte=old.made_at).order_by("pk")
        if shown := since.filter(kind__in=("ask", "refused")).first():
            mails.filter(pk=shown.pk).update(question=question)


class Migration(migrations.Migration):
    dependencies = [("moderator", "0010_questions_of_holders")]

    operations = [
        migrations.RunPython(ask_as_questions, migrations.RunPython.noop),
        migrations.DeleteModel("ReadBack"),
    ]
