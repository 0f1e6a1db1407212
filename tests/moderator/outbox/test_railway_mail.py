"""The turn mail of 18Chesapeake fits the moment."""

from dataclasses import replace

import pytest

from games.rules import loading
from moderator.outbox import pictures
from tests.support.post import html_of, prose_of
from tests.support.railways import HEADER, OPERATING, PHASE_3

GMAIL_CLIPS_AT = 102_000


def picture_names(mail):
    return [part.get_filename() for part in mail.walk() if part.get_content_maintype() == "image"]


@pytest.mark.parametrize(
    ("record", "name", "facts", "shown"),
    [
        (
            HEADER + "Ann: bid P3 60\nBen: pass\nCy: pass",
            "Ann",
            ["You have $740 free", "Standing: Ann $60", 'Write "bid P2 45"'],
            ["holdings.png", "map.png"],
        ),
        (
            OPERATING + "Ann: done\nBen: done\nCy: pass",
            "Ann",
            ['"buy LV ipo" for $80', '"sell B&O 3" for $255', "certificates 6 of 20"],
            ["holdings.png", "market.png", "map.png"],
        ),
        (
            PHASE_3,
            "Ann",
            ["the best run earns $60", "$6 a share", '"token F8" for $40', '"train 3" ($180)'],
            ["map.png", "holdings.png", "market.png", "tiles.png"],
        ),
    ],
    ids=["auction", "stock round", "company"],
)
def test_the_text_alone_has_what_the_turn_needs(club, record, name, facts, shown):
    club.start(record)
    mail = club.latest(name)

    assert [fact for fact in facts if fact not in prose_of(mail)] == []
    assert picture_names(mail) == shown


def test_a_trade_redraws_the_holdings_and_market_once_and_the_map_not_at_all(club):
    club.start(OPERATING + "Ann: done\nBen: done\nCy: pass")
    pictures._rendered.cache_clear()
    club.reply("Ann", "buy LV")
    drawn = pictures._rendered.cache_info().misses

    club.reply("Ben", "buy B&O")

    assert (drawn, pictures._rendered.cache_info().misses - drawn) == (3, 2)


@pytest.mark.parametrize("orders", [300, 420, 540])
def test_no_mail_of_a_real_game_nears_gmails_clipping(club, shared, orders):
    record = loading.load((shared / "games/18chesapeake/real-3055.txt").read_bytes())

    club.start(str(replace(record, orders=record.orders[:orders])))

    assert max(len(html_of(mail).encode()) for mail in club.post.mails) < GMAIL_CLIPS_AT / 2
