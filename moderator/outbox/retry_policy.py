"""What a failure of the outgoing server means, and how long to wait after it."""

import re
import smtplib
from datetime import timedelta

from moderator.transport.oauth import OAuthError

FIRST_RETRY = timedelta(seconds=3)
LONGEST_RETRY = timedelta(minutes=15)
ACCOUNT_RETRY = timedelta(minutes=5)  # Providers lock an account that keeps failing to sign in.
GIVE_UP_AFTER = timedelta(days=5)  # As RFC 5321 advises.

# These 5xx replies are about the club's account, so they are no reason to give up on a mail.
_OUR_TROUBLE = re.compile(
    r"5\.4\.5|(sending|relay) (quota|limit)|relay(ing| access)|authenticat", re.I
)


def is_permanent(error: Exception) -> bool:
    """Only a 5xx about this recipient or mail is permanent. A wrong password can be fixed."""
    if not isinstance(error, smtplib.SMTPRecipientsRefused | smtplib.SMTPDataError):
        return False
    return all(code >= 500 and not _OUR_TROUBLE.search(text) for code, text in _answers(error))


def is_general(error: Exception) -> bool:
    """Whether the server, having accepted the connection, would reject any mail like this."""
    is_closing = any(code == 421 for code, _ in _answers(error))
    # A 552 to the sender is about the size that this mail declared.
    return is_closing or (isinstance(error, smtplib.SMTPSenderRefused) and error.smtp_code != 552)


def pause(error: Exception) -> timedelta:
    """How long the whole outbox waits. One retry covers all of it, so it needs no back-off."""
    is_refused = isinstance(error, OAuthError) or any(code >= 500 for code, _ in _answers(error))
    return ACCOUNT_RETRY if is_refused else FIRST_RETRY


def wait(age: timedelta) -> timedelta:
    """How long one mail waits. The back-off grows with age, so a short outage delays little."""
    return min(max(age / 4, FIRST_RETRY), LONGEST_RETRY)


def _answers(error: Exception) -> list[tuple[int, str]]:
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        return [(code, str(text)) for code, text in error.recipients.values()]
    if isinstance(error, smtplib.SMTPResponseException):
        return [(error.smtp_code, str(error.smtp_error))]
    return []
