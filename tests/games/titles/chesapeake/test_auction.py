import pytest

from tests.support.railways import AUCTION, HEADER
from tests.support.records import Table

ALL_PASS = "Ben: pass\nCy: pass\nAnn: pass\n"


def cash(table):
    return [player["cash"] for player in table.state["players"].values()]


def test_only_leading_bids_tie_up_cash():
    table = Table(HEADER + "Ann: bid P6 700\nBen: pass\nCy: pass")
    assert "you have $100 free" in table.refusal("Ann: bid P5 105").problem

    table.play("Ann: pass\nBen: bid P6 705\nCy: pass\nAnn: bid P5 800")

    assert table.mover == "Ben"


@pytest.mark.parametrize("bid", ["P3 50", "P3 57"])
def test_a_bid_rises_by_fives(bid):
    assert Table(HEADER).refusal(f"Ann: bid {bid}").instead == ("bid P3 55",)


@pytest.mark.parametrize("slip", ["bid P3", "bid P6 900", "bid B&O 105"])
def test_a_bad_bid_is_never_answered_with_another_move(slip):
    assert Table(HEADER).refusal(f"Ann: {slip}").instead == ()
    assert Table(HEADER).refusal("Ann: bid P3 54").instead == ("bid P3 55",)


def test_bidders_settle_a_private_lowest_first_and_turns_resume_after_the_buyer():
    table = Table(HEADER + "Ann: bid P2 45\nBen: bid P2 50\nCy: buy P1")
    assert table.refusal("Ann: bid P4 85").rule == "Bids are settled first"

    table.play("Ann: bid P2 55\nBen: pass")

    assert table.state["players"]["Ann"]["privates"] == ["P2"]
    assert table.mover == "Ann"


def test_an_unwanted_first_private_falls_until_it_is_given_away():
    table = Table(HEADER + "Ann: pass\nBen: pass\nCy: pass\n" * 4)

    assert table.state["players"]["Ann"] == {"cash": 800, "shares": {}, "privates": ["P1"]}
    assert table.mover == "Ben"


def test_a_stalled_auction_pays_income_and_can_change_the_phase():
    table = Table(HEADER + "Ann: buy P1\n" + ALL_PASS * 7)
    assert (table.state["phase"], cash(table)) == ("2", [780 + 7 * 5, 800, 800])

    table.play(ALL_PASS)

    assert table.state["phase"] == "3"


def test_exports_stop_at_the_first_five_train():
    table = Table(HEADER + "Ann: buy P1\n" + ALL_PASS * 25)

    assert (table.state["phase"], table.position.depot[0]) == ("4", "5")


def test_the_last_privates_bring_a_share_and_a_presidency():
    state = Table(HEADER + AUCTION).state

    assert state["players"]["Ben"]["shares"] == {"B&O": 10}
    assert state["players"]["Cy"] == {"cash": 550, "shares": {"C&A": 20}, "privates": ["P3", "P6"]}


def test_a_pass_is_forced_only_with_no_bid_to_make():
    table = Table(HEADER + "Ann: bid P2 45\nBen: bid P2 795\nCy: buy P1")
    assert table.match.title.forced(table.position) is None

    table.play("Ann: bid P2 800")

    assert table.match.title.forced(table.position) == "pass"
