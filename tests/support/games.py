from copy import deepcopy
from functools import cache
from random import Random

from tests.support.records import new_match

LONGEST_GAME = 5000


@cache
def random_game(title, seats, seed):
    """Each position of a game of random legal orders, with the move that led to it. Read only."""
    match, rng = new_match(title, seats, seed), Random(seed)
    steps = [(_snapshot(match), [])]
    while match.to_move is not None and len(steps) < LONGEST_GAME:
        move = title.apply(match.position, rng.choice(title.legal(match.position)))
        steps.append((_snapshot(match), [move]))
    return steps


def _snapshot(match):
    # Not by dump and load, which these games are used to test.
    return type(match)(match.title, deepcopy(match.position), match.names)
