"""Programs that were written against an earlier release keep working."""

from importlib import import_module
from pkgutil import resolve_name
from unittest import mock

import pytest

from games.models import Source
from games.rules.refusal import Refusal
from moderator.jobs import queueing
from moderator.outbox.notices import Answer
from moderator.released import MOVED
from tests.support.post import prose_of
from tests.support.records import BUS


@pytest.mark.parametrize("old", MOVED)
def test_an_old_name_gives_what_its_new_name_gives(old):
    new = MOVED[old]
    if ":" in old:
        assert resolve_name(old) is resolve_name(new)
    else:
        names = [n for n in dir(import_module(new)) if n[0] != "_" and f"{old}:{n}" not in MOVED]
        assert names
        assert all(resolve_name(f"{old}:{n}") is resolve_name(f"{new}:{n}") for n in names)


def test_patching_an_old_name_patches_the_new_one_until_it_is_undone(monkeypatch):
    enqueue = queueing.enqueue

    with monkeypatch.context() as patching:
        patching.setattr("moderator.doorbell.ring", print)
        assert queueing.enqueue is print
    with mock.patch("moderator.doorbell.ring", repr):
        assert queueing.enqueue is repr

    assert queueing.enqueue is enqueue


def test_a_released_program_plays_talks_and_takes_back(club):
    from moderator import motions, referee, words

    game = club.start(BUS)
    ann = game.holders()[0]

    played = referee.submit(
        ann, ["build pub 15"], seen=1, source=Source.API, key="a", answer=Answer(lead="Well done.")
    )
    assert "Well done." in prose_of(club.latest("Ann"))
    assert referee.submit(ann, ["build pub 15"], seen=2, source=Source.API, key="a") == played
    with pytest.raises(Refusal, match="moved on"):
        referee.submit(ann, ["build home 16"], seen=1, source=Source.API)
    words.say(ann, "Oops")
    assert club.orders == ["build pub 15"]

    assert motions.undo(game, ann, Source.API, Answer(), 2) is None
    assert club.orders == []
    assert game.talk.get().text == "Oops"
