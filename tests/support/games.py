from itertools import pairwise

from games.rules.contract_tests.samples import random_game

__all__ = ["random_game"]


def whole_turns(title, rng, most):
    """Some whole turns of several orders, each with the match as it was before."""
    steps, found = random_game(title, max(title.seat_counts[0], 3), 1), []
    for (before, _), (_, moves) in pairwise(steps):
        turn = before.to_move, title.turn(before.position)
        if not found or found[-1][0] != turn:
            found.append((turn, before, []))
        found[-1][2].append(moves[0].order)
    long = [(match, orders) for _, match, orders in found if len(orders) > 1]
    return rng.sample(long, min(most, len(long)))
