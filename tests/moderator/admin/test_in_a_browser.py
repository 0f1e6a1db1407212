"""A secretary makes each kind of correction, and each time play goes on by mail."""

import pytest
from playwright.sync_api import expect

from games import audit
from games.models import Player
from moderator import members
from moderator.models import ClubClock, IncomingMail, OutgoingMail, PendingCorrection, Question
from tests.support.browser import faults
from tests.support.desk import BUILT, Desk
from tests.support.post import address, kind, prose_of, reply_to
from tests.support.records import CARDS

DEALT = CARDS + "Ann: start 1\nAnn: take red-yellow\nBen: start 7\nBen: take deck\n"


class Secretary:
    def __init__(self, club, site, page):
        self.club, self.site, self.page = club, site, page
        self.player = club.appoint("Mo")

    def open(self, link, entry=None):
        self.site.visit(self.page, f"/panel/games/{self.club.game.pk}/", self.player)
        within = self.page.locator(f"#entry-{entry}") if entry else self.page
        within.get_by_role("link", name=link, exact=True).click()

    def preview(self, link, entry=None, fill=(), choose=()):
        self.open(link, entry)
        for label, value in dict(fill).items():
            self.page.get_by_label(label).fill(value)
        for label, value in dict(choose).items():
            self.page.get_by_label(label, exact=True).select_option(label=value)
        self.page.get_by_label("Your reason").fill(f"Asked for: {link}")
        self.press("Preview")
        expect(self.page.locator(".sides img").first).to_be_visible()

    def correct(self, link, entry=None, **answers):
        self.preview(link, entry, **answers)
        self.press("Make this correction")
        expect(self.page.get_by_role("status")).to_contain_text("The correction is made")
        expect(self.page.get_by_text("Ledger verifies")).to_be_visible()
        told = prose_of(self.club.latest("Ann"))
        assert f'That was done by Mo. The reason given: "Asked for: {link}"' in told

    def press(self, button):
        self.page.get_by_role("button", name=button, exact=True).click()

    def play_goes_on(self):
        game = self.club.game
        game.refresh_from_db()
        match, count = game.match(), game.order_count
        self.club.reply(match.names[match.to_move], str(match.title.bot(match.position)))
        game.refresh_from_db()
        assert (self.club.outcomes[-1], game.order_count > count) == ("played", True)
        audit.verify(game.pk)


@pytest.fixture
def mo(club, site, phone):
    return Secretary(club, site, phone)


def test_correcting_the_past(club, mo):
    game = club.start(DEALT + "Ann: drive 2\nBen: drive 5\n")

    mo.preview("Replace", entry=2, fill={"The order as it should be": "start 12"})
    expect(mo.page.get_by_text("no longer stands is entry 6")).to_be_visible()
    expect(mo.page.get_by_text("3 later orders still stand")).to_be_visible()
    assert faults(mo.page) == []
    mo.play_goes_on()
    mo.press("Make this correction")
    expect(mo.page.get_by_role("status")).to_contain_text("moved on since your preview")
    mo.press("Make this correction")
    expect(mo.page.get_by_role("status")).to_contain_text("The correction is made")
    assert club.orders == ["start 12", "take red-yellow", "start 7", "take deck"]
    mo.play_goes_on()

    mo.correct("Strike", entry=game.head_number)
    assert len(club.orders) == 4
    mo.play_goes_on()

    before = club.orders
    mo.correct("Roll back to here", entry=3)
    assert "The fresh shuffle of entry" in prose_of(club.latest("Ben"))
    rollback = game.entries.last().number
    mo.play_goes_on()

    mo.correct("Undo this correction", entry=rollback)
    assert club.orders == before
    assert faults(mo.page) == []
    mo.play_goes_on()


def test_correcting_the_present(club, mo):
    members.trusted("Dee", address("Dee"))
    game = club.start(DEALT)

    mo.correct("Enter orders", fill={"Orders": "drive 2"})
    mo.play_goes_on()

    mo.correct("Change a score", fill={"Score": "3"}, choose={"Player": "Ben"})
    mo.play_goes_on()

    mo.correct("Replace Ben", choose={"Who takes the seat": "Dee (dee@example.org)"})
    assert "You take over from Ben" in prose_of(club.latest("Dee"))
    while kind(club.latest("Dee")) != "turn":
        mo.play_goes_on()
    mo.play_goes_on()

    mo.correct("End with places")
    assert kind(club.latest("Ann")) == "result"
    mo.correct("Reopen the game")
    mo.play_goes_on()

    mo.correct("Cancel the game")
    assert "The game is cancelled" in prose_of(club.latest("Ann"))
    mo.correct("Reopen the game")
    mo.correct("Replace Dee")
    assert game.holders()[1].is_bot
    mo.play_goes_on()


