import pytest

from tests.support.railways import AUCTION, HEADER, OPERATING
from tests.support.records import Table

# B&O has operated and LV has too, but C&A has not floated. Cy is to trade.
SECOND_ROUND = OPERATING + "Ann: done\nBen: done\n"

TWO_PLAYERS = (
    """\
title: 18chesapeake
players: Ann, Ben
vanderbilt: C&A

Ann: buy P1
Ben: buy P2
Ann: buy P3
Ben: buy P4
Ann: buy P5
Ben: buy P6; par C&A 70
Ann: par LV 70
"""
    + "Ben: pass\nAnn: buy LV\n" * 3
)


def test_nothing_is_sold_in_the_first_round():
    table = Table(HEADER + AUCTION + "Ann: par B&O 95")

    assert table.refusal("Ben: sell B&O 1").rule == "No selling at first"


def test_the_option_holds_sales_back_until_a_company_has_operated():
    play = SECOND_ROUND + "Cy: buy C&A\nAnn: pass\nBen: pass\n"
    usual, strict = Table(play), Table(play.replace("\n\n", "\nselling: after-operating\n\n"))

    assert usual.play("Cy: sell C&A") == ["sell C&A 1"]
    assert strict.refusal("Cy: sell C&A 1").rule == "Selling after operating"
    assert strict.play("Cy: buy LV\nAnn: sell B&O 1") == ["buy LV ipo", "sell B&O 1"]


def test_a_turn_of_selling_and_buying():
    table = Table(SECOND_ROUND + "Cy: pass")
    assert table.refusal("Ann: sell B&O 2; buy B&O pool").rule == "No buying back"
    assert table.refusal("Ann: sell B&O 4").rule == "The president's certificate"
    assert table.refusal("Ann: sell B&O").rule == "How many shares"

    assert table.play("Ann: sell 20% BO; pass") == ["sell B&O 2", "done"]

    assert table.state["companies"]["B&O"]["price"] == 75
    assert (
        '"buy B&O ipo" for $95, or "buy B&O pool" for $75' in table.refusal("Ben: buy BO").problem
    )


def test_a_player_above_the_certificate_limit_must_sell_first():
    table = Table(SECOND_ROUND)
    table.position.players[2].privates += ["P1"] * 17
    table.position.companies["LV"].holdings[2] = 10

    assert table.match.legal() == ["sell LV 1"]
    assert table.refusal("Cy: pass").rule == "The certificate limit"


def test_with_two_players_the_rival_shrinks_the_pool_and_is_warned_of_the_last_share():
    table = Table(TWO_PLAYERS)
    assert table.state["companies"]["LV"]["pool"] == 40
    table.play("Ben: buy LV")
    assert table.state["companies"]["LV"]["pool"] == 20

    table.position.companies["LV"].pool = 10
    table.play("Ann: pass")
    before = table.state["players"]["Ben"]
    (warning,) = [c.meaning for c in table.match.prompt(1).choices if c.order == "buy LV pool"]
    table.play("Ben: buy LV")

    assert "get NOTHING" in warning
    assert table.state["players"]["Ben"] == before
    assert table.state["companies"]["LV"]["pool"] == 0


@pytest.mark.parametrize(("spare", "over"), [(0, False), (-1, True)])
def test_a_bank_at_exactly_nothing_is_not_broken(spare, over):
    table = Table(OPERATING)
    table.position.bank = 20 + spare
    table.position.pay_out(table.position.players[0], 20)

    table.play("Ann: train 2; done\nBen: done")

    assert (table.mover is None) == over


def test_a_bank_that_breaks_in_a_stock_round_lasts_one_more_set():
    table = Table(SECOND_ROUND + "Cy: pass")
    table.position.bank = 0

    table.play("Ann: sell B&O 1; done\nBen: pass\nCy: pass\nAnn: pass\nAnn: done")
    assert table.mover == "Ben"
    table.play("Ben: done")

    assert table.mover is None
