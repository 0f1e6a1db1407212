import pytest

from tests.support.railways import OPERATING, PHASE_3, operating
from tests.support.records import Table

TO_WASHINGTON = {"G7": ("9", 1), "F8": ("X1", 4)}


def company(table, name="B&O"):
    return table.state["companies"][name]


@pytest.mark.parametrize(
    "written", ["lay G7 9 r4", "lay g7 9 SW-NE", "lay G7 northeast to southwest", "Lay 9 on G7 NE"]
)
def test_ways_to_name_a_tile(written):
    assert Table(OPERATING).play(f"Ann: {written}") == ["lay G7 9 r1"]


@pytest.mark.parametrize(
    ("order", "rule"),
    [
        ("lay G7 8", "More than one tile"),
        ("lay G7 57 r1", "Tiles and upgrades"),
        ("lay G7 9 r0", "Track must connect"),
        ("lay G7 7 r4", "Track stays on the board"),
        ("lay H6 X4 r1", "Tile colours"),
        ("lay G5 9 r0", "Privates block hexes"),
        ("lay Z9 9 r0", "The map"),
        ("lay D2 57 r1 with P4", "Powers"),
        ("lay G7 9 r1; lay F8 X1 r4", "One tile a turn"),
        ("train 2; lay G7 9 r1", "The steps of a turn"),
        ("token F8", "Stations must connect"),
        ("token F2", "Home stations"),
        ("token G7", "Stations go in cities"),
        ("run", "Nothing to run"),
        ("pay", "Dividends follow a run"),
        ("train 3", "Trains are sold in order"),
        ("buy P1 20", "Companies buy privates in phases 3 and 4"),
        ("sell B&O 1", "Shares are sold in stock rounds"),
        ("bankrupt", "Bankruptcy"),
        ("accept", "Offers"),
        ("LV: done", "Whose turn"),
        ("pass", 'A company ends its turn with "done"'),
    ],
)
def test_a_refusal_names_its_rule_and_suggests_only_what_works(order, rule):
    table = Table(OPERATING)

    refusal = table.refusal(f"Ann: {order}")

    assert refusal.rule == rule
    assert not refusal.instead or table.match.submit(0, refusal.instead).moves


def test_two_readings_are_both_spelled_out():
    problem = Table(OPERATING).refusal("Ann: lay G7 8").problem

    assert '"lay G7 8 NE-NW"' in problem
    assert '"lay G7 8 NE-S"' in problem


def test_a_whole_turn_fits_in_one_reply():
    table = Table(PHASE_3)

    played = table.play("Ann: lay Washington X2 NE-S-SW-NW-SE; station DC; run; pay; train 3; done")

    assert [order.split()[0] for order in played] == ["lay", "token", "run", "pay", "train", "done"]
    assert company(table)["stations"] == ["H6", "F8"]


@pytest.mark.parametrize("route", ["2 H6-G7-F8", "H6-F8", "2 Baltimore to Washington DC"])
def test_a_route_may_name_just_its_stops(route):
    assert Table(PHASE_3).play(f"Ann: run {route}") == ["run 2 H6-G7-F8"]


def test_a_poor_route_is_played_and_the_player_told():
    tiles = TO_WASHINGTON | {"E7": ("9", 2), "D6": ("9", 2), "C5": ("57", 2)}
    poor, best = (operating("B&O", trains="3", tiles=dict(tiles)).match for _ in range(2))

    (remark,) = poor.submit(0, ["run H6-F8"]).remarks

    assert "Your routes earn $60, where $80 was possible" in remark
    assert best.submit(0, ["run H6-F8-C5"]).remarks == []


@pytest.mark.parametrize(
    ("routes", "rule"),
    [
        ("2 H6-F8, 2 F8-H6", "No track twice"),
        ("4 H6-F8", "One route to a train"),
        ("2 H6-G7", "A route joins stops"),
        ("2 H6-J4", "Routes follow track"),
        ("2 J2-K1", "A route needs a station"),
    ],
)
def test_a_bad_route_is_refused(routes, rule):
    refusal = Table(PHASE_3).refusal(f"Ann: run {routes}")

    assert (refusal.rule, refusal.instead) == (rule, ("run",))


def test_a_turn_cannot_end_without_its_run_and_dividend():
    assert Table(PHASE_3).refusal("Ann: done").rule == "Trains must run"
    assert Table(PHASE_3).refusal("Ann: run; done").instead == ()
    assert Table(PHASE_3).refusal("Ann: pay; done").instead == ("run", "pay", "done")


def test_orders_run_on_into_another_companys_turn_only_if_they_name_it():
    def both_anns():
        table = Table(OPERATING)
        table.position.companies["LV"].president = 0
        return table

    assert both_anns().refusal("Ann: done; train 2").instead == ("done", "LV: train 2")
    assert both_anns().play("Ann: done; done") == ["done"]
    assert both_anns().play("Ann: done; lv: train 2; train 2") == ["done", "train 2", "train 2"]


def test_the_two_tiles_of_a_private_are_free_and_laid_together():
    table = Table(PHASE_3 + "Ann: buy P3 50\nCy: accept")
    cash = company(table)["cash"]

    table.play("Ann: lay G5 9 SE-NW with P3")
    assert table.refusal("Ann: run").rule == "Two tiles together"

    assert table.play("Ann: lay F4 SE-N; lay E7 SE-NW")[0] == "lay F4 8 r3 with P3"
    assert company(table)["cash"] == cash


