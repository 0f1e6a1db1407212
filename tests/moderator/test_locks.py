"""PostgreSQL ends a deadlock with an error, which these tests would raise."""

from itertools import count

import pytest
from django.db import connection

from games import audit
from games.models import Player
from moderator.accounts import erasure, preferences
from moderator.clocks import leave
from moderator.inbox import handling
from moderator.models import IncomingMail, OutgoingMail
from moderator.reader import clock_terms
from moderator.transport import addresses
from tests.support import pages
from tests.support.interleaving import interleave
from tests.support.post import letter
from tests.support.records import BUS

pytestmark = [
    pytest.mark.backend,
    pytest.mark.slow,
    pytest.mark.usefixtures("transactional_db", "no_workers"),
]


def erase(player, _):
    return lambda: erasure.erase(player)


def go_away(player, _):
    return lambda: leave.go_away(player, "3 days")


def rename(player, _):
    return lambda: preferences.rename(player, f"{player.name} Lee")


def reply(text):
    def prepare(player, game):
        ours = OutgoingMail.objects.filter(game=game, holder__player=player).latest("pk")
        to = addresses.tagged_address(ours.token)
        handling.receive(player.email, [to], letter(player.email, text).as_bytes())
        pk = IncomingMail.objects.latest("pk").pk
        return lambda: handling.handle(pk)

    return prepare


def by_rival(prepare):
    """Ben's action, from the other game than the one that Ann answers."""

    def prepare_for_ben(player, game):
        earlier = player.tenures.earliest("pk").seat.game
        return prepare(earlier.holders()[1].player, earlier)

    return prepare_for_ben


AWAY, NAME = reply("away 3 days"), reply("name Lee")

PAIRS = {
    "away by mail, erasure": (AWAY, erase),
    "name by mail, erasure": (NAME, erase),
    "a move, erasure": (reply("build pub 15"), erase),
    "away on the web, name on the web": (go_away, rename),
    "away by mail, name on the web": (AWAY, rename),
    "away, a rival's name": (AWAY, by_rival(NAME)),
    "name, a rival's erasure": (NAME, by_rival(erase)),
}


@pytest.mark.parametrize("is_reversed", [False, True])
@pytest.mark.parametrize("pair", PAIRS)
def test_no_interleaving_deadlocks(pair, is_reversed):
    # SQLite has one lock, so there is one place to wait.
    for after in count(1) if connection.vendor == "postgresql" else [1]:
        names = ", ".join(f"{name}{after}" for name in ("Ann", "Ben", "Cy"))
        text = BUS.replace("Ann, Ben, Cy", names)
        games = [pages.start(text, clock=clock_terms.read("2 days")) for _ in range(2)]
        ann = games[1].holders()[0].player
        jobs = [prepare(Player.objects.get(pk=ann.pk), games[1]) for prepare in PAIRS[pair]]

        was_held = interleave(*(reversed(jobs) if is_reversed else jobs), after=after)

        assert not IncomingMail.objects.filter(outcome__in=("waiting", "failed")).exists()
        for game in games:
            audit.verify(game.pk)
        if not was_held:
            assert after > 2
            break
