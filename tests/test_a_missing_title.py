"""A title's package is removed. The club is told, all else goes on, and nothing is lost."""

import io
from datetime import timedelta
from urllib.parse import urldefrag, urljoin

import pytest
from django.core.management import call_command
from django.utils import timezone
from selectolax.lexbor import LexborHTMLParser

from config.backups import release
from games import audit, ledger
from games.models import Game
from moderator import tasks
from moderator.accounts import erasure, export
from moderator.jobs import health
from moderator.leagues import holdups, secretary
from moderator.leagues.rules import Format
from moderator.management import demo
from moderator.models import Clock, ClubClock, OutgoingMail, Proposal
from moderator.reader import clock_terms
from tests.support.api import Caller
from tests.support.leagues import CARDS
from tests.support.packages import NIM
from tests.support.pages import member, post, signed_in, start, tree, words
from tests.support.post import kind, prose_of, reply_to
from tests.support.records import BUS

GAME = "title: nim\nplayers: Ann, Ben\n"
MISSING = "Nim cannot be played here for now, as the package sticks is missing."


@pytest.fixture(autouse=True)
def installed(shelf, settings):
    shelf.install("sticks", NIM, "Nim")


def beat(time_machine, **wait):
    """Time passes with the service running, so that it counts as no outage."""
    time_machine.shift(timedelta(**wait))
    ClubClock.objects.update(checked_at=timezone.now())
    tasks.check_clocks()
    tasks.write_digests()
    tasks.sweep()


def crawl(client, *paths):
    """Follows every link and picture. Gives each path's response."""
    found, waiting = {}, list(paths)
    while waiting:
        if (path := waiting.pop()) not in found:
            found[path] = response = client.get(path)
            if "html" in response.get("Content-Type", ""):
                for node in LexborHTMLParser(response.text).css("a[href], img[src]"):
                    to = urldefrag(urljoin(path, node.attrs.get("href") or node.attrs["src"])).url
                    is_costly = to.startswith(("/rules/", "/api/")) and "nim" not in to
                    waiting += [to] if to.startswith("/") and not is_costly else []
    return found


def test_installing_changing_or_removing_a_package_calls_for_the_replay_check(shelf):
    prints = [release.fingerprint()]
    module = shelf.install("sticks", NIM + "class Own(Nim): pass", "Own")
    prints.append(release.fingerprint())
    (shelf.folder / f"{module}.py").write_text(NIM + "class Own(Nim): name = 'Sticks'")
    prints.append(release.fingerprint())
    shelf.install("sticks", NIM, "Nim", version="1.1")
    prints.append(release.fingerprint())
    shelf.remove("sticks")
    prints.append(release.fingerprint())
    shelf.install("sticks", NIM, "Nim")

    assert len(set(prints)) == 5
    assert release.fingerprint() == prints[0]


def test_a_reply_is_answered_by_name_and_the_game_goes_on_later(club, shelf, time_machine):
    time_machine.move_to(timezone.now())
    game = club.start(GAME, clock=clock_terms.read("2 days, then bot"))
    turn_mail, head = club.latest("Ann"), game.head_hash
    beat(time_machine, hours=47)
    shelf.remove("sticks")
    beat(time_machine, minutes=1)

    (answer,) = club.receive(reply_to(turn_mail, "take 2"))
    assert f"{MISSING} Its games wait" in prose_of(answer)
    assert MISSING in prose_of(club.reply("Ann", "games")[0])
    sent = len(club.post.mails)
    for _ in range(3):
        beat(time_machine, days=20)
    assert len(club.post.mails) == sent
    assert Game.objects.get().head_hash == head
    assert health.troubles() == []

    shelf.install("sticks", NIM, "Nim")
    beat(time_machine, minutes=1)
    assert [kind(club.latest(name)) for name in ("Ann", "Ben")] == ["turn", "notice"]
    assert "It is back, and play goes on" in prose_of(club.latest("Ben"))
    assert Clock.objects.get().deadline > timezone.now() + timedelta(hours=11)
    club.reply("Ann", "take 2")
    assert club.orders == ["take 2"]
    assert not OutgoingMail.objects.exclude(status__in=("sent", "skipped")).exists()


def test_a_reply_from_a_strange_address_is_still_shown_to_the_holder(club, shelf):
    club.start(GAME)
    shelf.remove("sticks")

    (question,) = club.reply("Ann", "take 2", From="work@example.com")

    assert 'It asks for "take 2"' in prose_of(question)
    assert MISSING in prose_of(club.reply("Ann", "yes")[0])


