from datetime import timedelta

import pytest
from django.db.models import F

from moderator.models import IncomingMail
from tests.support.post import kind, prose_of, reply_to
from tests.support.records import BUS


def answer_everything(club, text, mails, most=120):
    """A robot with no marks on its mail. Gives how often it wrote before it fell silent."""
    for written in range(most):
        if not mails:
            return written
        mails += club.receive(reply_to(mails.pop(0), text))
    raise AssertionError("the loop was not cut")


@pytest.mark.slow
@pytest.mark.parametrize("text", ["Thank you for your mail.", "say I am away", "help"])
def test_two_robots_that_answer_everything_move_nothing_and_fall_silent(club, text):
    club.start(BUS, bots=["Cy"])

    answer_everything(club, text, club.post.mails[:])

    assert len(club.post.mails) < 70
    assert club.orders == []


def test_our_own_mail_sent_back_to_us_is_not_answered(club):
    club.start(BUS)
    turn = club.latest("Ann")
    turn.replace_header("To", turn["Reply-To"])

    assert club.receive(turn) == []
    assert club.outcomes == ["automatic"]


def test_a_strangers_robot_gets_few_answers(club):
    assert answer_everything(club, "Your ticket is open.", club.write("Desk", "Buy now")) <= 11
    assert club.write("Desk", "Buy more") == []


def test_a_slow_robot_is_cut_too(club):
    club.start(BUS, bots=["Ben", "Cy"])
    turn = club.latest("Ann")
    for _ in range(32):
        club.receive(reply_to(turn, "Thank you."))
        IncomingMail.objects.update(received_at=F("received_at") - timedelta(hours=2))

    assert club.outcomes == ["answered"] * 30 + ["unanswered"] * 2


def test_a_person_is_told_of_the_pause_and_a_move_ends_it(club):
    club.start(BUS)
    turn = club.latest("Ann")
    for _ in range(12):
        club.receive(reply_to(turn, "build pub 3"))
    assert "still played at once" in prose_of(club.latest("Ann"))

    club.receive(reply_to(turn, "build pub 15"))
    (answer,) = club.reply("Ann", "build pub 3")

    assert (club.orders, kind(answer)) == (["build pub 15"], "refused")
