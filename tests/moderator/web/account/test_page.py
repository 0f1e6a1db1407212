import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone
from playwright.sync_api import expect
from selectolax.lexbor import LexborHTMLParser

from games.models import Player
from moderator import members
from moderator.accounts import tokens
from moderator.models import ApiToken, Clock
from moderator.reader import clock_terms
from tests.support.browser import faults
from tests.support.database import queries, tables_with
from tests.support.pages import member, start
from tests.support.post import prose_of
from tests.support.records import BUS, CARDS

MARKUP = '<img src=x onerror="x">'


@pytest.fixture
def ann(db, client):
    client.force_login(member("Ann"))
    return client


def said(client, path, **form):
    """The notice or the error that comes of a form."""
    page = LexborHTMLParser(client.post(f"/account/{path}/", form, follow=True).text)
    return page.css_first(".notice, .errorlist").text()


def test_a_name_a_time_zone_and_a_mail_preference_are_set_as_by_mail(ann):
    game = start(BUS)

    assert "Add an initial" in said(ann, "name", name="ben")
    assert "such as Europe/London" in said(ann, "time-zone", time_zone="Lundon")
    assert "valid choice" in said(ann, "mail", mail="never")
    said(ann, "name", name="Ann jr.")
    said(ann, "time-zone", time_zone="new york")
    said(ann, "mail", mail="daily")

    player = members.with_address("ann@example.org")
    assert (player.name, player.time_zone, player.mail) == ("Ann jr.", "America/New_York", "daily")
    assert game.holders()[0].name == "Ann jr."


def test_an_address_is_hers_only_once_it_has_answered(club, ann):
    player, work = member("Ann"), {"address": "work@example.org"}
    said(ann, "addresses", **work)
    assert "Add that address first" in said(ann, "addresses/main", **work)
    assert "work@example.org" in ann.get("/account/").text

    club.reply("Work", "yes")

    assert "Your mail goes to work@example.org" in said(ann, "addresses/main", **work)
    assert "Your mail goes there" in said(ann, "addresses/remove", **work)
    said(ann, "addresses/remove", address="ann@example.org")
    assert members.addresses_of(player) == ["work@example.org"]


def test_a_mistyped_address_can_be_cancelled_and_anothers_cannot_be_touched(club, ann):
    ben = member("Ben")
    for address in ("typo@example.org", ben.email):
        assert "A mail has gone" in said(ann, "addresses", address=address)
        said(ann, "addresses/remove", address=address)

    assert "has expired" in prose_of(club.reply("Typo", "yes")[0])
    assert members.addresses_of(member("Ann")) == ["ann@example.org"]
    assert members.with_address(ben.email) == ben


def test_leave_stops_her_clock_until_she_is_back(ann):
    start(BUS, clock=clock_terms.read("2 days"))
    today = timezone.now().date()

    assert "30 days left" in said(ann, "away", last_day="9999-12-31")
    assert "has passed" in said(ann, "away", last_day="2001-02-03")
    said(ann, "away", last_day=today + timedelta(days=5))
    assert Clock.objects.get().runs_from.date() == today + timedelta(days=6)
    assert "You are away" in ann.get("/account/").text
    said(ann, "back")
    assert Clock.objects.get().runs_from <= timezone.now()


def test_a_token_is_shown_once_and_only_its_owner_revokes_it(ann):
    made = ann.post("/account/tokens/", {"purpose": "Laptop"})
    key, ben = LexborHTMLParser(made.text).css_first("#key").text(), Client()
    ben.force_login(member("Ben"))
    revoke = f"/account/tokens/{ApiToken.objects.get().pk}/revoke/"

    assert "no-store" in made["Cache-Control"]
    assert key not in ann.get("/account/").text
    assert tables_with(key) == set()
    assert (ben.post(revoke).status_code, ann.get(revoke).status_code) == (404, 405)
    assert tokens.use(key).player == member("Ann")
    ann.post(revoke)
    assert tokens.use(key) is None


def test_tokens_are_limited_and_a_form_sent_twice_makes_one(ann):
    for number in range(tokens.MAX_TOKENS):
        tokens.issue(member("Ann"), f"Bot {number}")

    assert "a token of that name" in said(ann, "tokens", purpose="Bot 1")
    assert "Revoke one" in said(ann, "tokens", purpose="One more")
    assert ApiToken.objects.count() == tokens.MAX_TOKENS


def test_erasure_takes_her_address_typed_out_and_signs_her_out(ann):
    game = start(BUS)
    assert "1 running game," in ann.get("/account/erase/").text
    assert "not your address" in said(ann, "erase", address="ben@example.org")

    assert "is erased" in said(ann, "erase", address="Ann@example.org")

    assert game.holders()[0].is_bot
    assert game.entries.get(kind="handover").source == "web"
    assert ann.get("/account/").status_code == 302


def test_the_last_moderator_is_told_why_not(ann):
    Player.objects.update(is_moderator=True)

    assert "last moderator" in ann.post("/account/erase/", {"address": "ann@example.org"}).text
    assert Player.objects.exists()


def test_no_query_count_grows_with_her_games_addresses_or_tokens(ann):
    def counts():
        pages = [queries(lambda p=path: ann.get(p)) for path in ("/account/", "/account/erase/")]
        return [*pages, queries(lambda: ann.post("/account/download/"))]

    start(BUS)
    before = counts()
    for number in range(4):
        start(CARDS)
        tokens.issue(member("Ann"), f"Bot {number}")
        members.add_address(member("Ann"), f"ann{number}@example.org")
        said(ann, "addresses", address=f"asked{number}@example.org")

    assert counts() == before


@pytest.mark.usefixtures("open_club")
def test_from_joining_to_erasure_in_a_browser_with_markup_for_a_name(site, club, screen):
    def press(button):
        assert faults(screen) == []
        assert screen.locator("main img[src=x]").count() == 0
        screen.get_by_role("button", name=button, exact=True).click()

    site.visit(screen, "/account/")
    assert faults(screen) == []
    screen.get_by_role("link", name="Join the club").click()
    screen.get_by_label("Your name").fill(MARKUP)
    screen.get_by_label("Your mail address").fill("dee@example.org")
    press("Mail me a code")
    expect(screen.get_by_label("Code")).to_be_focused()
    screen.keyboard.type(re.search(r'code is "(.*?)"', prose_of(club.latest("Dee")))[1])
    press("Sign in")

    expect(screen.get_by_role("status")).to_contain_text(MARKUP)
    screen.emulate_media(color_scheme="dark")
    screen.get_by_label("Name of a new token").fill(MARKUP)
    press("Make token")
    expect(screen.locator("#tokens")).to_contain_text(MARKUP)
    assert faults(screen) == []
    screen.get_by_role("link", name="erase your account").click()
    screen.get_by_label("To confirm").fill("dee@example.org")
    press("Erase my account")

    expect(screen.get_by_role("status")).to_contain_text("Your account is erased")
    assert not Player.objects.exists()
