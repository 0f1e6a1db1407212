"""What only a browser shows of a game's page: what stays on the screen, and what is kept."""

import pytest
from playwright.sync_api import expect

from games.models import Source
from moderator.management import demo
from tests.support import acting
from tests.support.browser import faults
from tests.support.clicking import press, send
from tests.support.pages import member, start
from tests.support.railways import OPERATING, SECOND_SET
from tests.support.records import BUS, CARDS

pytestmark = pytest.mark.usefixtures("no_workers")

PLAYED = "Your orders were played."
WHERE_BUTTONS_ARE = "[earlier, later].map((each) => each.getBoundingClientRect().toJSON())"


def visit(site, page, game, name="Ann"):
    site.visit(page, f"/games/{game.pk}/", member(name))


def expect_uncovered(locator):
    """Waits until the middle of an element is on the screen, with nothing over it."""
    is_on_top = """element => {
        const { x, y, width, height } = element.getBoundingClientRect();
        return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    }"""
    locator.page.wait_for_function(is_on_top, arg=locator.element_handle())


@pytest.mark.parametrize("way", ["click", "type"])
def test_played_is_not_said_above_orders_that_have_not_been_sent(site, phone, way):
    visit(site, phone, start(BUS))
    phone.get_by_label("Your orders").fill("build pub 15")
    send(phone)
    expect(phone.get_by_text(f"{PLAYED} It is your move again.")).to_be_visible()

    if way == "click":
        press(phone, "16")
    else:
        phone.get_by_label("Your orders").fill("build home 16")

    expect(phone.get_by_text(PLAYED)).to_have_count(0)


def test_played_does_not_stay_up_once_the_game_moves_on(site, phone):
    game = start(BUS)
    visit(site, phone, game)
    phone.get_by_label("Your orders").fill("build pub 15; build home 16")
    send(phone)

    acting.submit(game.holders()[1], ["build pub 21"], seen=3, source=Source.MAIL)

    expect(phone.locator("#log")).to_contain_text("Ben built a pub at 21.")
    expect(phone.get_by_text(PLAYED)).to_have_count(0)


def test_a_refusal_is_shown_at_the_top_with_the_orders_kept(site, phone):
    game = start(BUS)
    visit(site, phone, game)
    phone.get_by_label("Your orders").fill("build pub 1")

    phone.get_by_role("button", name="Send orders").click()

    expect(phone.get_by_text("Nothing was played.")).to_be_in_viewport()
    expect(phone.get_by_label("Your orders")).to_have_value("build pub 1")
    assert phone.url.endswith(f"/games/{game.pk}/")


def test_the_board_and_the_figures_stay_on_a_phones_screen_with_the_choices(site, phone):
    visit(site, phone, start(OPERATING + SECOND_SET))

    for name, then in (("F8", "Tile X2"), ("Tile X2", "NE-SE-S-SW-NW")):
        press(phone, name)
        expect_uncovered(phone.locator("#menu").get_by_role("button", name=then, exact=True))
        expect_uncovered(phone.locator(".figures").first)
        expect(phone.locator("#board-map")).to_be_in_viewport(ratio=1)

    assert faults(phone) == []
    phone.locator("#question").scroll_into_view_if_needed()
    expect(phone.locator("#board-map")).not_to_be_in_viewport()


def test_the_cards_of_bus_come_into_view_when_one_is_to_be_taken(site, screen):
    visit(site, screen, start(CARDS))

    screen.locator(".spot").first.click()

    expect(screen.locator("#menu")).to_contain_text("Take deck")
    for choice in screen.locator(".spot, #menu .clicks button").all():
        expect_uncovered(choice)


@pytest.mark.parametrize("text", [CARDS, OPERATING], ids=["cards", "railway"])
def test_the_history_buttons_keep_their_place_and_the_present_has_the_plain_address(
    site, screen, text
):
    game = start(text)
    demo.play(game, turns=2)
    game.refresh_from_db()
    visit(site, screen, game, game.holders()[game.to_move].name)
    back, on = (screen.get_by_role("link", name=f"One step {way}") for way in ("back", "on"))
    places, head = screen.evaluate(WHERE_BUTTONS_ARE), game.head_number

    for button, at in [*((back, head - n) for n in (1, 2, 3)), (on, head - 2), (on, head - 1)]:
        button.click()
        expect(screen.locator("#moment")).to_contain_text(f"Entry {at} of")
        expect(screen).to_have_url(f"{site.url}/games/{game.pk}/?at={at}")
        expect(screen.get_by_role("slider")).to_have_value(str(at))
        assert screen.evaluate(WHERE_BUTTONS_ARE) == places
    on.click()

    expect(screen.get_by_role("heading", name="Your move")).to_be_visible()
    expect(screen).to_have_url(f"{site.url}/games/{game.pk}/")
    assert screen.evaluate(WHERE_BUTTONS_ARE) == places


def test_with_no_network_the_page_stays_and_the_orders_can_be_sent_later(site, phone):
    visit(site, phone, start(BUS))
    phone.get_by_label("Your orders").fill("build pub 15")
    expect(phone.locator("#preview")).to_contain_text("Ann built a pub at 15.")

    phone.context.set_offline(True)
    phone.get_by_role("button", name="Send orders").click()

    expect(phone.get_by_text("That did not get through")).to_be_in_viewport()
    expect(phone.get_by_label("Your orders")).to_have_value("build pub 15")
    assert faults(phone) == []
    phone.context.set_offline(False)
    phone.get_by_role("button", name="OK").click()
    send(phone)


def test_with_no_network_any_other_form_stays_too(site, phone):
    site.visit(phone, "/games/new/?title=bus", member("Ann"))
    phone.get_by_label("Its name").fill("Fridays")

    phone.context.set_offline(True)
    phone.get_by_role("button", name="Create the game").click()
    expect(phone.get_by_text("That did not get through")).to_be_in_viewport()

    # A laptop with no network can still reach a site that runs on it.
    phone.context.set_offline(False)
    phone.evaluate("Object.defineProperty(navigator, 'onLine', { value: false })")
    phone.get_by_role("button", name="Create the game").click()
    expect(phone.get_by_role("heading", name="Fridays")).to_be_visible()


@pytest.mark.parametrize("signs_out", [True, False])
@pytest.mark.usefixtures("open_club")
def test_no_draft_is_left_for_the_next_member_in_the_tab(site, desktop, signs_out):
    game = start(BUS)
    visit(site, desktop, game)
    for box in desktop.locator(".typed, #orders").all():
        box.fill("a secret")

    if signs_out:
        desktop.get_by_role("button", name="Sign out").click()
        expect(desktop.get_by_role("link", name="Sign in", exact=True)).to_be_visible()
        assert desktop.evaluate("sessionStorage.length") == 0
        desktop.go_back()
        expect(desktop.locator("#log")).to_be_visible()
        expect(desktop.locator(".typed")).to_have_count(0)
    visit(site, desktop, game, "Ben")

    assert [box.input_value() for box in desktop.locator(".typed").all()] == [""] * 4
    assert "secret" not in desktop.evaluate("JSON.stringify(sessionStorage)")


def test_a_second_tab_lets_go_of_a_members_secrets_when_another_signs_in(site, desktop):
    game = start(BUS)
    game.holders()[0].notes.create(text="a secret")
    visit(site, desktop, game)
    expect(desktop.get_by_text("a secret")).to_have_count(1)

    visit(site, desktop.context.new_page(), game, "Ben")

    expect(desktop.get_by_text("a secret")).to_have_count(0)
