"""Members at the web pages, with no browser."""

from django.test import Client
from django.utils import timezone
from selectolax.lexbor import LexborHTMLParser

from games.models import Source
from games.rules import record
from moderator import members
from moderator.play import referee
from tests.support.post import address


def member(name):
    return members.trusted(name, address(name.split()[0]))


def start(text, bots=(), **options):
    parsed = record.parse(text)
    players = [None if name in bots else member(name) for name in parsed.players]
    return referee.start_game(parsed, players, source=Source.IMPORT, **options)


def signed_in(name):
    client = Client()
    client.force_login(member(name))
    return client


def tree(response):
    assert response.status_code == 200
    return LexborHTMLParser(response.text)


def words(response, selector="main"):
    return " ".join(" ".join(node.text() for node in tree(response).css(selector)).split())


def post(client, game, form, /, **fields):
    """Send one of a game's forms, from a page that is up to date unless `seen` is given."""
    game.refresh_from_db()
    fields = {"seen": game.position_number, "as_of": timezone.now().isoformat()} | fields
    return client.post(f"/games/{game.pk}/{form}/", fields, follow=True)
