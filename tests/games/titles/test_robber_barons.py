import pytest

from tests.support.railways import BARONS, bought_in_turn, started, stations, to_operate
from tests.support.records import Table


def operating(name, phase="2", **facts):
    return to_operate(started(Table(BARONS), name, [60, 0, 0], **facts), name, phase=phase)


def test_a_player_buys_a_private_with_consent_as_the_purchase_of_a_turn():
    assert "second stock round" in Table(BARONS).refusal("Ann: buy P3 1").problem
    table = started(Table(BARONS), "NYC", [0, 60, 0])
    assert "never sold" in table.refusal("Ann: buy P6 300").problem
    assert table.refusal("Ann: buy P1 30").problem == "P1 is yours already."

    table.play("Ann: buy P3 1\nCy: accept")

    assert table.state["players"]["Ann"]["privates"] == ["P1", "P4", "P3"]
    assert table.refusal("Ann: buy NYC").rule == "One purchase a turn"
    assert table.play("Ann: pass") == ["done"]


def test_no_exchange_comes_between_an_offer_and_its_answer():
    table = started(Table(BARONS), "NYC", [0, 60, 0])
    table.play("Ann: pass\nBen: buy P4 200")

    assert table.refusal("Ann: exchange P4").rule == "Offers"


def test_an_exchange_with_two_places_to_take_from_asks_which():
    table = started(Table(BARONS), "NYC", [20, 20, 0], pool=10)
    table.position.companies["NYC"].president = 1
    assert "exchange P4 pool" in table.refusal("Ann: exchange M&H").problem

    table.play("Ann: exchange M&H for an NYC share from the pool")

    assert table.state["companies"]["NYC"]["president"] == "Ann"


@pytest.mark.parametrize(("header", "is_allowed"), [("", False), ("brown-ipo: yes\n", True)])
def test_several_brown_shares_come_from_the_ipo_only_as_an_option(header, is_allowed):
    table = Table(bought_in_turn("1830", 6, header) + "Cy: par B&O 100\n")
    started(table, "NYC", [0, 60, 0], cell=(7, 0), pool=20).play("Ann: buy NYC pool")

    assert "buy NYC pool" in table.match.legal()
    assert ("buy NYC ipo" in table.match.legal()) == is_allowed


def test_a_third_6_train_is_an_option():
    tables = [Table(bought_in_turn("1830", 0, header)) for header in ("", "extra-6: yes\n")]

    assert [table.position.depot.count("6") for table in tables] == [2, 3]


@pytest.mark.parametrize(("cell", "after"), [((8, 1), (8, 1)), ((7, 1), (7, 0)), ((9, 3), (9, 2))])
def test_a_price_never_moves_into_a_cell_that_the_market_lacks(cell, after):
    table = operating("NYC", cell=cell)

    table.play("Ann: done")

    assert table.position.companies["NYC"].cell == after


def test_a_route_may_go_round_altoona_even_when_it_is_full():
    table = operating("NYC", trains="2")
    table.position.tiles |= {"H10": ("57", 1), "H14": ("9", 1), "H16": ("57", 1)}
    table.position.stations = stations(H12="PRR", H16="NYC")
    assert table.refusal("Ann: run H16-H14-H12-H10").rule == "Blocked"

    assert table.play("Ann: run Lancaster-Pittsburgh") == ["run 2 H16-H14-(H12)-H10"]
    assert table.position.companies["NYC"].revenue == 40


def test_erie_chooses_its_city_after_its_tile_or_before_all_else():
    table = operating("ERIE", phase="3")
    table.play("Ann: lay E11 59 SW E")
    assert sorted(table.match.legal()) == ["home E11 E", "home E11 SW"]
    assert table.refusal("Ann: done").rule == "Two cities"
    table.play("Ann: home E11 E; done")
    assert table.position.stations["E11"] == [("ERIE", 4)]

    late = started(Table(BARONS), "ERIE", [60, 0, 0])
    late.position.tiles["E11"] = ("59", 4)
    to_operate(late, "ERIE", phase="3")
    assert late.state["companies"]["ERIE"]["stations"] == []
    assert late.play("Ann: token E11 SW") == ["home E11 SW"]


def test_nobody_takes_either_city_of_eries_home_before_it():
    table = operating("NYC", phase="3", cash=100)
    table.position.tiles |= {"E11": ("59", 4), "E13": ("9", 1), "E15": ("8", 1)}

    assert table.refusal("Ann: token E11 E").problem.endswith("is kept for ERIE.")


def test_the_champlains_tile_is_extra_and_may_come_last():
    table = operating("NYC", cash=80)
    table.position.companies["NYC"].privates = [table.position.players[1].privates.pop(0)]

    table.play("Ann: lay E19 57 NE-SW; train 2; lay B20 4 E-W with P2; done")

    assert table.position.tiles.keys() == {"E19", "B20"}


def test_the_delaware_pays_for_its_tile_and_gives_a_station():
    table = operating("NYC", cash=120)
    table.position.companies["NYC"].privates = [table.position.players[2].privates.pop(0)]

    table.play("Ann: lay F16 57 E-W with D&H; token Scranton")

    company = table.state["companies"]["NYC"]
    assert (company["cash"], sorted(company["stations"])) == (0, ["E19", "F16"])
