from base64 import b64decode
from functools import partial

import pytest
from aiosmtpd.smtp import AuthResult
from django.db import transaction
from django.utils import timezone

from games.models import Tenure
from moderator import members, tasks
from moderator.models import Outage, OutgoingMail
from moderator.outbox import memos, notices, sending
from tests.support.club import at_once
from tests.support.post import PostOffice, free_port, kind, prose_of
from tests.support.records import BUS
from tests.support.token_server import TokenServer

pytestmark = pytest.mark.backend


def time_passes():
    Outage.objects.update(retry_at=timezone.now())
    OutgoingMail.objects.update(due_at=timezone.now())
    tasks.sweep()


def test_mail_waits_out_an_outage_and_is_not_retried_early(club, settings):
    settings.EMAIL_PORT = free_port()
    club.start(BUS)
    settings.EMAIL_PORT = club.post.port

    tasks.sweep()
    assert club.post.mails == []
    time_passes()
    assert len(club.post.mails) == 3


def test_a_deferred_recipient_blocks_nobody_and_then_gets_each_mail_in_order(club):
    club.post.refusals["ben@example.org"] = "451 Try later"
    club.start(BUS)
    club.reply("Ann", "build pub 15 16")
    assert [len(club.post.to(name)) for name in ("Ann", "Ben", "Cy")] == [2, 0, 2]

    club.post.refusals.clear()
    time_passes()

    early, late = club.post.to("Ben")
    assert (kind(early), kind(late)) == ("update", "turn")
    assert "There are pubs" not in prose_of(early)


def test_news_from_a_mail_that_was_refused_for_good_is_in_the_next(club):
    club.start(BUS)
    club.post.refusals["cy@example.org"] = "550 No such user"
    club.reply("Ann", "build pub 15")
    club.post.refusals.clear()
    club.reply("Ann", "build pub 16")

    assert "550" in OutgoingMail.objects.get(status="failed").error
    assert "Ann built a pub at 15 and 16." in prose_of(club.latest("Cy"))


def test_a_sender_that_dies_after_sending_repeats_the_same_message_id(club):
    game = club.start(BUS)
    game.mails.filter(kind="turn").update(status="waiting", position=game.position)

    time_passes()

    first, second = club.post.to("Ann")
    assert (first["Message-ID"], first["Date"]) == (second["Message-ID"], second["Date"])


def test_racing_senders_send_each_mail_once(club, settings):
    settings.EMAIL_PORT = free_port()
    game = club.start(BUS)
    settings.EMAIL_PORT = club.post.port
    OutgoingMail.objects.update(due_at=timezone.now())
    Outage.objects.all().delete()

    assert at_once(*[partial(sending.send_due, game.pk)] * 4) == [None] * 4

    assert len(club.post.mails) == 3
    assert set(game.mails.values_list("status", "position")) == {("sent", "")}


class OAuthPostOffice(PostOffice):
    async def auth_XOAUTH2(self, server, arguments):  # noqa: N802
        return AuthResult(success=b64decode(arguments[1]) == b"user=club\1auth=Bearer good\1\1")


@pytest.mark.filterwarnings("ignore:Requiring AUTH")
def test_mail_is_sent_with_oauth(club, settings):
    office = OAuthPostOffice(auth_required=True, auth_require_tls=False)
    with office, TokenServer("good") as provider:
        provider.configure(settings)
        settings.EMAIL_PORT, settings.EMAIL_HOST_USER = office.port, "club"
        club.start(BUS)

    assert len(office.mails) == 3


@pytest.mark.parametrize("name", ["=?utf-8?q?a=0Ab?=", "=?utf-8?q?Mo?=", "Zoë =?x?b?=?="])
def test_text_that_looks_like_an_encoded_word_stays_as_written(club, settings, name):
    settings.TURNPOST_CLUB = name
    members.trusted(name, "ann@example.org")
    game = club.start(BUS, name=name)
    Tenure.objects.filter(seat__number=0).update(name=name)
    notices.resend(game, game.holders()[0])

    mail = club.latest("Ann")
    assert len(club.post.to("Ann")) == 2
    assert [mail[field].addresses[0].display_name for field in ("To", "From")] == [name] * 2
    assert mail["Subject"] == f"Your turn: {game}"


def test_a_leagues_mail_to_many_goes_out_whole_and_once(club):
    readers = [f"member{number}@example.org" for number in range(sending.AT_A_TIME + 5)]

    with transaction.atomic():
        for reader in readers:
            memos.send(reader, memos.Memo("Sign-up is open"), memos.Kind.LEAGUE)

    assert [mail["To"] for mail in club.post.mails] == readers
