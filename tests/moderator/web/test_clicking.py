"""Games played in Chromium by clicks alone, at a phone's width and a desktop's."""

import pytest
from playwright.sync_api import expect

from games.models import Source
from games.rules.eighteen.position import Round
from moderator.actions import chat, motions
from tests.support import acting
from tests.support.browser import faults
from tests.support.clicking import press, send, settled
from tests.support.pages import member, start
from tests.support.railways import HEADER, OPERATING, SECOND_SET
from tests.support.records import BUS, CARDS

pytestmark = pytest.mark.usefixtures("no_workers")


def runs_of_clicks(menu):
    for number, click in enumerate(menu.clicks):
        for rest in runs_of_clicks(click.then) if click.then else [[]]:
            yield [(number, click), *rest]


def outcome(match, order):
    after = match.copy()
    after.submit(match.to_move, [order])
    return after.title.state(after.position, after.names)


def click_a_turn(page, game):
    """Do what the bot would, on the board wherever the board offers it. Gives the spots used."""
    game.refresh_from_db()
    match, spots = game.match(), 0
    title, seat, turn = match.title, match.to_move, match.title.turn(match.position)
    while match.to_move == seat and title.turn(match.position) == turn:
        order = str(title.bot(match.position))
        wanted, amount = outcome(match, order), order.split()[-1]
        run = next(
            run
            for run in runs_of_clicks(title.clicks(match.position, []))
            if (last := run[-1][1]).order
            and (
                f"{last.order} {amount}" == order
                if last.amounts
                else outcome(match, last.order) == wanted
            )
        )
        for number, click in run:
            settled(
                page,
                page.locator(f"{'.spot' if click.spot else 'button'}[data-click='{number}']").click,
            )
            spots += bool(click.spot)
        if run[-1][1].amounts:
            page.get_by_label("how much").fill(amount)
            press(page, "Add")
        match.submit(seat, [order])
    send(page)
    game.refresh_from_db()
    return spots


def own_orders(game):
    return [entry.payload["order"] for entry in game.entries.filter(source=Source.WEB)]


def test_a_whole_game_of_bus_the_card_game(site, desktop):
    game = start(CARDS, bots=["Ben"])
    site.visit(desktop, f"/games/{game.pk}/", member("Ann"))
    assert faults(desktop) == []

    spots = 0
    while game.to_move is not None:
        spots += click_a_turn(desktop, game)

    assert spots >= len(own_orders(game)) * 0.7 > 7
    expect(desktop.get_by_role("img", name="Points through the game")).to_be_visible()
    assert faults(desktop) == []


def test_a_round_of_bus(site, phone):
    game = start(BUS, bots=["Ben", "Cy"])
    site.visit(phone, f"/games/{game.pk}/", member("Ann"))
    phone.emulate_media(color_scheme="dark")
    assert faults(phone) == []

    while game.match().position.round < 2:
        click_a_turn(phone, game)

    assert {order.split()[0] for order in own_orders(game)} >= {"build", "line", "action", "pass"}
    assert faults(phone) == []


def test_an_auction_and_a_stock_turn_of_18chesapeake(site, screen):
    game = start(HEADER, bots=["Ben", "Cy"])
    site.visit(screen, f"/games/{game.pk}/", member("Ann"))

    press(screen, "Bid on P5")
    assert faults(screen) == []
    screen.keyboard.type("110")
    settled(screen, lambda: screen.keyboard.press("Enter"))
    send(screen)
    while game.match().position.round is Round.AUCTION:
        click_a_turn(screen, game)
    assert faults(screen) == []
    press(screen, "PRR")
    press(screen, "Par at $70")
    send(screen)
    settled(screen, screen.locator(".spot").first.click)

    assert (own_orders(game)[0], own_orders(game)[-1]) == ("bid P5 110", "par PRR 70")
    expect(screen.get_by_role("button", name="Buy from the IPO")).to_be_visible()


def test_a_company_turn_of_18chesapeake(site, screen):
    game = start(OPERATING + SECOND_SET)
    site.visit(screen, f"/games/{game.pk}/", game.holders()[game.to_move].player)
    board = screen.locator("#board-map")
    expect(board).to_contain_text("best run")

    settled(screen, board.locator(".spot").nth(1).click)
    assert faults(screen) == []
    settled(screen, screen.locator("#menu button[name=choose]").first.click)
    expect(screen.locator("#menu")).to_contain_text("Which way round?")
    settled(screen, screen.locator("#menu button[name=add]").last.click)
    for name in ("Run for $", "Pay", "3-train", "Done"):
        press(screen, name)

    assert screen.get_by_label("Your orders").input_value().endswith("run\npay\ntrain 3\ndone")
    assert faults(screen) == []
    send(screen)
    assert [order.split()[0] for order in own_orders(game)] == [
        "lay",
        "run",
        "pay",
        "train",
        "done",
    ]


