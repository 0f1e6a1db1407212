"""Sends the club a test mail through EMAIL_URL, and waits for it on the inbound route."""

import smtplib
import socket
import ssl
import time
from collections.abc import Iterator
from contextlib import ExitStack
from email.mime.text import MIMEText

from django.conf import settings
from django.core.mail import EmailMessage
from django.db.models import Max
from imapclient.exceptions import IMAPClientError, LoginError

from moderator.checkup.findings import Finding, Level
from moderator.inbox import bounced, imap
from moderator.inbox.letter import Letter
from moderator.models import IncomingMail
from moderator.outbox import memos, outages
from moderator.outbox.retry_policy import Setback
from moderator.reader import bounces
from moderator.reader.authors import Kind
from moderator.transport import addresses, oauth, replies

TAG_PATIENCE = 20  # Seconds to wait for the second test mail, once the first has arrived.
BOUNCE_PATIENCE = 5  # Seconds to wait for the outside mail to come back.
_ODD_BYTES = b"=54urn=70ost"


class RoundTrip:
    def __init__(self) -> None:
        self.arrived: Letter | None = None
        self.loses_tags = self.loses_reply_to = self.rebuilds = False
        self._returned = ""  # Why the mail to the outside address came back.
        self._nonce = addresses.new_token()
        self._seen = IncomingMail.objects.aggregate(last=Max("pk"))["last"] or 0
        self._back: dict[str, Letter] = {}

    def run(self, seconds: int) -> Iterator[Finding]:
        account, client, is_refused = settings.TURNPOST_IMAP, None, False
        with ExitStack() as open_mailbox:
            try:
                if account:
                    client = open_mailbox.enter_context(imap.connected(account))
                    imap.collect(client, account)
                    yield Finding(Level.OK, f"Signed in to the mailbox at {account.host}.")
            except (OSError, IMAPClientError) as error:
                client = None
                yield _trouble(f"read the mailbox at {account and account.host}", error)
            try:
                awaited = self._send()
            except OSError as error:
                yield _trouble(f"send through {settings.EMAIL_HOST}:{settings.EMAIL_PORT}", error)
                return
            yield Finding(Level.OK, f"{settings.EMAIL_HOST} took a test mail.")
            if outsider := _outsider():
                try:
                    self._probe("outside", outsider)
                except OSError as error:
                    is_refused = True
                    yield _trouble("send to an outside address", error)
            outages.try_now()
            if account and client is None:
                return

            deadline = time.monotonic() + seconds
            quiet_until = min(deadline, time.monotonic() + BOUNCE_PATIENCE * bool(outsider))
            while time.monotonic() < (deadline if awaited - set(self._back) else quiet_until):
                time.sleep(0.5)
                if account:
                    try:
                        imap.collect(client, account)
                    except (OSError, IMAPClientError) as error:
                        yield _trouble(f"go on reading the mailbox at {account.host}", error)
                        return
                self._look()
                if self._back:
                    deadline = min(deadline, time.monotonic() + TAG_PATIENCE)

        self.arrived = self._back.get("plain")
        if self.arrived:
            self.loses_tags = settings.TURNPOST_SUBADDRESSING and "tagged" not in self._back
            self.loses_reply_to = self._nonce not in self.arrived.header("Reply-To")
            self.rebuilds = _ODD_BYTES not in self.arrived.raw
            yield Finding(Level.OK, "The test mail came back in.")
        else:
            yield Finding(Level.FIX, f"The test mail did not come back. {_where_to_look()}")
        if not is_refused:
            yield _about_the_outside(outsider, self._returned)

    def _send(self) -> set[str]:
        """Sends the test mails, and returns the names of those that the server accepted."""
        self._probe("plain", settings.TURNPOST_ADDRESS)
        if not settings.TURNPOST_SUBADDRESSING:
            return {"plain"}
        try:
            self._probe("tagged", addresses.tagged_address(self._nonce))
        except smtplib.SMTPRecipientsRefused:
            return {"plain"}
        return {"plain", "tagged"}

    def _probe(self, name: str, to: str) -> None:
        message = EmailMessage(
            subject=f"Turnpost test {self._nonce} {name}",
            body="The check_mail command sent this. It can be deleted.\n",
            from_email=settings.TURNPOST_ADDRESS,
            to=[to],
            reply_to=[addresses.tagged_address(self._nonce)],
            headers={
                "Auto-Submitted": "auto-generated",
                "Message-ID": f"<test.{name}.{self._nonce}@{addresses.domain()}>",
            },
        )
        part = MIMEText("")  # A mailbox that rebuilds mail would not encode these letters.
        part.replace_header("Content-Transfer-Encoding", "quoted-printable")
        part.set_payload(_ODD_BYTES.decode())
        message.attach(part)
        message.send()

    def _look(self) -> None:
        for mail in IncomingMail.objects.filter(pk__gt=self._seen).order_by("pk"):
            self._seen, letter = mail.pk, Letter.of(mail)
            _, is_ours, name = letter.subject.partition(f"Turnpost test {self._nonce} ")
            if is_ours and letter.sender == settings.TURNPOST_ADDRESS:  # This excludes bounces.
                self._back[name] = letter
            elif (
                letter.kind == Kind.BOUNCE and f"test.outside.{self._nonce}".encode() in letter.raw
            ):
                bounce = bounces.read(letter.message)
                self._returned = bounced.telling(bounce.reason, bounce.explanation) * bounce.is_hard


