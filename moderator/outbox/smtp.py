"""Django's SMTP backend, with OAuth 2. It waits 10 minutes after DATA, as RFC 5321 asks."""

import smtplib
import ssl

from django.conf import settings
from django.core.mail.backends.smtp import EmailBackend

from moderator.transport import oauth, tls

AFTER_DATA = 600  # Seconds. Giving up sooner makes duplicates (RFC 5321, section 4.5.3.2.6).


class _Patient(smtplib.SMTP):
    def getreply(self) -> tuple[int, bytes]:
        code, text = super().getreply()
        if self.sock:  # After a 354, the next reply is the one that accepts the mail.
            usual = self.timeout if isinstance(self.timeout, int | float) else None
            self.sock.settimeout(AFTER_DATA if code == 354 else usual)
        return code, text


class _PatientOverTls(_Patient, smtplib.SMTP_SSL):
    pass


class Backend(EmailBackend):
    @property
    def connection_class(self) -> type[smtplib.SMTP]:
        return _PatientOverTls if self.use_ssl else _Patient

    @property
    def ssl_context(self) -> ssl.SSLContext:
        return tls.context()

    def open(self) -> bool | None:
        is_new = super().open()
        if is_new and self.username and not self.password and oauth.is_configured():
            self._sign_in()
        return is_new

    def would_take(self, recipient: str) -> bool:
        """Begins a mail to this recipient, and breaks it off before anything is sent."""
        assert self.connection
        try:
            codes = [
                self.connection.mail(settings.TURNPOST_ADDRESS),
                self.connection.rcpt(recipient),
            ]
            self.connection.rset()
        except OSError:
            return False
        return all(200 <= code < 300 for code, _ in codes)

    def _sign_in(self) -> None:
        assert self.connection
        credentials = f"user={self.username}\1auth=Bearer {oauth.access_token()}\1\1"
        self.connection.ehlo_or_helo_if_needed()
        try:
            # A challenge is the server's error report, and the protocol requires an empty answer.
            self.connection.auth("XOAUTH2", lambda challenge=None: "" if challenge else credentials)
        except smtplib.SMTPAuthenticationError:
            oauth.forget()
            raise
