"""A title that is only put in the registry gets everything else."""

import pytest

from games import audit, ledger
from games.models import Game
from games.rules import record
from games.rules.registry import TITLES
from moderator.leagues.rules import Format
from moderator.management import demo
from tests.support.api import Caller
from tests.support.desk import Desk
from tests.support.leagues import Organiser
from tests.support.nim.turnpost_nim import Nim
from tests.support.pages import post, signed_in, tree, words
from tests.support.post import kind, prose_of, reply_to
from tests.support.records import Table

NIM = "title: nim\nplayers: Ann, Ben\n"


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setitem(TITLES, "nim", Nim())


def test_it_is_started_and_played_by_mail(with_pictures, club):
    club.appoint("Ann")
    club.write("Ann", "start nim with bot")
    club.reply("Ann", "yes")
    game = Game.objects.get()

    def latest():
        return [mail for mail in club.post.to("Ann") if mail["X-Turnpost-Game"]][-1]

    assert [part.get_filename() for part in latest().walk() if part["Content-ID"]] == ["heap.png"]
    club.receive(reply_to(latest(), "take 9"))
    assert "You may take from 1 to 3" in prose_of(latest())
    for _ in range(5):
        if kind(latest()) != "result":
            club.receive(reply_to(latest(), "Take 1 please"))

    assert kind(latest()) == "result"
    audit.verify(game.pk)


def test_it_is_played_on_the_web_and_through_the_api(db):
    ann = signed_in("Ann")
    assert "Whoever takes the last stick wins" in words(ann.get("/rules/nim/"))
    assert ann.get("/rules/nim/board.svg").status_code == 200
    page = ann.post("/practice/", {"title": "nim"}, follow=True)
    game = Game.objects.get()
    assert words(page, "#menu button") == "take 1 take 2 take 3"

    post(ann, game, "orders", orders="take 2")
    program = Caller("Ann")
    assert "nim" in program.get("titles/").text
    while game.to_move is not None:
        assert program.play(game, "take 1").status_code == 200
        game.refresh_from_db()

    assert tree(ann.get(f"/games/{game.pk}/")).css(".chart polyline")
    assert program.post("tables/", title="nim", bots=1).status_code == 201


def test_a_moderator_corrects_it(db):
    desk = Desk()
    game, panel = desk.start(NIM + "Ann: take 3\nBen: take 3"), desk.browser()

    for form, fields in (
        ("adjust-heap", {"sticks": 9}),
        ("replace", {"entry": 2, "order": "take 1"}),
    ):
        confirmed = {"reason": "A slip", "confirm": "", "seen": game.head_number}
        assert panel.post(f"/panel/games/{game.pk}/{form}/", fields | confirmed).status_code == 302
        game.refresh_from_db()

    exported = str(ledger.record(game))
    assert [o.text for o in record.parse(exported).orders] == [
        "take 1",
        "take 3",
        "set the heap to 9",
    ]
    assert Table(exported).position == game.match().position
    audit.verify(game.pk)


@pytest.mark.usefixtures("open_club")
def test_it_has_leagues_and_ratings(db, time_machine, client):
    organiser = Organiser(time_machine)
    organiser.begin("Ann Ben Cy", titles=(Format("nim", 2),), games=2)

    for game in organiser.running():
        demo.play(game)
    organiser.beat()

    assert organiser.season().closed_at
    assert len(set(organiser.points().values())) == 1  # Each began one game, and so won it.
    assert "Ann" in words(client.get("/leagues/ratings/nim/"))
    assert "Nim at tables of 2" in words(signed_in("Sec").get("/panel/leagues/new/"))