def _outsider() -> str:
    """An account that is blocked, or not yet approved, can still write within its own domain."""
    known = (each.email for each in memos.moderators())
    return min(known, key=lambda each: each.endswith(f"@{addresses.domain()}"), default="")


def _about_the_outside(address: str, returned: str) -> Finding:
    if returned:
        said = f'It said "{replies.fit_to_show(returned)}". {replies.advice(returned)}'
        return Finding(Level.FIX, f"The test mail to {address} came back. {said}".strip())
    if not address:
        text = "No test mail went to an outside address, as no moderator has given one."
        return Finding(Level.NOTE, text)
    look = "If it is not there in a few minutes, even as spam, players will get no mail either."
    if address.endswith(f"@{addresses.domain()}"):
        look += " An address at another domain would be a better test."
    return Finding(Level.NOTE, f"A test mail has gone to {address}. {look}")


def _trouble(doing: str, error: Exception) -> Finding:
    setback = Setback.of(error) if isinstance(error, smtplib.SMTPException) else None
    if isinstance(error, oauth.OAuthError):
        advice = "Run setup again, to sign in afresh."
    elif setback and setback.code and (known := replies.advice(setback.words)):
        advice = known
    elif isinstance(error, LoginError | smtplib.SMTPAuthenticationError):
        advice = (
            "It refused the sign-in. Most providers want an app password, not the account's own, "
            "and Microsoft takes only OAuth. Run setup again."
        )
    elif isinstance(error, socket.gaierror):
        advice = "There is no server of that name. Check its spelling, and the network."
    elif isinstance(error, ssl.SSLError | smtplib.SMTPNotSupportedError):
        advice = "No secure connection could be made. Check the server's name and port."
    elif isinstance(error, smtplib.SMTPRecipientsRefused | smtplib.SMTPResponseException):
        advice = f"Check that this account may send as {settings.TURNPOST_ADDRESS}, and to it."
    elif isinstance(error, IMAPClientError):
        advice = "Check that IMAP is turned on for this mailbox, and that the folder exists."
    else:
        advice = "Nothing answers there. Check the name and port, and that no firewall blocks it."
    return Finding(Level.FIX, f"Could not {doing}. {advice} (The error was: {error})")


def _where_to_look() -> str:
    if settings.TURNPOST_IMAP:
        return (
            f"Check that {settings.TURNPOST_ADDRESS} delivers to this mailbox. If the mail is in "
            "its spam folder, add a filter that keeps all mail out of spam."
        )
    if settings.TURNPOST_WEBHOOK_SECRET:
        return (
            "Check the domain's MX record, and that the service posts inbound mail to "
            f"{settings.TURNPOST_URL}/inbound/ with its name and the secret. Its log may say why."
        )
    return (
        f"Have the mail server pass mail for {settings.TURNPOST_ADDRESS} to "
        f"{settings.TURNPOST_LMTP or settings.TURNPOST_SMTP}. Its log may say why it did not."
    )
