import pytest

from tests.support.railways import OFF_THE_RAILS, started, to_operate
from tests.support.records import Table

YELLOW, ORANGE, BROWN = (3, 0), (6, 0), (8, 0)


def trading(cell, held=60):
    return started(Table(OFF_THE_RAILS), "PRR", [held, 10, 0], cell=cell, pool=20)


def test_a_share_may_be_sold_in_the_turn_in_which_it_was_bought():
    table = trading(None, 40)

    assert table.play("Ann: buy PRR pool; sell PRR 1; pass")[-1] == "done"
    assert table.mover == "Ben"


def test_a_company_floats_at_half_and_no_train_is_exported():
    table = Table(OFF_THE_RAILS)
    table.play("Ann: buy C&A; done\nBen: buy C&A; done\nCy: buy C&A; done")
    assert table.state["companies"]["C&A"]["cash"] == 1000

    table.play("Ann: pass\nBen: pass\nCy: pass\nCy: done")

    assert (table.position.stock_rounds, table.position.depot.count("2")) == (2, 5)


@pytest.mark.parametrize(
    ("cell", "orders", "rule"),
    [
        (YELLOW, "buy PRR pool", "At most 60% of a company"),
        (ORANGE, "buy PRR pool; buy PRR pool", "One purchase a turn"),
        (BROWN, "buy C&A; buy PRR pool", "One purchase a turn"),
    ],
)
def test_each_zone_has_its_limit(cell, orders, rule):
    assert trading(cell).refusal(f"Ann: {orders}").rule == rule


def test_brown_shares_are_bought_from_both_places_in_one_turn_and_one_tap():
    table = trading(BROWN)
    taps = [choice.order for choice in table.match.prompt(0).choices]
    assert "buy PRR pool, buy PRR pool, done" in taps

    table.play("Ann: buy PRR pool; buy PRR ipo; buy PRR pool; done")

    assert table.state["players"]["Ann"]["shares"] == {"PRR": 90}


def test_a_holding_above_the_limit_is_sold_down_before_anything_else():
    table = trading(YELLOW, 70)

    assert table.match.prompt(0).task == "You are above 60% of PRR, and must sell."
    assert "70% of PRR" in table.refusal("Ann: pass").problem
    assert table.play("Ann: sell PRR 1; done")


def test_the_game_ends_with_the_round_in_which_a_price_reaches_the_top():
    table = started(Table(OFF_THE_RAILS), "B&O", [60, 10, 0], cell=(0, 12), trains="2")
    to_operate(started(table, "LV", [0, 60, 0]), "B&O", "LV")
    table.position.tiles |= {"G7": ("9", 1), "F8": ("X1", 4)}

    table.play("Ann: run; pay; done")
    assert table.mover == "Ben"
    table.play("Ben: done")

    assert table.moves[-1].report[-1] == "A share price has reached $300, so the game is over."