def test_typing_previews_and_the_keyboard_alone_can_move(site, desktop):
    game = start(BUS)
    site.visit(desktop, f"/games/{game.pk}/", member("Ann"))

    desktop.get_by_label("Your orders").press_sequentially("build pub 1")
    expect(desktop.locator("#preview")).to_contain_text("Lowest sites first")
    desktop.keyboard.type("5")
    expect(desktop.locator("#preview")).to_contain_text("Ann built a pub at 15.")
    desktop.locator("#menu button").first.focus()
    settled(desktop, lambda: desktop.keyboard.press("Enter"))
    for key in ("Tab", "Tab"):
        desktop.keyboard.press(key)
    settled(desktop, lambda: desktop.keyboard.press("Enter"))
    expect(desktop.get_by_role("button", name="Send orders")).to_be_focused()
    desktop.keyboard.press("Enter")

    expect(desktop.get_by_text("Ben to move").first).to_be_visible()
    assert [order.split()[1] for order in own_orders(game)] == ["pub", "home"]


def test_the_page_follows_the_game_and_keeps_what_was_typed(site, desktop):
    game = start(BUS)
    ann = game.holders()[0]
    site.visit(desktop, f"/games/{game.pk}/", member("Ben"))
    desktop.get_by_label("A new note").fill("half a thought")
    desktop.get_by_role("button", name="Zoom in").click()
    width = desktop.locator(".board.shown > svg").bounding_box()["width"]

    acting.submit(ann, ["build pub 15", "build home 16"], seen=1, source=Source.MAIL)
    expect(desktop.locator("#status")).to_contain_text("Your turn")
    desktop.get_by_label("Your orders").fill("build pub 21")
    chat.say(acting.actor(ann), "Hurry up")
    expect(desktop.locator("#said")).to_contain_text("Hurry up")
    motions.undo(acting.actor(ann)).or_raise()

    expect(desktop.get_by_text("The game has moved on since you began")).to_be_visible()
    expect(desktop.get_by_label("Your orders")).to_have_value("build pub 21")
    expect(desktop.get_by_label("A new note")).to_have_value("half a thought")
    assert desktop.locator(".board.shown > svg").bounding_box()["width"] >= width > 700


@pytest.mark.usefixtures("open_club")
def test_stepping_and_sliding_through_the_history(site, phone):
    game = start(BUS + "Ann: build pub 15; build home 16\n")
    site.visit(phone, f"/games/{game.pk}/")

    phone.get_by_role("link", name="One step back").click()
    expect(phone.locator("#moment")).to_contain_text("Ann built a pub at 15.")
    assert phone.url.endswith("?at=2")
    phone.get_by_role("slider").fill("1")
    expect(phone.locator("#moment")).to_contain_text("The game began")
    phone.get_by_role("link", name="One step on").click()

    expect(phone.locator("#moment")).to_contain_text("Entry 2 of 3")
    assert faults(phone) == []


def test_a_draft_outlives_the_history_a_request_a_reload_and_signing_in_again(site, desktop):
    game = start(BUS + "Ann: build pub 15; build home 16\n")
    path, ben = f"/games/{game.pk}/", member("Ben")
    site.visit(desktop, path, ben)
    preview = desktop.locator("#preview")
    desktop.get_by_label("Your orders").fill("build pub 21")

    def is_kept():
        expect(preview.get_by_text("Ben built a pub at 21.")).to_be_visible()
        expect(desktop.locator(".htmx-request:not(#pulse)")).to_have_count(0)

    is_kept()
    desktop.get_by_role("link", name="One step back").click()
    expect(preview).to_be_hidden()
    desktop.get_by_role("slider").fill("3")
    is_kept()
    motions.end_game(acting.actor(game.holders()[0]))
    expect(desktop.get_by_role("button", name="Agree")).to_be_visible()
    is_kept()
    desktop.reload()
    is_kept()
    desktop.context.clear_cookies(name="sessionid")
    desktop.locator("#menu button").first.click()
    expect(desktop.get_by_text("Nothing was done, as you are signed out")).to_be_visible()
    site.visit(desktop, path, ben)
    is_kept()


def test_a_double_click_sends_a_form_once(site, desktop):
    site.visit(desktop, "/games/new/?title=bus", member("Ann"))

    were_stopped = desktop.evaluate(
        """() => [1, 2].map(() => !document.querySelector("main form").dispatchEvent(
            new SubmitEvent("submit", {bubbles: true, cancelable: true})))"""
    )

    assert were_stopped == [False, True]
