"""No page asks the database more as the club grows."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.models import Source
from games.rules.registry import TITLES
from moderator.actions import chat, motions
from moderator.lobby import proposals
from moderator.management import demo
from moderator.reader import clock_terms
from tests.support import acting
from tests.support.pages import member, signed_in, start
from tests.support.records import BUS, CARDS

pytestmark = pytest.mark.django_db


def grow(game, number):
    """More of everything that a page lists."""
    ann, host, bus = member("Ann"), member(f"Host{number}"), TITLES["bus"]
    demo.play(game, turns=3)
    for holder in game.holders():
        chat.say(acting.actor(holder), "Hello")
        chat.note(acting.actor(holder), f"Note {number}")
    start(BUS, clock=clock_terms.read("2 days"))
    other = start(BUS.replace("Ann, Ben", "Ben, Ann"))
    motions.end_game(acting.actor(other.holders()[0]))
    finished = start(CARDS)
    demo.play(finished)
    for proposer, guests in ((host, [ann.email]), (host, []), (ann, [host.email])):
        table, _ = proposals.propose(proposer, proposals.Plan(bus, guests), Source.WEB)
    return finished, table


def counts(client, game, finished, table):
    paths = ["/", "/games/", "/games/?show=finished", "/games/?show=mine", "/games/new/?title=bus"]
    paths += [f"/tables/{table.pk}/", f"/games/{finished.pk}/"]
    paths += [
        f"/games/{game.pk}/{p}" for p in ("", "?at=3", "log/", "board.svg", "record.txt", "pulse/")
    ]
    found = []
    for path in paths:
        with CaptureQueriesContext(connection) as queries:
            assert client.get(path).status_code in (200, 204)
        found.append(len(queries))
    return found


def test_no_query_count_grows_with_games_entries_or_members():
    game, ann = start(BUS), signed_in("Ann")
    small = counts(ann, game, *grow(game, 0))
    grow(game, 1)

    assert counts(ann, game, *grow(game, 2)) == small
    assert max(small) < 25
