"""Mails in Chromium, at a phone's size."""

import pytest

from tests.support.browser import faults
from tests.support.phone_mail import measure, show
from tests.support.railways import HEADER, OPERATING, PHASE_3
from tests.support.records import BUS, CARDS

pytestmark = pytest.mark.usefixtures("with_pictures")

STOCK_ROUND = OPERATING + "Ann: done\nBen: done\nCy: pass"


@pytest.mark.parametrize(
    "record",
    [BUS, CARDS, HEADER, STOCK_ROUND, PHASE_3],
    ids=["bus", "cards", "auction", "shares", "track"],
)
def test_a_turn_is_short_an_update_shorter_and_a_refusal_one_screen(club, phone, record):
    club.start(record)
    club.reply("Ann", "status")
    club.reply("Ben", "status")
    turn, update = (measure(phone, club.latest(name).as_bytes()) for name in ("Ann", "Ben"))
    (refusal,) = club.reply("Ann", f"{club.game.rules.grammar.forms[0].verbs[0]} 999")

    assert update.screens < min(turn.screens, 2.5)
    assert turn.screens <= 3.5
    assert turn.first_tap <= 1.25
    assert measure(phone, refusal.as_bytes()).screens <= 1


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_mail_is_legible_in_either_style(club, phone, scheme):
    club.start(PHASE_3)
    phone.emulate_media(color_scheme=scheme)
    for mail in [club.latest("Ann"), *club.reply("Ann", "lay F8 9")]:
        show(phone, mail.as_bytes())

        paper = phone.evaluate("getComputedStyle(document.querySelector('.sheet')).backgroundColor")
        assert (paper == "rgb(255, 255, 255)") == (scheme == "light")
        assert [fault for fault in faults(phone) if not fault.startswith("document-title")] == []
