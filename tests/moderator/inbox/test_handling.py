import re
from datetime import timedelta
from functools import partial

import pytest
from allauth.account.models import EmailAddress
from django.db import OperationalError
from django.utils import timezone

from games.models import Player
from moderator import tasks
from moderator.inbox import handling
from moderator.jobs import leases
from moderator.models import IncomingMail
from moderator.play import referee
from moderator.transport import addresses
from tests.support.club import at_once
from tests.support.post import CLUB, kind, prose_of, reply_to, text_of
from tests.support.records import BUS, CARDS


@pytest.fixture(autouse=True)
def game(club):
    return club.start(BUS)


def token(mail):
    return addresses.token_in_message_ids(mail["Message-ID"])


def stored(reply, **fields):
    """An inbox row whose task was lost."""
    recipient = reply["To"].addresses[0].addr_spec
    return IncomingMail.objects.create(
        return_path="ann@example.org", recipient=recipient, raw=reply.as_bytes(), **fields
    )


def test_a_reply_is_played_and_everyone_gets_one_mail(club, game):
    mails = club.reply("Ann", "Hello Ben!\n\nbuild pub 15\nbuild house 16\n\nAnn")

    assert club.orders == ["build pub 15", "build home 16"]
    assert game.entries.last().source == "mail"
    assert [(m["To"].addresses[0].display_name, kind(m)) for m in mails] == [
        ("Ben", "turn"),
        ("Ann", "update"),
        ("Cy", "update"),
    ]
    assert 'were not shown "Hello Ben!"' in prose_of(club.latest("Ann"))
    assert "Hello" not in prose_of(club.latest("Cy"))


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("Ann", "build pub 15\nbuild pub 3", 'You wrote "build pub 3"'),
        ("Ann", "build pub 15\nbiuld pub", 'You wrote "biuld pub"'),
        ("Ann", "", "No order was found"),
        ("Ben", "build pub 15", "It is Ann's turn, not Ben's"),
    ],
)
def test_a_bad_reply_is_helped_and_changes_nothing(club, name, text, expected):
    (answer,) = club.reply(name, text)

    assert kind(answer) == "refused"
    assert answer["To"].addresses[0].display_name == name
    assert text_of(answer).startswith("Nothing was played.")
    assert expected in prose_of(answer)
    assert club.orders == []


def test_a_refusal_can_be_answered_and_so_can_the_mail_before_it(club):
    first = club.latest("Ann")
    club.reply("Ann", "build pub 3")
    club.receive(reply_to(first, "build pub 15"))
    club.reply("Ann", "build pub 3")
    club.reply("Ann", "build pub 16")

    assert club.orders == ["build pub 15", "build pub 16"]


def test_a_stale_reply_is_refused_with_the_current_position(club):
    old = club.latest("Ann")
    club.reply("Ann", "build pub 15")

    (answer,) = club.receive(reply_to(old, "build pub 16"))

    assert "The game has moved on" in prose_of(answer)
    assert "There are pubs at 15." in prose_of(answer)
    assert answer["X-Turnpost-Orders"] == "1"
    assert club.orders == ["build pub 15"]


@pytest.mark.parametrize("text", ["build pub 15", "build pub 3"])
@pytest.mark.parametrize("headers", [{}, {"Message_ID": None}])
def test_a_duplicate_gets_no_answer(club, text, headers):
    reply = reply_to(club.latest("Ann"), text, **headers)
    club.receive(reply)
    reply["Received"] = "from another.relay.example"

    assert club.receive(reply) == []
    assert club.outcomes[-1] == "duplicate"


def test_a_reused_message_id_does_not_lose_new_orders(club):
    for site in (15, 16):
        club.reply("Ann", f"build pub {site}", Message_ID="<same@example.org>")

    assert len(club.orders) == 2


@pytest.mark.backend
def test_two_racing_replies_give_one_move_and_one_refusal(club):
    replies = [reply_to(club.latest("Ann"), f"build pub {site}") for site in (15, 16)]

    at_once(*(partial(club.receive, reply) for reply in replies))

    assert sorted(club.outcomes) == ["played", "refused"]
    assert [kind(mail) for mail in club.post.to("Ann")] == ["turn", "turn", "refused"]
    assert len(club.orders) == 1


@pytest.mark.backend
def test_two_workers_with_one_mail_or_its_copy_play_it_once(club):
    reply = reply_to(club.latest("Ann"), "build pub 15")
    ids = [stored(reply).pk, stored(reply).pk] * 2

    assert at_once(*(partial(handling.handle, pk) for pk in ids)) == [None] * 4

    assert sorted(club.outcomes) == ["duplicate", "played"]
    assert len(club.post.to("Ann")) == 2


