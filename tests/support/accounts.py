"""Members and their games, with no mail sent, and a search of the whole database."""

from email import message_from_bytes, policy

from django.contrib.sessions.models import Session
from django.db import connection

from games.models import Source
from games.rules import record
from moderator import members, referee
from tests.support.post import address


def member(name):
    return members.trusted(name, address(name.split()[0]))


def start(text, bots=(), **options):
    parsed = record.parse(text)
    players = [None if name in bots else member(name) for name in parsed.players]
    return referee.start_game(parsed, players, source=Source.IMPORT, **options)


def tables_with(*words):
    """Every table in which any of these is found, in any case, with mails and sessions decoded."""
    texts = {"sessions": str([each.get_decoded() for each in Session.objects.all()])}
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f"SELECT * FROM {connection.ops.quote_name(table)}")
            texts[table] = " ".join(_text(value) for row in cursor.fetchall() for value in row)
    return {table for table, text in texts.items() if any(w.lower() in text.lower() for w in words)}


def _text(value):
    if not isinstance(value, bytes | memoryview):
        return str(value)
    mail = message_from_bytes(bytes(value), policy=policy.default)
    parts = [part.get_content() for part in mail.walk() if part.get_content_maintype() == "text"]
    return " ".join([*map(str, mail.values()), *parts])
