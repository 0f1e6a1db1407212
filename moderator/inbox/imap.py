"""Collecting mail from an ordinary mailbox. Nothing there is changed, so people can read it too."""

import hashlib
import logging
import ssl
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

from django.conf import settings
from django.db import close_old_connections, connection, transaction
from django.utils import timezone
from imapclient import IMAPClient
from imapclient.exceptions import LoginError

from moderator.inbox import handling
from moderator.inbox.letter import return_path_in
from moderator.models import IncomingMail, MailboxCursor
from moderator.reader import mime
from moderator.transport import oauth
from moderator.transport.mailbox_account import MailboxAccount

TIMEOUT = 60
POLL_SECONDS = 10  # Polling goes on even with IDLE, in case a notification is missed.
LONGEST_RETRY = 120

logger = logging.getLogger(__name__)


def watch(account: MailboxAccount, stop: threading.Event) -> None:
    """Collects mail as it arrives until `stop` is set. It retries after any error."""
    retry = 1
    while not stop.is_set():
        try:
            with connected(account) as client:
                while not stop.is_set():
                    collect(client, account)
                    retry = 1
                    _wait_for_mail(client, stop)
        except Exception as error:
            logger.warning("Cannot read %s, and will try again in %s s: %r", account, retry, error)
            stop.wait(retry)
            retry = min(retry * 2, LONGEST_RETRY)
    connection.close()


@contextmanager
def connected(account: MailboxAccount) -> Iterator[IMAPClient]:
    trust = ssl.create_default_context()
    client = IMAPClient(
        account.host,
        account.port,
        ssl=account.security == "tls",
        ssl_context=trust,
        timeout=TIMEOUT,
    )
    try:
        if account.security == "starttls":
            client.starttls(trust)
        _sign_in(client, account)
        yield client
    finally:
        with suppress(OSError):
            client.shutdown()


def collect(client: IMAPClient, account: MailboxAccount) -> None:
    """Stores new mail. Two processes can safely run this at once."""
    close_old_connections()
    began = timezone.now()
    validity = client.select_folder(account.folder, readonly=True)[b"UIDVALIDITY"]
    yesterday = timezone.now().date() - timedelta(days=1)  # This allows for any time zone.
    cursor, _ = MailboxCursor.objects.get_or_create(
        folder=str(account), defaults={"since": yesterday}
    )
    # A new UIDVALIDITY voids the UIDs, so all mail is read again and deduplicated by hash.
    last = cursor.last_uid if cursor.uid_validity == validity else 0
    while uids := _after(client, last, cursor):
        for last in uids:
            raw, is_cut = _fetch(client, last)
            with transaction.atomic():
                place = MailboxCursor.objects.filter(pk=cursor.pk)
                place.update(uid_validity=validity, last_uid=last)  # This also locks the row.
                _store(raw, is_cut=is_cut)
    MailboxCursor.objects.filter(pk=cursor.pk).update(read_at=began)


def _sign_in(client: IMAPClient, account: MailboxAccount) -> None:
    if account.password or not oauth.is_configured():
        client.login(account.user, account.password)
        return
    try:
        client.oauth2_login(account.user, oauth.access_token())
    except LoginError:
        oauth.forget()
        raise


def _after(client: IMAPClient, last: int, cursor: MailboxCursor) -> list[int]:
    found = client.search(["UID", f"{last + 1}:*", "SINCE", cursor.since])
    return sorted(uid for uid in found if uid > last)  # "9:*" finds the newest, even if that is 8.


def _fetch(client: IMAPClient, uid: int) -> tuple[bytes, bool]:
    """Returns the mail (empty if just deleted), and whether it was cut to its header for size."""
    size = client.fetch([uid], ["RFC822.SIZE"]).get(uid, {}).get(b"RFC822.SIZE")
    if size is None:
        return b"", False
    section = "HEADER" if size > mime.MAX_BYTES else ""
    # If the mail has just vanished, the KeyError leaves the cursor where it was.
    raw: bytes = client.fetch([uid], [f"BODY.PEEK[{section}]"])[uid][f"BODY[{section}]".encode()]
    return raw, bool(section)


def _store(raw: bytes, *, is_cut: bool) -> None:
    digest = hashlib.sha256(raw).hexdigest()
    if raw and not IncomingMail.objects.filter(copy_of=digest).exists():
        recipients = [settings.TURNPOST_ADDRESS]
        handling.receive(return_path_in(raw), recipients, raw, is_cut=is_cut, copy_of=digest)


def _wait_for_mail(client: IMAPClient, stop: threading.Event) -> None:
    if not client.has_capability("IDLE"):
        stop.wait(POLL_SECONDS)
        return
    deadline = time.monotonic() + POLL_SECONDS
    client.idle()
    while not stop.is_set() and (began := time.monotonic()) < deadline:
        # idle_check also returns at once, with nothing, when the server has hung up.
        if client.idle_check(timeout=1) or time.monotonic() - began < 0.5:
            break
    client.idle_done()
