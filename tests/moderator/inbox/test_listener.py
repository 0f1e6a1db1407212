import smtplib

import pytest
from django.db import connection

from moderator.inbox.listener import MAX_BYTES, Listener
from moderator.models import IncomingMail
from tests.support.post import CLUB, free_port, reply_to
from tests.support.records import BUS
from tests.support.waiting import PATIENCE


@pytest.fixture
def smtp(club):
    listener = Listener("127.0.0.1", free_port())
    listener.start()
    with smtplib.SMTP(listener.hostname, listener.port, "example.org") as client:
        client.ehlo()
        yield client
    listener.stop()


def test_mail_is_stored_byte_for_byte_whatever_its_token(smtp):
    raw = b"Subject: \xff\r\n\r\n.dot " + b"long " * 1000 + b"\r\n"

    smtp.sendmail("ann@example.org", "Turns+Wrong@Turnpost.localhost", raw)

    assert bytes(IncomingMail.objects.get().raw) == raw


@pytest.mark.slow
def test_a_reply_with_a_large_photo_is_played(club, smtp):
    club.start(BUS)
    reply = reply_to(club.latest("Ann"), "build pub 15")
    reply.add_attachment(bytes(15_000_000), "image", "jpeg", filename="table.jpg")

    smtp.send_message(reply)

    assert club.orders == ["build pub 15"]


@pytest.mark.parametrize(
    "recipient",
    [
        "eve@example.org",
        "turns@example.org",
        "other@turnpost.localhost",
        "turns+eve%example.org@turnpost.localhost",
        "turns@turnpost.localhost.example.org",
    ],
)
def test_the_listener_never_relays(smtp, recipient):
    smtp.mail("ann@example.org")

    assert smtp.rcpt(recipient)[0] == 550


def test_mail_above_the_stated_size_is_refused(smtp):
    assert int(smtp.esmtp_features["size"]) == MAX_BYTES
    assert smtp.mail("ann@example.org", [f"SIZE={MAX_BYTES + 1}"])[0] == 552

    smtp.mail("ann@example.org")
    smtp.rcpt(CLUB)
    assert smtp.data((b"x" * 9998 + b"\r\n") * (MAX_BYTES // 10_000 + 1))[0] == 552
    assert not IncomingMail.objects.exists()


def test_mail_that_cannot_be_stored_is_deferred_and_then_taken(smtp):
    table = IncomingMail._meta.db_table
    with connection.cursor() as cursor:
        cursor.execute(f"ALTER TABLE {table} RENAME TO out_of_reach")
        try:
            with pytest.raises(smtplib.SMTPDataError) as refused:
                smtp.sendmail("ann@example.org", CLUB, b"hello")
        finally:
            cursor.execute(f"ALTER TABLE out_of_reach RENAME TO {table}")

    smtp.sendmail("ann@example.org", CLUB, b"hello")

    assert refused.value.smtp_code == 451
    assert IncomingMail.objects.count() == 1


def test_lmtp_answers_for_each_recipient(club):
    listener = Listener("127.0.0.1", free_port(), lmtp=True)
    listener.start()
    try:
        with smtplib.LMTP(
            listener.hostname, listener.port, "example.org", timeout=PATIENCE
        ) as lmtp:
            lmtp.sendmail("ann@example.org", [CLUB, CLUB.replace("@", "+tag@")], b"hello")
            assert lmtp.getreply()[0] == 250
            assert lmtp.verify("anyone")[0] == 252
    finally:
        listener.stop()

    assert IncomingMail.objects.get().recipient == CLUB
