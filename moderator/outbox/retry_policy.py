"""What a failure of the outgoing server means, and how long to wait after it."""

import re
import smtplib
from datetime import timedelta

from moderator.transport.oauth import OAuthError

FIRST_RETRY = timedelta(seconds=3)
LONGEST_RETRY = timedelta(minutes=15)
ACCOUNT_RETRY = timedelta(minutes=5)  # Providers lock an account that keeps failing to sign in.
GIVE_UP_AFTER = timedelta(days=5)  # As RFC 5321 advises.

# Said with a 5xx, but about the club's account, and so no reason to give a mail up.
_OUR_TROUBLE = re.compile(
    r"5\.4\.5|(sending|relay) (quota|limit)|relay(ing| access)|authenticat", re.I
)


def is_permanent(error: Exception) -> bool:
    """Only a 5xx about this recipient or this mail. A wrong password, say, can still be mended."""
    if not isinstance(error, smtplib.SMTPRecipientsRefused | smtplib.SMTPDataError):
        return False
    return all(code >= 500 and not _OUR_TROUBLE.search(text) for code, text in _answers(error))


def is_general(error: Exception) -> bool:
    """Whether a server that let us in would say the same of any mail."""
    is_closing = any(code == 421 for code, _ in _answers(error))
    # A 552 to the sender is about the size that this mail declared.
    return is_closing or (isinstance(error, smtplib.SMTPSenderRefused) and error.smtp_code != 552)


def pause(error: Exception) -> timedelta:
    """For the whole outbox. It is one try for all of it, so it need not grow."""
    is_refused = isinstance(error, OAuthError) or any(code >= 500 for code, _ in _answers(error))
    return ACCOUNT_RETRY if is_refused else FIRST_RETRY


def wait(age: timedelta) -> timedelta:
    """For one mail. It goes by age, so no mail is late by much more than its trouble lasted."""
    return min(max(age / 4, FIRST_RETRY), LONGEST_RETRY)


def _answers(error: Exception) -> list[tuple[int, str]]:
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        return [(code, str(text)) for code, text in error.recipients.values()]
    if isinstance(error, smtplib.SMTPResponseException):
        return [(error.smtp_code, str(error.smtp_error))]
    return []
