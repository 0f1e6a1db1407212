"""Seeded games of any title, whether or not it is installed. They are shared, so only read them."""

from collections.abc import Iterator
from copy import deepcopy
from functools import cache
from random import Random

from games.rules.contract import AnyTitle, Move, Setup
from games.rules.match import Match

LONGEST_GAME = 5000
NAMES = ["Ann", "Ben", "Cy", "Dee", "Eli", "Flo"]

Step = tuple[Match, list[Move]]  # A position, and the move that led to it.


def new_match(title: AnyTitle, seats: int, seed: int) -> Match:
    setup = Setup(seats, title.deal({}, Random(seed)), title.rules_version)
    names = [*NAMES, *(f"Player {seat + 1}" for seat in range(len(NAMES), seats))]
    return Match(title, title.set_up(setup), names[:seats])


@cache
def random_game(title: AnyTitle, seats: int, seed: int) -> list[Step]:
    match, rng = new_match(title, seats, seed), Random(seed)
    steps: list[Step] = [(_snapshot(match), [])]
    while match.to_move is not None and len(steps) < LONGEST_GAME:
        move = title.apply(match.position, rng.choice(title.legal(match.position)))
        steps.append((_snapshot(match), [move]))
    return steps


@cache
def bots_game(title: AnyTitle, seats: int) -> Match:
    match = new_match(title, seats, 0)
    for _ in range(LONGEST_GAME):
        if match.to_move is not None:
            title.apply(match.position, title.bot(match.position))
    return match


def some_positions(
    title: AnyTitle, seats: int, seed: int, most: int
) -> Iterator[tuple[Match, int, list[Move]]]:
    """Copies of positions from all along a game, each with its seat to move and latest move."""
    steps = random_game(title, seats, seed)[:-1]
    for match, latest in Random(seed).sample(steps, min(most, len(steps))):
        yield match.copy(), mover(match), latest


def mover(match: Match) -> int:
    assert match.to_move is not None
    return match.to_move


@cache
def orders_seen(title: AnyTitle) -> list[str]:
    steps = random_game(title, title.seat_counts[-1], 0)
    return sorted({order for match, _ in steps[::5] for order in match.legal()})


def _snapshot(match: Match) -> Match:
    # Not by dump and load, which these games are used to test.
    return Match(match.title, deepcopy(match.position), match.names)
