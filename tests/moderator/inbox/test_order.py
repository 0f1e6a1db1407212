"""A member's mails are handled in the order of their arrival, whichever task runs first."""

from functools import partial
from importlib import import_module
from itertools import permutations

import pytest
from django.apps import apps
from django.utils import timezone

from moderator.inbox import handling
from moderator.jobs import leases
from moderator.models import IncomingMail, OutgoingMail
from moderator.transport import addresses
from tests.support.club import at_once
from tests.support.desk import Desk
from tests.support.post import CLUB, address, letter
from tests.support.records import BUS

pytestmark = [pytest.mark.backend, pytest.mark.usefixtures("no_workers")]


def arrive(desk, name, *texts, to=None):
    to = to or addresses.tagged_address(desk.latest(name).token)
    for text in texts:
        handling.receive(address(name), [to], letter(address(name), text).as_bytes())
    return list(IncomingMail.objects.order_by("pk").values_list("pk", flat=True))[-len(texts) :]


def test_an_undo_that_overtakes_its_move_takes_back_that_move(desk):
    desk.start(BUS)
    desk.play("Ann", "build pub 15")
    move, undo = arrive(desk, "Ann", "build home 16", "undo")

    handling.handle(undo)
    handling.handle(move)

    assert desk.orders == ["build pub 15"]
    assert desk.game.entries.filter(payload__order="build home 16").exists()


@pytest.mark.parametrize("tasks", list(permutations(range(3))), ids=str)
def test_mail_to_a_game_and_to_the_club_are_one_queue(desk, tasks):
    desk.start(BUS)
    mails = [
        *arrive(desk, "Ann", "timezone Europe/Paris"),
        *arrive(desk, "Ann", "timezone Asia/Tokyo", to=CLUB),
        *arrive(desk, "Ann", "timezone Africa/Cairo"),
    ]

    for index in tasks:
        handling.handle(mails[index])

    answers = str(list(OutgoingMail.objects.order_by("pk").values_list("answer", "memo")))
    assert answers.index("Paris") < answers.index("Tokyo") < answers.index("Cairo")


def test_a_mail_that_a_worker_has_holds_up_only_its_own_member(desk, time_machine):
    desk.start(BUS)
    first, second = arrive(desk, "Ann", "build pub 15", "undo")
    (bens,) = arrive(desk, "Ben", "status")
    assert leases.take(IncomingMail.objects.filter(pk=first))

    handling.handle(second), handling.handle(bens)
    assert desk.outcomes == ["waiting", "waiting", "answered"]

    time_machine.move_to(timezone.now() + leases.LEASE)  # That worker has died.
    handling.handle(second)
    assert (desk.outcomes[0], desk.orders) == ("played", [])


def test_workers_at_once_keep_the_order(transactional_db):
    desk = Desk()
    desk.start(BUS)
    lines = [f"say {number}" for number in range(handling.AT_A_TIME - 1)]
    mails = arrive(desk, "Ann", *lines)

    ended = at_once(*(partial(handling.handle, pk) for pk in reversed(mails)))

    assert set(ended) == {None}
    assert [f"say {talk.text}" for talk in desk.game.talk.order_by("pk")] == lines


@pytest.mark.parametrize("sender", [b"", b"a\x00b@example.org", b"\xff\xfe <", b"a@b, c@d"])
def test_a_mail_from_nobody_that_can_be_told_is_stored_all_the_same(desk, sender):
    handling.receive("", [CLUB], b"From: " + sender + b"\r\n\r\nhelp\r\n")

    assert IncomingMail.objects.get().player_id == 0


def test_an_upgrade_finds_the_senders_of_mail_that_was_stored_without_one(desk):
    desk.start(BUS)
    arrive(desk, "Work", "pass", to=addresses.tagged_address(desk.latest("Ann").token))
    arrive(desk, "Ben", "help", to=CLUB)
    arrive(desk, "Spam", "help", to=CLUB)
    IncomingMail.objects.update(player_id=None)

    import_module("moderator.migrations.0009_senders_of_waiting_mail").identify_senders(apps, None)

    senders = IncomingMail.objects.order_by("pk").values_list("player_id", flat=True)
    assert list(senders) == [*(holder.player_id for holder in desk.game.holders()[:2]), 0]
