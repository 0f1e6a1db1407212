"""Collecting mail from an ordinary mailbox. Nothing there is changed, so people can read it too."""

import hashlib
import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import timedelta

from django.conf import settings
from django.db import close_old_connections, connection, transaction
from django.db.models import PositiveBigIntegerField, Value
from django.db.models.functions import Greatest
from django.utils import timezone
from imapclient import IMAPClient
from imapclient.exceptions import IMAPClientAbortError, IMAPClientError, LoginError
from imapclient.imapclient import JUNK

from moderator.inbox import handling, senders, unfetched
from moderator.inbox.letter import return_path_in
from moderator.models import IncomingMail, MailboxCursor, UnfetchedMail
from moderator.reader import mime
from moderator.transport import oauth, replies, tls
from moderator.transport.mailbox_account import MailboxAccount

TIMEOUT = 60
POLL_SECONDS = 10  # Polling goes on even with IDLE, in case a notification is missed.
LONGEST_RETRY = 120
SIGN_IN_RETRY = 30  # Providers lock an account that keeps failing to sign in.
LOOK_BACK = timedelta(days=30)  # From the last reading, if the folder must be read anew.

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
            retry = max(retry, SIGN_IN_RETRY) if isinstance(error, LoginError) else retry
            logger.warning("Cannot read %s, and will try again in %s s: %r", account, retry, error)
            stop.wait(retry)
            retry = min(retry * 2, LONGEST_RETRY)
    connection.close()


@contextmanager
def connected(account: MailboxAccount) -> Iterator[IMAPClient]:
    trust = tls.context()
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
    try:
        spam = client.find_special_folder(JUNK)
        if spam and spam != account.folder:
            _read(client, replace(account, folder=spam), is_spam=True)
    except IMAPClientAbortError:
        raise
    except IMAPClientError as error:
        logger.warning("Cannot read the spam folder: %s", replies.fit_to_show(str(error)))
    cursor = _read(client, account, is_spam=False)  # It is last, as IDLE watches the open folder.
    if not UnfetchedMail.objects.filter(tries__lt=UnfetchedMail.PATIENCE, cursor=cursor).exists():
        MailboxCursor.objects.filter(pk=cursor.pk).update(read_at=began)


def _read(client: IMAPClient, account: MailboxAccount, *, is_spam: bool) -> MailboxCursor:
    validity = client.select_folder(account.folder, readonly=True)[b"UIDVALIDITY"]
    now = timezone.now()
    yesterday = now.date() - timedelta(days=1)  # This allows for any time zone.
    cursor, _ = MailboxCursor.objects.get_or_create(
        folder=str(account), defaults={"since": yesterday}
    )
    place = MailboxCursor.objects.filter(pk=cursor.pk)
    if cursor.uid_validity != validity:
        # This voids the UIDs, so recent mail is read again and deduplicated by hash.
        cursor.since = max(cursor.since, ((cursor.read_at or now) - LOOK_BACK).date())
        cursor.last_uid = 0
        with transaction.atomic():
            place.update(uid_validity=validity, last_uid=0, since=cursor.since)
            cursor.unfetched.all().delete()

    def take(uid: int) -> None:
        try:
            raw, is_cut = _fetch(client, uid, is_spam=is_spam)
        except (IMAPClientError, OSError) as error:
            with transaction.atomic():
                place.filter(last_uid__lt=uid).update(last_uid=uid)
                unfetched.note(cursor, uid, error)
            if isinstance(error, IMAPClientAbortError | OSError):
                raise  # The connection is lost.
            return
        with transaction.atomic():
            place.update(
                last_uid=Greatest("last_uid", Value(uid, PositiveBigIntegerField()))
            )  # This also locks the row.
            cursor.unfetched.filter(uid=uid).delete()
            _store(raw, is_cut=is_cut)

    for again in cursor.unfetched.filter(due_at__lte=now).order_by("uid"):
        take(again.uid)
    while uids := _after(client, cursor):
        for uid in uids:
            take(uid)
        cursor.last_uid = uids[-1]
    return cursor


def _sign_in(client: IMAPClient, account: MailboxAccount) -> None:
    if account.password or not oauth.is_configured():
        client.login(account.user, account.password)
        return
    try:
        client.oauth2_login(account.user, oauth.access_token())
    except LoginError:
        oauth.forget()
        raise


def _after(client: IMAPClient, cursor: MailboxCursor) -> list[int]:
    last = cursor.last_uid
    found = client.search(["UID", f"{last + 1}:*", "SINCE", cursor.since])
    return sorted(uid for uid in found if uid > last)  # "9:*" finds the newest, even if that is 8.


def _fetch(client: IMAPClient, uid: int, *, is_spam: bool) -> tuple[bytes, bool]:
    """Returns the mail (empty if deleted or spam), and whether it is only the header, for size."""
    size = client.fetch([uid], ["RFC822.SIZE"]).get(uid, {}).get(b"RFC822.SIZE")
    if size is None and uid not in client.search(["UID", uid]):
        return b"", False
    if is_spam and not senders.guess(_section(client, uid, "HEADER"), "").token:
        return b"", False
    is_cut = (size or 0) > mime.MAX_BYTES
    return _section(client, uid, "HEADER" if is_cut else ""), is_cut


def _section(client: IMAPClient, uid: int, name: str) -> bytes:
    parts = client.fetch([uid], [f"BODY.PEEK[{name}]"]).get(uid, {})
    if not (found := parts.get(f"BODY[{name}]".encode())):
        raise IMAPClientError("The server sent nothing")
    return bytes(found)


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