def test_the_canal_gives_its_station_only_straight_after_its_tile():
    start = PHASE_3 + "Ann: buy P4 40; lay D2 57 NE-SW with P4\n"

    assert Table(start).play("Ann: token Berlin with C&OC") == ["token D2 with P4"]
    assert Table(start).play("Ann: token D2") == ["token D2 with P4"]
    assert Table(start).refusal("Ann: buy P1 10; token D2 with P4").rule == "Powers"


@pytest.mark.parametrize("answer", ["Ben: decline", "Ann: withdraw"])
def test_an_offer_that_comes_to_nothing_returns_the_turn_unchanged(answer):
    table = operating("B&O", cash=500)
    table.position.companies["LV"].trains = ["2"]
    before = table.match.dump()

    table.play("Ann: train 2 from LV 50")
    assert table.mover == "Ben"
    assert table.refusal("Ben: withdraw").problem == "Only Ann can withdraw this offer."
    assert table.refusal("Ben: B&O: withdraw").rule == "Offers"
    assert table.refusal("Ann: done").instead == ("withdraw",)
    table.play(answer)

    assert table.match.dump() == before


def test_orders_after_an_offer_are_checked_and_kept():
    table = Table(PHASE_3)
    assert table.refusal("Ann: buy P3 100; pay").rule == "Dividends follow a run"

    submission = table.match.submit(0, ["buy P3 100", "run", "pay", "done"])

    assert [move.order for move in submission.moves] == ["buy P3 100"]
    assert submission.kept == ["run", "pay", "done"]
    assert table.mover == "Cy"


def test_an_export_that_starts_a_phase_forces_discards_before_the_stock_round():
    table = operating("LV", 1, trains="3333", phase="3", depot=["4", "4"], still_to_operate=[])
    table.position.companies["B&O"].trains = list("3333")

    table.play("Ben: done")
    assert table.match.legal() == ["discard B&O 3"]
    assert table.refusal("Ann: pass").rule == "The train limit"
    table.play("Ann: discard 3\nBen: discard LV 3")

    assert (table.state["phase"], table.position.pool_trains) == ("4", ["3", "3"])
    assert table.mover == "Cy"


def test_a_done_that_a_rivals_discard_cuts_off_is_not_dropped_in_silence():
    table = operating("B&O", cash=300, phase="3", depot=["4"])
    table.position.companies["LV"].trains = list("3333")

    (remark,) = table.match.submit(0, ["train 4", "done"]).remarks

    assert remark.startswith('Your "done" was not played')


def test_a_four_traded_for_the_first_diesel_rusts_in_the_pool():
    table = operating("B&O", cash=700, trains="45", phase="6", depot=["6"])

    table.play("Ann: train D trade 4")

    assert (company(table)["trains"], company(table)["cash"]) == (["5", "D"], 0)
    assert table.position.pool_trains == []


def emergency(cash):
    """B&O must buy a 4 with $100, and its price is about to fall to $85."""
    table = operating("B&O", cash=100, tiles=dict(TO_WASHINGTON), phase="4", depot=["4", "5"])
    table.position.players[0].cash = cash
    return table


def test_a_president_pays_what_the_company_lacks():
    table = emergency(250)
    assert table.refusal("Ann: done").rule == "A company with a route needs a train"
    assert "MUST buy a train" in table.match.prompt(0).task

    table.play("Ann: train 4; done")

    assert table.state["players"]["Ann"]["cash"] == 50


def test_a_president_sells_no_share_more_than_needed():
    table = emergency(100)
    table.position.companies["LV"].trains = ["3"]
    assert table.refusal("Ann: train 4").rule == "Raising money"
    assert table.refusal("Ann: sell B&O 3").rule == "No share more than needed"

    table.play("Ann: sell B&O 2")

    assert table.state["players"]["Ann"]["cash"] == 100 + 2 * 85
    assert table.refusal("Ann: train 3 from LV 150").problem.endswith("cannot buy that train.")


def test_bankruptcy_is_declared_and_never_forced():
    table = emergency(0)
    table.position.companies["B&O"].holdings[1] = 50

    assert table.refusal("Ann: sell B&O 1").rule == "Keeping the company"
    table.position.turn.has_laid = table.position.turn.has_placed = True
    assert table.match.legal() == ["bankrupt"]
    assert "bankrupt" not in table.refusal("Ann: done").instead
    assert table.match.title.forced(table.position) is None
    table.play("Ann: bankrupt")
    assert table.mover is None


def test_a_possible_purchase_is_an_alternative_to_done():
    table = Table(PHASE_3 + "Ann: run; pay")
    forced, bo = table.match.title.forced, table.position.companies["B&O"]

    bo.cash = 1
    assert (table.match.legal(), forced(table.position)) == (["done"], None)
    bo.cash = 0
    assert forced(table.position) == "done"


def test_a_run_is_forced_only_with_a_single_route():
    def forced(tiles):
        table = operating("B&O", trains="3", tiles=tiles)
        table.position.turn.has_laid = True
        return str(table.match.title.forced(table.position))

    assert forced(TO_WASHINGTON) == "run"
    assert forced(TO_WASHINGTON | {"E7": ("9", 2), "D6": ("9", 2), "C5": ("57", 2)}) == "None"
