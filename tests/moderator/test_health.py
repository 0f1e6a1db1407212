from datetime import timedelta

import pytest
from django.utils import timezone

from moderator.clocks import deadlines
from moderator.jobs import health
from moderator.models import ClubClock, IncomingMail, MailboxCursor, OutgoingMail
from moderator.outbox import memos, notices
from tests.support.backups import start

GREYLISTED = "SMTPRecipientsRefused({'ann@example.org': (450, b'Greylisted')})"


def ago(minutes):
    return timezone.now() - timedelta(minutes=minutes)


@pytest.fixture
def verdict(db, client, monkeypatch):
    """Of a service that has been up for an hour."""
    monkeypatch.setattr(health, "started_at", ago(60))
    deadlines.check()

    def verdict():
        response = client.get("/healthz")
        assert response.status_code == (200 if response.text == "ok\n" else 503)
        return response.text.strip()

    return verdict


def owe(count, minutes, **fields):
    for number in range(count):
        memos.send(f"member{number}@example.org", memos.Memo("Hello"))
    OutgoingMail.objects.update(**{"created_at": ago(minutes), "due_at": ago(minutes)} | fields)


def send_one():
    OutgoingMail.objects.create(status="sent", sent_at=timezone.now())


def test_an_idle_club_is_well_and_so_is_one_with_fresh_work(verdict):
    assert verdict() == "ok"

    start()
    IncomingMail.objects.create(raw=b"")
    assert verdict() == "ok"


def test_a_stuck_worker_or_beat_is_noticed(verdict):
    IncomingMail.objects.create(raw=b"", received_at=ago(1.1))
    assert verdict().startswith("incoming mail is not being handled")

    IncomingMail.objects.update(outcome="played")
    ClubClock.objects.update(checked_at=ago(3.1))
    assert verdict().startswith("nothing runs on schedule")


def test_an_outbox_is_ill_if_it_stands_still_or_falls_far_behind(verdict):
    owe(2, minutes=3)
    assert verdict().startswith("the outbox stands still")

    send_one()
    assert verdict() == "ok"

    OutgoingMail.objects.update(due_at=ago(16))
    assert verdict() == "the outbox is more than 15 minutes behind"


@pytest.mark.parametrize("error", ["", GREYLISTED], ids=["budget", "greylisting"])
def test_mail_that_was_put_off_is_no_illness_nor_is_mail_behind_it(verdict, error):
    game = start()
    OutgoingMail.objects.exclude(holder=game.holders()[0]).delete()
    OutgoingMail.objects.update(due_at=ago(-5), error=error)
    notices.resend(game, game.holders()[0])
    OutgoingMail.objects.filter(due_at__lte=ago(0)).update(due_at=ago(40))
    OutgoingMail.objects.update(created_at=ago(40))

    assert verdict() == "ok"


def test_a_server_that_puts_off_many_recipients_is_noticed(verdict):
    owe(3, minutes=6, due_at=ago(-1), error=GREYLISTED, refused_since=ago(6))
    assert verdict() == "outgoing mail keeps failing: run check_mail"

    send_one()
    assert verdict() == "ok"


def test_a_mailbox_that_cannot_be_read_is_noticed(verdict, settings):
    settings.TURNPOST_IMAP = "an account"
    MailboxCursor.objects.create(since=ago(0).date(), read_at=ago(9))
    assert verdict() == "ok"

    MailboxCursor.objects.update(read_at=ago(11))
    assert verdict().startswith("the club's mailbox cannot be read")


def test_what_piled_up_during_a_long_stop_is_no_illness_at_the_start(verdict, monkeypatch):
    owe(5, minutes=9000, error="ConnectionRefusedError(111)")
    IncomingMail.objects.create(raw=b"", received_at=ago(9000))
    ClubClock.objects.update(checked_at=ago(9000))
    assert len(verdict().splitlines()) == 4

    monkeypatch.setattr(health, "started_at", ago(0.5))
    assert verdict() == "ok"


def test_it_asks_the_same_few_questions_of_any_club(verdict, django_assert_max_num_queries):
    owe(50, minutes=0)

    with django_assert_max_num_queries(10):
        assert verdict() == "ok"
