"""What every action promises, whichever door calls it."""

import pytest

from games.models import Source
from games.rules.refusal import Code
from moderator.actions import Actor, chat, motions, orders
from moderator.play import referee
from tests.support import acting
from tests.support.post import prose_of
from tests.support.records import BUS


@pytest.mark.parametrize(
    ("action", "arguments"),
    [
        *((action, []) for action in motions.ON_THE_WEB.values()),
        (orders.submit, [["build pub 21"]]),
        (orders.try_out, [["build pub 21"]]),
        (orders.instruct, ["auto next build pub 21"]),
        (chat.say, ["Hello"]),
        (chat.note, ["Hello"]),
        (chat.remove_notes, []),
    ],
)
def test_someone_who_lost_the_seat_after_the_door_looked_can_do_nothing(club, action, arguments):
    game = club.start(BUS + "Ann: build pub 15\n")
    ann = game.holders()[0]
    acting.submit(ann, ["build home 16"], seen=game.position_number)
    referee.hand_to_bot(game.holders()[0], Source.MODERATOR, "You were replaced")
    entries = game.entries.count()

    result = action(acting.actor(ann), *arguments)

    assert result.refusal.code == Code.FORBIDDEN
    assert game.entries.count() == entries
    assert [*game.talk.all(), *game.motions.all(), *ann.notes.all()] == []


def test_a_refusal_has_a_code_that_a_door_can_branch_on(club):
    ann = club.start(BUS).holders()[0]
    acting.submit(ann, ["build pub 15"], seen=1, key="one")

    def code(order, seen, key=""):
        return orders.submit(Actor(ann, Source.API, seen), [order], key=key).refusal.code

    assert code("build pub 99", 2) == Code.REFUSED
    assert code("build home 16", 1) == Code.STALE
    assert code("build home 16", 2, key="one") == Code.KEY_REUSED


def test_talk_beside_a_move_reaches_each_player_in_one_mail(club):
    club.start(BUS)
    before = len(club.post.to("Ben"))

    club.reply("Ann", "say Your go\n\nbuild pub 15; build home 16")

    (mail,) = club.post.to("Ben")[before:]
    assert "Your go" in prose_of(mail)
    assert mail["X-Turnpost-Kind"] == "turn"
