from dataclasses import replace
from random import Random

import pytest

from games.rules import record
from games.rules.match import Match, read_setup
from games.rules.registry import TITLES
from games.titles.bus_cards import dealing
from games.titles.bus_cards.position import Card
from tests.support.games import random_game
from tests.support.records import CARDS, Table

TITLE = TITLES["bus-cards"]

every_game = pytest.mark.parametrize(("seats", "seed"), [(s, n) for s in (2, 3) for n in range(3)])


def started():
    """Ann is on 1 with red-yellow (speed 3), and Ben on 12 with green-blue (speed 2)."""
    return Table(CARDS + "Ann: start 1; take red-yellow\nBen: start 12; take green-blue")


@every_game
def test_cards_and_streets_are_conserved(seats, seed):
    for match, _ in random_game(TITLE, seats, seed):
        position = match.position
        held = [card for p in position.players for card in (*p.aboard, *p.delivered)]

        assert sorted(position.deck + position.shown + held) == sorted(dealing.CARD_LIST.passengers)
        assert sorted(position.streets.values()) == sorted(dealing.CARD_LIST.streets)


@every_game
def test_nothing_that_a_seat_sees_depends_on_the_order_of_the_deck(seats, seed):
    def seen(match, latest):
        mine = match.to_move is not None and TITLE.bot(match.position)
        prompts = [match.prompt(seat) for seat in range(seats)]
        return (
            match.view(latest),
            prompts,
            match.legal(),
            TITLE.state(match.position, match.names),
            mine,
        )

    rng = Random(seed)
    for match, latest in random_game(TITLE, seats, seed)[::3]:
        deck = match.position.deck
        other = replace(match, position=replace(match.position, deck=rng.sample(deck, len(deck))))

        assert seen(match, latest) == seen(other, latest)
        assert not any(card in str(seen(match, latest)) + str(latest) for card in deck)


def test_a_move_says_whether_it_showed_a_hidden_card():
    assert [move.revealed for move in started().moves] == [False, True, False, True]


@pytest.mark.parametrize(
    "written", ["take 1", "take card 1", "take Yellow/Red", "take the red card"]
)
def test_ways_to_name_a_card(written):
    assert Table(CARDS).play(f"Ann: start at 1; {written}") == ["start 1", "take red-yellow"]


def test_a_colour_on_both_cards_is_not_enough():
    table = Table(CARDS + "Ann: start 1; take green-blue\nBen: start 1")

    assert table.refusal("Ben: take red").rule == "More than one card"


def test_the_first_card_must_be_taken():
    assert Table(CARDS + "Ann: start 1").refusal("Ann: done").rule == "Order of a turn"


@pytest.mark.parametrize(
    ("order", "rule", "instead"),
    [
        ("drive 2-4", "No U-turns", "drive 4"),
        ("drive 5", "Streets must meet", "drive 2-5"),
        ("drive 1-2", "A bus must move", "drive 2"),
        ("drive 4-9-12-10", "Speed", "drive 2-5-10"),
        ("drive to 7", "More than one way", "drive 2-5-7"),
    ],
)
def test_a_bad_drive_is_told_the_rule_and_a_good_one(order, rule, instead):
    refusal = started().refusal(f"Ann: {order}")

    assert (refusal.rule, refusal.instead) == (rule, (instead,))


def test_drive_to_finds_the_way_where_it_makes_no_difference():
    assert started().play("Ann: drive to 12") == ["drive 4-9-12"]
    assert started().play("Ann: drive to 7 keep") == ["drive 4-7 keep"]


def test_passengers_get_off_on_the_way_unless_kept():
    delivered, kept = started(), started()

    delivered.play("Ann: drive 2-5-7; take deck")
    kept.play("Ann: drive 2-5 keep")

    assert delivered.state["players"]["Ann"]["delivered"] == ["red-yellow"]
    assert kept.state["players"]["Ann"]["aboard"] == {"red-yellow": ["red", "yellow"]}


def test_each_player_swaps_once_and_only_empty_streets():
    table = started()
    table.play("Ann: drive 3-8")
    assert table.refusal("Ann: swap 12 2").rule == "Only empty streets are swapped"

    assert table.play("Ann: swap 9 and 2") == ["swap 2 9"]
    table.play("Ben: drive 10\nAnn: drive 11\nBen: drive 5\nAnn: drive 8")

    assert table.state["streets"][1] == "purple"
    assert table.mover == "Ben"


def test_the_fifth_delivery_gives_everyone_one_more_turn():
    table = started()
    table.position.players[0].delivered = [table.position.deck.pop() for _ in range(4)]

    table.play("Ann: drive 2-5\nBen: drive 10")
    assert table.mover == "Ann"
    table.play("Ann: drive 2")

    assert [(s.score, s.place) for s in table.match.result] == [(15, 1), (0, 2)]


def test_a_game_keeps_the_card_list_that_it_started_with(monkeypatch):
    _, setup = read_setup(record.parse(CARDS))
    exported = str(record.Record("bus-cards", ["Ann", "Ben"], setup.settings))
    old = dealing.CARD_LIST
    corrected = replace(
        old,
        streets=[*old.streets[:-1], "stop"],
        passengers=old.passengers | {"red-yellow": Card(speed=1, points=5)},
    )
    monkeypatch.setattr(dealing, "CARD_LIST", corrected)

    assert Match.begin(TITLE, setup, ["Ann", "Ben"]).position.cards["red-yellow"].speed == 3
    assert Table(exported).position.cards["red-yellow"].speed == 3
    assert Table("title: bus-cards\nplayers: A, B").position.cards["red-yellow"].speed == 1