def test_the_clock(club, mo):
    club.start(DEALT)
    first_mail = club.latest("Ann")

    mo.correct("Set the time limit", fill={"Time limit": "2 days"})
    mo.correct("Pause the clock")
    assert "The clock is paused" in prose_of(club.latest("Ben"))
    mo.correct("Restart the clock")
    mo.correct("Extend the deadline", fill={"More time": "3"})

    club.receive(reply_to(first_mail, "drive 2"))
    assert club.outcomes == ["played"]


def test_a_moderator_who_plays_moves_cash_with_agreement(club, mo):
    club.start("title: 18chesapeake\nplayers: Mo, Ann\nvanderbilt: C&A")
    cash = {"fill": {"Amount": "50"}, "choose": {"To": "Mo ($1200)"}}

    mo.preview("Move cash", **cash)
    mo.press("Ask for agreement")
    expect(mo.page.get_by_role("status")).to_contain_text("A mail asks Ann to agree")
    club.reply("Ann", "agree")
    assert "$50 was moved from the bank to Mo" in prose_of(club.latest("Ann"))
    mo.play_goes_on()

    ned = members.trusted("Ned", address("Ned"))
    ned.is_moderator = True
    ned.save()
    mo.preview("Roll back to here", entry=1)
    mo.press("Ask for agreement")
    expect(mo.page.get_by_role("status")).to_contain_text("A mail asks Ned to agree")
    link = f"/panel/corrections/{PendingCorrection.objects.get().pk}/"
    assert link in prose_of(club.latest("Ned"))
    mo.site.visit(mo.page, link, ned)
    mo.press("Approve it")
    expect(mo.page.get_by_text("with Ned's approval")).to_be_visible()
    mo.play_goes_on()


def test_no_lasting_action_is_done_on_one_tap(site, phone, monkeypatch):
    def tap(button):
        phone.get_by_role("button", name=button, exact=True).click()

    def stored():
        tables = (Player, IncomingMail, OutgoingMail, Question, ClubClock)
        return [list(model.objects.order_by("pk").values()) for model in tables]

    monkeypatch.setattr("moderator.jobs.queueing.enqueue", lambda *_: None)  # No mail need go.
    desk = Desk()
    desk.start(BUILT)
    desk.reply("Cy", "moderator Is it my turn?")
    first, second = (desk.reply("Ben", f"build pub {n}", sender="b@work.example") for n in (21, 22))
    cy, asked = desk.member("Cy").pk, Question.objects.get(kind="help").pk

    for path, button, consequence, confirmation in [
        (f"mail/{first.pk}/", "Discard", 'asks for "build pub 21"', "Discard it"),
        (f"mail/{second.pk}/", "Release", "done at once", "Release it"),
        (f"questions/{asked}/", "It needs none", "Cy gets no mail", "Leave it unanswered"),
        ("games/", "Pause all clocks", "Players can still move", "Pause them"),
        (f"members/{cy}/", "Save the address", "a fresh mail", "Send it there"),
        (f"members/{cy}/", "Make a moderator", "erase any member", "Make them a moderator"),
        (f"members/{cy}/", "Stop being a moderator", "lose the panel", "Stop them"),
        (f"members/{cy}/", "Suspend", f"cannot move in {desk.game}", "Suspend them"),
    ]:
        site.visit(phone, f"/panel/{path}", desk.moderator)
        before = stored()
        tap(button)
        expect(phone.get_by_text(consequence)).to_be_visible()
        assert (stored(), faults(phone)) == (before, [])
        tap(confirmation)
        expect(phone.locator(".notice.success[role=status]")).to_be_visible()
        assert stored() != before

    assert (desk.handled(first).outcome, desk.orders[-1]) == ("discarded", "build pub 22")