@pytest.mark.parametrize(
    ("headers", "outcome"),
    [
        ({"To": addresses.reply_address("a" * 24)}, "unknown token"),
        ({"Auto_Submitted": "auto-replied (vacation)"}, "automatic"),
        ({"Precedence": "bulk"}, "automatic"),
    ],
)
def test_a_stranger_or_a_robot_plays_nothing_and_learns_nothing(club, headers, outcome):
    assert club.reply("Ann", "build pub 15", **headers) == []
    assert (club.orders, club.outcomes) == ([], [outcome])


def test_a_bounce_is_never_answered(club):
    assert club.receive(reply_to(club.latest("Ann"), "build pub 15"), return_path="") == []
    assert club.orders == []


def test_any_verified_address_plays_and_the_answer_goes_to_the_main_one(club):
    other = EmailAddress.objects.create(user=Player.objects.get(name="Ann"), email="a@example.net")
    turn = club.latest("Ann")
    club.receive(reply_to(turn, "build pub 15", From="a@example.net"))

    other.verified = True
    other.save()
    club.receive(reply_to(turn, "build pub 16", From="A@Example.NET"))

    assert club.orders == ["build pub 16"]
    assert [kind(mail) for mail in club.post.to("Ann")] == ["turn", "confirm", "turn"]


@pytest.mark.parametrize("rank", range(4))
def test_the_highest_ranking_token_decides(club, game, rank):
    mine = club.latest("Ann")
    club.start(CARDS)
    club.game, other = game, club.latest("Ann")
    places = {
        "To": lambda mail: mail["Reply-To"].upper() if mail else CLUB,
        "Subject": lambda mail: f"Ré: Bus [{token(mail)}]" if mail else "Bus",
        "In_Reply_To": lambda mail: mail and mail["Message-ID"],
        "References": lambda mail: f"{other['Message-ID']} {mail['Message-ID']}",
    }
    carried = [None] * rank + [mine] + [other] * (3 - rank)
    headers = {name: write(m) for (name, write), m in zip(places.items(), carried, strict=True)}

    club.receive(reply_to(mine, "build pub 15", **headers))

    assert club.orders == ["build pub 15"]


def test_the_sweep_finds_mail_whose_task_was_lost(club):
    stored(
        reply_to(club.latest("Ann"), "build pub 15"),
        received_at=timezone.now() - timedelta(minutes=1),
    )

    tasks.sweep()

    assert club.orders == ["build pub 15"]


@pytest.mark.parametrize(
    ("error", "outcome", "played"),
    [(KeyError, "failed", "build pub 16"), (OperationalError, "played", "build pub 15")],
)
def test_a_fault_after_the_move_undoes_it_and_keeps_the_mail(
    club, monkeypatch, time_machine, error, outcome, played
):
    def fail(*_):
        raise error

    with monkeypatch.context() as patch:
        patch.setattr(referee.notices, "tell_players", fail)
        club.reply("Ann", "build pub 15")
    assert club.orders == []
    time_machine.move_to(timezone.now() + leases.LEASE)
    club.reply("Ann", "build pub 16")

    assert club.outcomes[0] == outcome
    assert club.orders == [played]


def test_where_tags_do_not_work_a_reply_is_known_even_if_the_message_id_was_replaced(
    club, settings
):
    settings.TURNPOST_SUBADDRESSING = False
    club.start(BUS)
    turn = club.latest("Ann")
    turn.replace_header("Message-ID", "<replaced@provider.example>")

    club.receive(reply_to(turn, "build pub 15"))

    assert turn["Reply-To"].addresses[0].addr_spec == CLUB
    assert club.orders == ["build pub 15"]


@pytest.mark.parametrize(
    "text",
    [
        "moderator Yesterday I sent\nbuild pub 15\nand nothing happened",
        "I thought about this for a long time and decided that I ought not to\nundo",
    ],
)
def test_what_may_or_may_not_be_an_order_is_asked_about(club, text):
    (answer,) = club.reply("Ann", text)

    assert re.search("Is that an order|Is this what you mean", prose_of(answer))
    assert club.orders == []


def test_a_mail_past_the_limits_is_told_them(club):
    reply = reply_to(club.latest("Ann"), "build pub 15")
    for _ in range(101):
        reply.add_attachment(b"x", "image", "png")

    (answer,) = club.receive(reply)

    assert "in 100 parts" in prose_of(answer)
    assert club.orders == []
