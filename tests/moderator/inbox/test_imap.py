import threading
import time
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

import pytest
from django.utils import timezone
from imapclient.exceptions import IMAPClientAbortError

from config.environment import imap_url
from moderator.admin import site
from moderator.inbox import imap
from moderator.models import IncomingMail, MailboxCursor
from moderator.reader import mime
from moderator.transport import oauth
from tests.support.club import at_once
from tests.support.mail_servers import Dovecot
from tests.support.post import letter, prose_of, reply_to
from tests.support.records import BUS
from tests.support.token_server import TokenServer
from tests.support.waiting import eventually


@pytest.fixture
def account(club, dovecot):
    return imap_url(dovecot.url)


def collect(account):
    with imap.connected(account) as client:
        imap.collect(client, account)


def mails(how_many):
    return [letter("no-reply@example.org", f"Mail {n}").as_bytes() for n in range(how_many)]


def stored():
    rows = IncomingMail.objects.order_by("pk").values_list("raw", flat=True)
    return [bytes(raw).replace(b"\r", b"") for raw in rows]


def test_each_mail_is_taken_once_by_racing_readers_and_left_unread(dovecot, account):
    sent = mails(5)
    for raw in sent:
        dovecot.deliver(raw)

    assert at_once(*[lambda: collect(account)] * 3) == [None] * 3
    collect(account)

    assert stored() == sent
    with dovecot.session() as session:
        session.select()
        assert session.search(None, "UNSEEN")[1] == [b"1 2 3 4 5"]


def test_mail_from_before_turnpost_is_left_alone(dovecot, account):
    old, new = mails(2)
    dovecot.deliver(old, at=time.time() - 5 * 24 * 3600)
    dovecot.deliver(new)

    collect(account)

    assert stored() == [new]


def test_a_new_uidvalidity_neither_drops_nor_repeats_a_mail(dovecot, account):
    sent = mails(4)
    for raw in sent[:3]:
        dovecot.deliver(raw)
    collect(account)
    with dovecot.session() as session:  # So that the new mail gets a number that was used before.
        session.select()
        session.store("1:2", "+FLAGS", r"\Deleted")
        session.expunge()
    dovecot.deliver(sent[3])

    dovecot.renumber()
    collect(account)

    inbox = MailboxCursor.objects.get(folder=str(account))
    assert (inbox.uid_validity, inbox.last_uid) == (12345, 2)
    assert stored() == sent


def test_the_watcher_outlives_a_restart_of_the_server(dovecot, account):
    first, second = mails(2)
    stop = threading.Event()
    watcher = threading.Thread(target=imap.watch, args=[account, stop])
    watcher.start()
    try:
        dovecot.deliver(first)
        eventually(stored)
        dovecot.stop()
        dovecot.start()
        dovecot.deliver(second)
        eventually(lambda: len(stored()) == 2)
    finally:
        stop.set()
        watcher.join()

    assert stored() == [first, second]


def test_a_mail_that_is_too_large_is_answered_and_not_fetched(club, dovecot, account, monkeypatch):
    monkeypatch.setattr(mime, "MAX_BYTES", 100_000)
    club.start(BUS)
    reply = reply_to(club.latest("Ann"), "build pub 15")
    reply.add_attachment(bytes(100_000), "image", "jpeg")
    dovecot.deliver(reply.as_bytes())

    collect(account)

    assert "Mail too large" in prose_of(club.latest("Ann"))
    assert len(stored()[0]) < 2000


def test_oauth_signs_in_and_keeps_up_with_a_replaced_refresh_token(dovecot, account, settings):
    account = replace(account, password="")
    with TokenServer(dovecot.password) as provider:
        provider.configure(settings)
        collect(account)
        collect(account)
        assert len(provider.requests) == 1

        oauth.forget()
        dovecot.deliver(mails(1)[0])
        collect(account)
        assert len(stored()) == 1

        oauth.forget()
        provider.refresh_token = "revoked"
        with pytest.raises(oauth.OAuthError, match="invalid_grant"):
            collect(account)


def test_the_spam_folder_is_read_for_replies_alone(club, dovecot, account):
    club.start(BUS)
    reply = reply_to(club.latest("Ann"), "build pub 15").as_bytes()
    guess = letter("ann@example.org", "build pub 16", subject=f"Re: [{'a' * 24}]")
    for raw in (letter("shop@example.org", "join").as_bytes(), guess.as_bytes(), reply):
        dovecot.deliver(raw, folder="Rubbish")

    collect(account)
    dovecot.deliver(reply)  # Somebody has moved it to the inbox.
    collect(account)

    assert (club.orders, club.outcomes) == (["build pub 15"], ["played"])


@pytest.mark.slow
@pytest.mark.parametrize("manner", ["no-after", "disconnect-immediately"])
def test_a_mail_that_cannot_be_fetched_blocks_none_and_is_reported(club, time_machine, manner):
    club.appoint("Mo")
    first, bad, last = mails(3)
    with Dovecot(settings=f"imap_fetch_failure = {manner}") as dovecot:
        account = imap_url(dovecot.url)
        for raw in (first, bad, last):
            dovecot.deliver(raw)
        dovecot.set_readable(b"Mail 1", False)

        for _ in range(5):
            with suppress(IMAPClientAbortError):
                collect(account)

        assert stored() == [first, last]
        assert MailboxCursor.objects.get(folder=str(account)).read_at
        (told,) = club.post.to("Mo")
        assert "The provider will not hand over a mail in INBOX" in prose_of(told)
        assert "will not hand over 1 mail" in repr(site.to_do())

        dovecot.set_readable(b"Mail 1", True)
        time_machine.move_to(timezone.now() + timedelta(minutes=2))
        collect(account)

    assert (stored(), site.to_do()) == ([first, last, bad], {})
