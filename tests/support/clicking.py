"""Using a game's page in a browser."""

from playwright.sync_api import expect


def settled(page, action):
    """Do something that htmx answers, and wait until the answer is in the page."""
    page.evaluate("document.querySelector('#menu').dataset.old = 'yes'")
    action()
    expect(page.locator("#menu[data-old]")).to_have_count(0)
    expect(page.locator(".htmx-settling, .htmx-request:not(#pulse)")).to_have_count(0)


def press(page, name):
    settled(page, page.locator("#menu").get_by_role("button", name=name).first.click)


def send(page):
    with page.expect_navigation():
        page.get_by_role("button", name="Send orders").click()
    expect(page.get_by_text("Your orders were played.")).to_be_visible()
