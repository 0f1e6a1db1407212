"""A newcomer with a phone, from the printed link to a few moves, against the real service."""

from playwright.sync_api import expect

from tests.support.browser import fits


def test_from_the_printed_link_to_playing_by_the_built_in_mailbox(service, phone):
    service.start()
    mail = phone.frame_locator("iframe")

    phone.goto(service.sign_in_link)
    phone.get_by_label("Your name").fill("Sam")
    phone.get_by_role("button", name="Sign in").click()
    phone.get_by_role("button", name="Practise BUS, the card game by mail").click()
    expect(mail.locator("h1")).to_have_text("Your turn, Sam.")
    picture = mail.locator("img").first
    assert picture.evaluate("image => image.decode().then(() => image.naturalWidth)")
    assert fits(phone)
    assert fits(phone.frames[1])
    expect(phone.get_by_role("link", name="Open this game's board")).to_be_visible()

    mail.get_by_role("link", name="Send start").first.click()
    expect(phone.get_by_label("Your orders")).to_contain_text("start")
    whole_turn = phone.get_by_label("Your orders").input_value()
    phone.get_by_label("Your orders").fill(whole_turn.split(",")[0])
    phone.get_by_role("button", name="Send reply").click()
    expect(mail.get_by_text("Sam started at the stop")).to_be_visible()

    phone.get_by_label("Your orders").fill("drive 1")
    phone.get_by_role("button", name="Send reply").click()
    expect(mail.locator("h1")).to_contain_text("Nothing was played.")

    phone.get_by_label("Your orders").fill("take deck")
    phone.get_by_role("button", name="Send reply").click()
    expect(mail.get_by_text("Tess (bot) started")).to_be_visible()

    mail.get_by_role("link", name="The board and the whole log").click()
    expect(phone.locator(".log")).to_contain_text("Sam drew")
    assert fits(phone)

    phone.goto(phone.url.split("/games/")[0] + "/games/new/")
    phone.get_by_role("button", name="Practise on the board: Bus", exact=True).click()
    expect(phone.get_by_role("heading", name="Your move")).to_be_visible()
