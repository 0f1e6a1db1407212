"""Seeded properties of the reader, at positions from random games of every title."""

from itertools import pairwise
from random import Random

import pytest

from games.rules.phrasing.verdict import orders_in, understand
from games.rules.registry import TITLES
from tests.support.games import random_game

every_title = pytest.mark.parametrize("title", TITLES.values(), ids=TITLES)
STRANGE = ["flurb", "wug", "zorch", "quindle", "snarfle", "blicket", "grommish", "tove"]
SHAPES = ["{} the {}", "I'll {} a {} please", "{} {}", "Then {} my {}, thanks.", "{}!"]


def turns(title, rng, most):
    """Some whole turns of several orders, each with the match as it was before."""
    steps, found = random_game(title, max(title.seat_counts[0], 3), 1), []
    for (before, _), (_, moves) in pairwise(steps):
        turn = before.to_move, title.turn(before.position)
        if not found or found[-1][0] != turn:
            found.append((turn, before, []))
        found[-1][2].append(moves[0].order)
    long = [(match, orders) for _, match, orders in found if len(orders) > 1]
    return rng.sample(long, min(most, len(long)))


def is_forced_after(match, orders):
    trial = match.copy()
    trial.submit(match.to_move, orders)
    return trial.to_move is not None and match.title.forced(trial.position) is not None


@every_title
def test_a_turn_is_never_played_without_an_order_that_was_not_understood(title):
    rng, tried = Random(1), 0
    for match, orders in turns(title, rng, 25):
        assert understand(match, match.to_move, "\n".join(orders)).verdict == "play"
        for index in range(len(orders)):
            if index == len(orders) - 1 and is_forced_after(match, orders[:-1]):
                continue  # The referee plays that one anyway.
            strange = rng.choice(SHAPES).format(*rng.sample(STRANGE, 2))
            text = rng.choice(["\n", "\n\n", ". ", ", "]).join(
                [*orders[:index], strange, *orders[index + 1 :]]
            )
            tried += 1

            assert understand(match, match.to_move, text).verdict != "play", text
    assert tried > 20


@every_title
def test_any_jumble_of_words_gets_a_verdict_and_every_reading_is_legal(title):
    rng = Random(2)
    fillers = "no and then , . ? \n not all two $80 10% actually auto else Ann - to from x2 ( 👍"
    for match, orders in turns(title, rng, 12):
        words, before = [*" ".join(orders).split(), *fillers.split(" ")], match.dump()
        for _ in range(15):
            text = " ".join(rng.choices(words, k=rng.randint(0, 14)))
            found = understand(match, match.to_move, text)

            assert bool(found.readings) == (found.verdict in ("play", "ask")), text
            for lines in filter(None, map(orders_in, found.readings)):
                assert match.copy().submit(match.to_move, lines).moves, text
        assert match.dump() == before
