"""A stand-in for the club's mail provider: a real SMTP server, with a provider's troubles."""

import asyncio
import subprocess
from datetime import timedelta

from aiosmtpd.smtp import AuthResult
from django.utils import timezone

from tests.support.post import PostOffice

QUOTA = "550 5.4.5 Daily user sending limit exceeded."
THROTTLE = "454 4.7.0 Too many login attempts, please try again later."
DAY, THROTTLE_SPAN = timedelta(days=1), timedelta(minutes=10)


class Provider(PostOffice):
    def __init__(self, *, cap=None, sign_ins_allowed=None, **options):
        super().__init__(authenticator=self._sign_in, auth_require_tls=False, **options)
        self.cap, self.sign_ins_allowed = cap, sign_ins_allowed
        self.troubles = {}  # The reply to every AUTH, MAIL, RCPT or DATA.
        self.dislikes = b"\0"  # Mail that holds this is refused as spam.
        self.delay = 0  # Seconds between keeping a mail and saying so.
        self.sign_ins, self.taken, self.said = [], [], []

    def configure(self, settings):
        settings.EMAIL_PORT = self.port
        settings.EMAIL_HOST_USER, settings.EMAIL_HOST_PASSWORD = "club", "word"

    def _sign_in(self, server, session, envelope, mechanism, login):
        if mechanism == "PLAIN":  # After a refusal, smtplib tries LOGIN on the same connection.
            self.sign_ins.append(timezone.now())
        is_throttled = _is_over(self.sign_ins[:-1], THROTTLE_SPAN, self.sign_ins_allowed)
        reply = self._refusal("AUTH", is_throttled and THROTTLE)
        return AuthResult(success=not reply, handled=False, message=reply, auth_data=login)

    async def handle_MAIL(self, server, session, envelope, sender, options):  # noqa: N802
        if reply := self._refusal("MAIL"):
            return reply
        envelope.mail_from = sender
        return "250 OK"

    async def handle_RCPT(self, *arguments):  # noqa: N802
        return self._refusal("RCPT") or await super().handle_RCPT(*arguments)

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        spam = self.dislikes in envelope.content and "554 5.7.1 Message refused as spam"
        if reply := self._refusal("DATA", spam or (_is_over(self.taken, DAY, self.cap) and QUOTA)):
            return reply
        self.taken.append(timezone.now())
        reply = await super().handle_DATA(server, session, envelope)
        await asyncio.sleep(self.delay)
        return reply

    def _refusal(self, step, otherwise=None):
        if reply := self.troubles.get(step) or otherwise:
            self.said.append(reply)
        return reply or None


def _is_over(moments, span, most):
    return most is not None and len(moments) >= most and timezone.now() - moments[-most] < span


def certificate(folder):
    """Gives the files of a new certificate for 127.0.0.1, and of its key."""
    files = folder / "certificate.pem", folder / "key.pem"
    options = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "2", "-subj", "/CN=test"]
    naming = ["-addext", "subjectAltName=IP:127.0.0.1"]
    command = ["openssl", *options, *naming, "-out", files[0], "-keyout", files[1]]
    subprocess.run(command, check=True, capture_output=True)
    return files
