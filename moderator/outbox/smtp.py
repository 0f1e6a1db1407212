"""The mail backend with EMAIL_URL: Django's, which can also sign in with OAuth 2."""

import smtplib

from django.core.mail.backends.smtp import EmailBackend

from moderator.transport import oauth


class Backend(EmailBackend):
    def open(self) -> bool | None:
        is_new = super().open()
        if is_new and self.username and not self.password and oauth.is_configured():
            self._sign_in()
        return is_new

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
