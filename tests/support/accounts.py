"""A caller of the API, and a search of the whole database."""

from email import message_from_bytes, policy
from uuid import uuid4

from django.contrib.sessions.models import Session
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from moderator.accounts import tokens
from tests.support.pages import member, start  # noqa: F401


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


class Caller:
    """A program that uses the API, with this member's token or with none."""

    def __init__(self, name=None):
        self.player = member(name) if name else None
        self.key = tokens.issue(self.player, uuid4().hex) if name else None
        self.client = Client(headers={"Authorization": f"Bearer {self.key}"} if name else {})

    def get(self, path, **query):
        return self.client.get(f"/api/v1/{path}", query)

    def post(self, path, **body):
        return self.client.post(f"/api/v1/{path}", body, "application/json")

    def play(self, game, orders, seen=None, key=None):
        seen = seen or self.get(f"games/{game.pk}/").json()["position_number"]
        sent = {"orders": orders, "position_number": seen, "idempotency_key": key or uuid4().hex}
        return self.post(f"games/{game.pk}/orders/", **sent)


def queries(act):
    with CaptureQueriesContext(connection) as made:
        assert act().status_code == 200
    return len(made)
