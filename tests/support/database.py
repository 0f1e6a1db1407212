"""Looking at the database: what it holds, and how often it is asked."""

from email import message_from_bytes, policy

from django.contrib.sessions.models import Session
from django.db import connection
from django.test.utils import CaptureQueriesContext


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


def queries(act):
    with CaptureQueriesContext(connection) as made:
        assert act().status_code == 200
    return len(made)
