"""The menus of every title, in positions from all along seeded random games."""

import pytest

from games.rules.registry import TITLES
from tests.support.games import random_game

every_game = pytest.mark.parametrize(
    ("title", "seats"),
    [
        pytest.param(title, seats, id=f"{slug}-{seats}")
        for slug, title in TITLES.items()
        for seats in (title.seat_counts[0], title.seat_counts[-1])
    ],
)


def menus(title, seats, most=40):
    steps = random_game(title, seats, 0)[:-1]
    for match, latest in steps[:6] + steps[:: len(steps) // most + 1]:
        yield match, latest, title.clicks(match.position, latest)


def within(menu):
    yield menu
    for click in menu.clicks:
        yield from within(click.then) if click.then else ()


def outcome(match, order):
    after = match.copy()
    after.submit(match.to_move, [order])
    return after.title.state(after.position, after.names), after.to_move


@every_game
def test_clicks_give_only_legal_orders_and_reach_all_that_a_legal_order_can(title, seats):
    for match, _, menu in menus(title, seats):
        orders = []
        for click in menu.leaves():
            ends = (click.amounts[0], click.amounts[-1]) if click.amounts else ("",)
            orders += [f"{click.order} {amount}".strip() for amount in ends]

        reached = [outcome(match, order) for order in orders]

        assert [o for o in match.legal() if outcome(match, o) not in reached] == []


@every_game
def test_labels_and_spots_tell_clicks_apart_and_spots_are_on_the_views_pictures(title, seats):
    for match, latest, root in menus(title, seats, most=15):
        pictures = {picture.name for picture in match.view(latest).pictures}
        assert {picture.name for picture in root.pictures} <= pictures
        for menu in within(root):
            labels = [click.label for click in menu.clicks]
            spots = [click.spot for click in menu.clicks if click.spot]
            assert labels
            assert all(labels)
            assert (len(set(labels)), len(set(spots))) == (len(labels), len(spots))
            assert {spot.picture for spot in spots} <= pictures
