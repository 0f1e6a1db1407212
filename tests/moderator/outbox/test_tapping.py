"""Whole games by tapped links alone."""

from random import Random

import pytest

from games.models import Player
from games.rules.playing import lookups
from games.rules.playing.order_book import OrderBook
from tests.support.post import kind, links, tapped, taps
from tests.support.railways import RAILWAYS
from tests.support.records import BUS, CARDS

MOST_REPLIES = 1500


def is_orders(match, words):
    """Checks that a link's words would be taken, and says whether they are a move."""
    seat = match.to_move
    if words.startswith("auto "):
        OrderBook(match.copy()).place(seat, words.removeprefix("auto "))
        return False
    if words in lookups.offered(match):
        return False
    return bool(match.copy().submit(seat, [words]).moves)


def weight(words):
    """Players mostly buy, build and pay, or an 18xx game would never end."""
    return 1 if words.startswith("sell") or "withhold" in words else 3 if words == "pass" else 30


@pytest.mark.parametrize(
    "record",
    [
        pytest.param(BUS, id="bus", marks=pytest.mark.slow),
        pytest.param(CARDS, id="bus-cards"),
        *(
            pytest.param(f"title: {slug}\nplayers: Ann, Ben, Cy\n", id=slug, marks=pytest.mark.slow)
            for slug in RAILWAYS
        ),
    ],
)
def test_a_game_is_played_to_its_end_and_every_link_is_legal(club, settings, record):
    settings.TURNPOST_PICTURES = False
    game, chance = club.start(record), Random(1)
    Player.objects.update(mail=Player.Mail.TURN)
    for _ in range(MOST_REPLIES):
        game.refresh_from_db()
        if game.to_move is None:
            break
        match = game.match()
        mail = club.latest(match.names[game.to_move])
        offered = zip(links(mail), taps(mail), strict=True)
        moves = {link: weight(words) for link, words in offered if is_orders(match, words)}

        assert kind(mail) == "turn"
        club.receive(tapped(mail, *chance.choices([*moves], [*moves.values()])))

    assert game.to_move is None
    assert set(club.outcomes) == {"played"}
    assert taps(club.latest("Ann"))[0] == "rematch"
