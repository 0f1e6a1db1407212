import pytest

from games.rules.match import MAX_ORDERS
from games.rules.refusal import Refusal
from tests.support.records import BUS, CARDS, Table


def test_a_submission_is_played_whole_or_not_at_all():
    table = Table(BUS)

    refusal = table.refusal("Ann: build pub 15; build home 1")

    assert refusal.line == "build home 1"
    assert refusal.instead == ()  # Any other site would be a guess.


def test_a_submission_may_stop_short_of_the_turn():
    table = Table(BUS)

    table.play("Ann: build pub 15")

    assert table.mover == "Ann"


def test_orders_run_on_across_phases_while_the_sender_is_to_move():
    table = Table(BUS)
    table.play("""
        Ann: build pub 15 15
        Ben: build pub 16 16
        Cy: build pub 21 21
        Ann: line 1-2
        Ben: line 3-4
        Cy: line 5-11; line 11-12
        Ben: line 4-5
    """)

    assert table.play("Ann: line 2-8; action bus") == ["line 2-8", "action bus"]


def test_orders_left_over_refuse_it_all():
    refusal = Table(BUS).refusal("Ann: build pub 15; build pub 16; build pub 21")

    assert refusal.rule == "Orders left over"
    assert "the turn passes to Ben" in refusal.problem
    assert refusal.instead == ()  # Nobody can tell which two were meant.


def test_a_refusal_does_not_tell_what_a_refused_order_would_have_drawn():
    refusal = Table(CARDS).refusal("Ann: start 1; take deck; drive 2")

    assert "red-orange" not in str(refusal)


@pytest.mark.parametrize(
    ("record", "line", "played"),
    [
        (BUS, "Ann: build pub 15 16; done", 2),
        (BUS + "Ann: build pub 15", "Ann: build pub 15; Done.", 1),
        (CARDS, "Ann: start 1; take 1; done", 2),
        (CARDS, "Ann: start 1, take 1 and done", 2),
    ],
)
def test_a_needless_last_done_is_dropped(record, line, played):
    assert len(Table(record).play(line)) == played


def test_done_is_only_forgiven_last_and_after_a_whole_turn():
    assert Table(BUS).refusal("Ann: done").rule == "Order of play"
    assert Table(BUS).refusal("Ann: build pub 15; done").rule == "Order of play"
    assert Table(BUS).refusal("Ann: build pub 15; done; build pub 16").line == "done"


def test_an_order_out_of_turn_is_told_whose_turn_it_is():
    refusal = Table(BUS).refusal("Cy: build pub 15")

    assert refusal.problem == "It is Ann's turn, not Cy's."
    assert refusal.instead == ()


def test_a_preview_plays_nothing_and_shows_no_hidden_card():
    table = Table(CARDS)

    assert table.match.preview(0, ["start 1", "take deck"]) == [
        "Ann started at the stop on 1.",
        'Then "take deck" would be played, and show what is hidden.',
    ]
    assert table.position == Table(CARDS).position


@pytest.mark.parametrize(
    ("lines", "rule"),
    [
        ([], "No orders"),
        (["pass"] * (MAX_ORDERS + 1), "Too many orders"),
        (["build pub " + "1 " * 10_000], "Writing orders"),
    ],
)
def test_input_past_a_limit_is_refused(lines, rule):
    with pytest.raises(Refusal, match=rule):
        Table(BUS).match.submit(0, lines)