@pytest.mark.slow
def test_every_page_opens_or_names_the_title(org, shelf, desk):
    org.begin("Ann Ben Cy", titles=(Format("nim", 2), CARDS), mixes_titles=True, games=4)
    demo.play(next(game for game in org.running() if game.title == "nim"))
    org.beat()
    game = desk.start(GAME, clock=clock_terms.read("2 days"))
    desk.reply("Ann", "take 9", to=game.mails.filter(holder__name="Ann").get())
    table = Caller("Ann").post("tables/", title="nim").json()["id"]
    shelf.remove("sticks")
    desk.reply("Ann", "take 1", to=game.mails.filter(holder__name="Ann").last())
    org.beat(days=30)

    pages = crawl(signed_in("Ann"), "/") | crawl(desk.browser(), "/panel/", "/panel/mail/")

    refused = {path for path, page in pages.items() if page.status_code >= 400}
    assert all(MISSING in pages[path].text for path in refused)
    assert all(path.startswith(("/games/", "/rules/nim/", "/panel/games/")) for path in refused)
    for path in ("/panel/", f"/games/{game.pk}/", f"/panel/games/{game.pk}/"):
        assert MISSING in words(pages[path])
    assert {game.title for game in org.running()} == {"nim", "bus-cards"}
    assert holdups.blocking() == []
    for path in ("/games/", "/leagues/ratings/nim/", f"/tables/{table}/", "/panel/games/"):
        assert "Nim" in words(pages[path])
    assert MISSING in post(signed_in("Ann"), game, "orders", orders="take 1").text
    tasks.sum_up_week()


def test_the_api_lists_its_games_and_refuses_to_play_them(org, shelf):
    org.begin("Ann Ben", titles=(Format("nim", 2),))
    game, ann, other = start(GAME), Caller("Ann"), start(BUS)
    table = ann.post("tables/", title="nim").json()["id"]
    shelf.remove("sticks")

    league = f"leagues/{org.league.pk}/"
    for path in ("games/", f"games/{game.pk}/ledger/", "tables/", league, f"{league}seasons/1/"):
        assert ann.get(path).status_code == 200
    for refused in (
        ann.get(f"games/{game.pk}/position/"),
        ann.get(f"games/{game.pk}/record/"),
        ann.play(game, "take 1"),
        Caller("Cy").post(f"tables/{table}/join/"),
    ):
        assert (refused.status_code, refused.json()["code"]) == (409, "missing_title")
        assert MISSING in refused.json()["problem"]
    assert Proposal.objects.get().players.count() == 1
    assert ann.play(other, "build pub 15").status_code == 200


def test_a_league_plays_its_other_titles_meanwhile(org, shelf):
    org.found("Ann Ben Cy", titles=(Format("nim", 2), CARDS), mixes_titles=True, games=4)
    shelf.remove("sticks")
    season = secretary.begin_now(org.league)

    while running := org.running():
        demo.play(running[0])
        org.beat()
    assert set(season.fixtures.filter(game=None).values_list("title", flat=True)) == {"nim"}
    assert "Its tables in Spring League wait" in words(signed_in("Sec").get("/panel/"))
    form = tree(signed_in("Sec").get(f"/panel/leagues/{org.league.pk}/rules/"))
    assert form.css_first("[name=title1] [selected]").attrs["value"] == "nim 2"

    shelf.install("sticks", NIM, "Nim")
    org.beat()
    org.play_out()
    assert set(org.games().values_list("title", flat=True)) == {"nim", "bus-cards"}


def test_a_member_is_exported_and_erased_and_the_bot_sits_down_later(db, shelf):
    game = start(GAME + "Ann: take 1\nBen: take 1")
    record, printed = str(ledger.record(game)), io.StringIO()
    shelf.remove("sticks")

    call_command("export_game", game.pk, stdout=printed)
    assert printed.getvalue() == record
    assert "take 1" in export.as_json(member("Ann"))
    erasure.erase(member("Ann"))
    tasks.check_clocks()
    assert "Ann" not in words(signed_in("Ben").get(f"/games/{game.pk}/log/"))

    shelf.install("sticks", NIM, "Nim")
    tasks.check_clocks()
    game.refresh_from_db()
    assert (game.holders()[0].is_bot, game.to_move) == (True, 1)
    audit.verify(game.pk)


def test_the_panel_names_a_package_that_does_not_load(desk, shelf):
    shelf.install("sticks", "import no_such_library", "Nim")

    assert "The package sticks does not load" in words(desk.browser().get("/panel/"))
