"""The planning page, and whole turns on a game's page."""

import pytest
from django.test import Client
from playwright.sync_api import expect

from games import ledger
from tests.support import pages
from tests.support.browser import faults
from tests.support.railways import PHASE_3

pytestmark = pytest.mark.usefixtures("no_workers")


@pytest.mark.usefixtures("open_club")
def test_anyone_who_may_watch_gets_the_charts_but_no_trial(db):
    path = f"/games/{pages.start(PHASE_3).pk}/plan/"

    assert "it becomes 14 or 15" in pages.words(Client().get(path, {"show": "tiles"}))
    assert "No such chart" in pages.words(Client().post(path, {"asked": "run"}))
    assert "No such chart" in pages.words(pages.signed_in("Ann").get(path, {"show": "<b>run"}))


def test_a_player_out_of_turn_finds_a_tile_tries_it_and_keeps_it(site, screen):
    game = pages.start(PHASE_3)
    site.visit(screen, f"/games/{game.pk}/", pages.member("Ben"))
    screen.get_by_role("link", name="Charts and trials").click()
    for words in ("map J2", "try LV: lay J2", "auto plan LV"):
        assert faults(screen) == []
        with screen.expect_navigation():
            screen.get_by_role("button", name=words).first.click()

    assert game.holders()[1].standing_orders.get().text.startswith("plan LV: ")


def test_a_whole_turn_is_drafted_by_one_click(site, screen):
    game = pages.start(PHASE_3)
    best = game.match().prompt(0).choices[0]
    site.visit(screen, f"/games/{game.pk}/", pages.member("Ann"))
    assert faults(screen) == []

    screen.get_by_role("button", name=best.order).first.click()
    expect(screen.get_by_text("That is your turn.")).to_be_visible()
    with screen.expect_navigation():
        screen.get_by_role("button", name="Send orders").click()

    assert ledger.record(game).orders[-1].text == "done"
