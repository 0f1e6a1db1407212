"""Names in any script: kept as they are written, and found however they are typed."""

from email.utils import formataddr

import pytest
from hypothesis import given
from hypothesis import strategies as st

from games import ledger
from games.rules import record
from games.rules.grammar import tidy
from moderator import members
from moderator.accounts.mentions import Mentions
from tests.support.desk import BUILT
from tests.support.post import address, letter, prose_of

PERSIAN = "علی\u200cرضا"
FAMILY = "👨\u200d👩\u200d👧\u200d👦"


@pytest.mark.parametrize(
    "name",
    [PERSIAN, f"Ann {FAMILY}", "Bo 🏳\ufe0f\u200d🌈", "Cy 👩🏽\u200d🚀", "ශ්\u200dරී", "അവന്\u200d"],
)
def test_a_name_keeps_the_joiners_that_it_needs(name):
    assert (tidy(name), members.name_problem(name)) == (name, None)


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        ("A\u200dn\u200cn", "Ann"),
        ("Zoë\u200dé", "Zoëé"),
        ("\u200cعلی\u200c", "علی"),
        ("علی\u200c\u200c\u200dرضا", PERSIAN),
        ("Ann \u202eneB\u2066\u200b\r\nBcc", "Ann neB Bcc"),
        ("\u200d", ""),
    ],
)
def test_marks_that_only_hide_or_turn_letters_are_dropped(written, kept):
    assert tidy(written) == kept


@given(st.text("a ع👩\ufe0f\u200b\u200c\u200d", max_size=8))
def test_a_tidy_name_stays_as_it_is(text):
    assert tidy(tidy(text)) == tidy(text)


def test_such_a_name_goes_through_mail_and_a_record(club):
    game = club.start(BUILT)

    club.reply("Ben", f"name {PERSIAN} {FAMILY}")
    club.reply("Ben", "build pub 22")

    assert f"{PERSIAN} {FAMILY} built a pub" in prose_of(club.latest("Ann"))
    assert record.parse(str(ledger.record(game))).players[1] == f"{PERSIAN} {FAMILY}"


def test_erasure_finds_a_name_with_or_without_its_joiner():
    bare = PERSIAN.replace("\u200c", "")

    for name in (PERSIAN, bare):
        left = Mentions([name], ["a@example.org"], []).without([PERSIAN, bare])
        assert left == ["a former member"] * 2


def found(desk, page, text):
    return list(desk.browser().get(f"/panel/{page}/", {"q": text}).context["page"])


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("Hans Ørsted", "ørsted"),
        ("Hans Ørsted", "ORSTED hans"),
        ("Zoë Groß", "zoe\u0308 GROSS"),
        ("Σοφίας", "ΣΟΦΙΑΣ"),
        ("Işık", "IŞIK"),
        ("Жанна", "жан"),
        ("Pat O'Neil", "o\u2019neil"),
        (PERSIAN, "علیرضا"),
    ],
)
def test_every_search_finds_a_name_however_it_is_typed(desk, name, typed):
    desk.start(BUILT)
    theirs = desk.reply("Ben", f"name {name}")
    desk.reply("Ann", "status")
    ben = members.with_address(address("Ben"))

    assert found(desk, "members", typed) == [ben]
    assert found(desk, "mail", typed) == [theirs]
    assert {mail.holder.player for mail in found(desk, "mail/sent", typed)} == {ben}


def test_a_search_for_a_player_finds_what_they_sent_from_an_unknown_address(desk):
    desk.start(BUILT)
    held = desk.reply("Ben", "build pub 22", sender="desk7@work.example")
    astray = desk.receive(letter(formataddr(("Bén Lee", "bl@work.example")), "build pub 22"))
    desk.receive(letter("Spam <spam@else.example>", "Dear Ben"))

    assert (held.outcome, astray.outcome) == ("held", "unknown sender")
    assert found(desk, "mail", "ben") == [astray, held]
    assert found(desk, "mail", address("Ben")) == found(desk, "mail", "DESK7") == [held]
    assert "For Ben's seat" in desk.browser().get("/panel/mail/").text
