"""A secretary with a new installation and a list of friends, against the real service."""

from playwright.sync_api import expect

from tests.support.browser import faults
from tests.support.post import kind, prose_of, recipient
from tests.support.waiting import eventually

ROSTER = """Tuesday players
ANN SMITH <Ann@Example.org>
Ben Ng, ben@example.org
Cy, cy@example
dee@example.org

Ann Smith; ann@example.org
"""


def test_from_an_empty_installation_and_a_pasted_roster_to_the_first_turn_mails(
    service, post, phone
):
    service.mail_through(post).start()
    phone.goto(service.sign_in_link)
    phone.get_by_label("Your name").fill("Sam")
    phone.get_by_label("address").fill("sam@example.org")
    phone.get_by_role("button", name="Sign in").click()

    phone.get_by_role("link", name="Leagues").first.click()
    phone.get_by_role("link", name="New league").click()
    phone.get_by_label("Name", exact=True).fill("Tuesday League")
    phone.get_by_label("Title and table size").select_option("BUS, the card game at tables of 3")
    assert faults(phone) == []
    phone.get_by_role("button", name="Set it up").click()

    phone.get_by_label("Paste names and addresses").fill(ROSTER)
    phone.get_by_role("button", name="Preview").click()
    expect(phone.get_by_text("That is not a whole mail address")).to_be_visible()
    expect(phone.get_by_text("It repeats row 2")).to_be_visible()
    assert faults(phone) == []
    phone.get_by_role("button", name="Add the players").click()
    # League mail never holds up a game's, so a season begun at once could overtake the welcomes.
    eventually(lambda: sum(kind(mail) == "league" for mail in post.mails) == 3)

    phone.get_by_role("link", name="Preview the schedule").click()
    expect(phone.get_by_text("Any two players meet 4 times")).to_be_visible()
    assert faults(phone) == []
    phone.get_by_role("button", name="Begin the season now").click()
    expect(phone.get_by_text("Season 1 has begun")).to_be_visible()

    eventually(lambda: len({m["X-Turnpost-Game"] for m in post.mails if kind(m) == "turn"}) == 2)
    eventually(lambda: sum(kind(mail) == "league" for mail in post.mails) == 6)
    for turn in (mail for mail in post.mails if kind(mail) == "turn"):
        assert "Tuesday League, season 1, table 1." in turn["Subject"]
        first = next(mail for mail in post.mails if recipient(mail) == recipient(turn))
        assert "Sam has entered you in Tuesday League" in prose_of(first)

    phone.get_by_role("link", name="See its pages").click()
    for tab in ("Cross-table", "Schedule", "Now"):
        phone.get_by_role("navigation", name="This league").get_by_text(tab).click()
        expect(phone.get_by_text("Ann Smith").first).to_be_visible()
        assert faults(phone) == []
