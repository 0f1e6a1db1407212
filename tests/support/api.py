"""A caller of the API."""

from uuid import uuid4

from django.test import Client

from moderator.accounts import tokens
from tests.support.pages import member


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
