import pytest

from games.rules.registry import TITLES

GRAMMAR = TITLES["18chesapeake"].grammar


@pytest.mark.parametrize(
    ("written", "canonical"),
    [
        ("Buy D&R", "buy P1"),
        ("buy b&o", "buy B&O"),
        ("buy B&OR", "buy P5"),
        ("buy C&OC for $160", "buy P4 160"),
        ("buy a share of N and W from the market", "buy N&W pool"),
        ("bid $65 on b&s", "bid P3 65"),
        ("par CO at $80", "par C&O 80"),
        ("sell PRR 20%", "sell PRR 2"),
        ("sell 2 shares of Pennsy", "sell PRR 2"),
        ("lay Green Spring 57 n–s", "lay C5 57 N-S"),
        ("lay K3 #1 SW-N, S-NE", "lay K3 1 N-SW NE-S"),
        ("token Baltimore sw", "token H6 SW"),
        ("run 2 F2-G3 and D New York - Trenton - Philly", "run 2 F2-G3, D L2-K3-J4"),
        ("run d D2-E3", "run D D2-E3"),
        ("pay out", "pay"),
        ("Pass, thanks!", "pass"),
        ("pass :)", "pass"),
        ("done :)", "done"),
        ("buy a 3-train", "train 3"),
        ("buy diesel, trading in a 4", "train D trade 4"),
        ("train 3 from prr for $150", "train 3 from PRR 150"),
        ("b&o run", "B&O: run"),
    ],
)
def test_short_forms_and_their_round_trip(written, canonical):
    (order,) = GRAMMAR.parse(written)

    assert str(order) == canonical
    assert list(map(str, GRAMMAR.parse(canonical))) == [canonical]


@pytest.mark.parametrize(
    "line",
    ["sel PRR 2", "sell PRR two", "bdi P5 110", "buy PRX ipo", "lay G7 9 r9", "B&O:", "withhlod",
     "G7 9 N-S", "sell PRR 25%", "PRR: lay G7 9 up", "run 2 F2-", "train 7", "par PRR"],
)  # fmt: skip
def test_a_slip_is_not_understood_but_is_noticed(line):
    assert not GRAMMAR.understands(line)
    assert GRAMMAR.resembles_order(line)


@pytest.mark.parametrize(
    "line",
    [
        "Run off my feet all day, sorry.",
        "Pay no heed to Ben, he always says that.",
        "Train was late again this morning",
        "Pay no attention",
        "Pass it on",
        "Buy low, sell high!",
        "Accept my apologies for the delay",
        "PRR is doomed",
        "PRR",
        "New York",
        "Washington, DC 20001",
    ],
)
def test_chat_is_not_taken_for_an_order(line):
    assert not GRAMMAR.resembles_order(line)
