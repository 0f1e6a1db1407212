"""What a failure of the outgoing server means, and how long to wait after it."""

import smtplib
from dataclasses import dataclass
from datetime import timedelta
from typing import Self

from moderator.transport import replies
from moderator.transport.oauth import OAuthError

FIRST_RETRY = timedelta(seconds=10)
LONGEST_RETRY = timedelta(minutes=15)
UNREACHED_RETRY = timedelta(seconds=3)
SIGN_IN_RETRY = timedelta(minutes=1)  # Providers lock an account that keeps failing to sign in.
# A mail is given up once it has been refused for this long, while other mail went.
GIVE_UP_AFTER = timedelta(days=5)  # As RFC 5321 advises.
GIVE_UP_A_5XX_AFTER = timedelta(days=1)  # Any daily quota has passed by then.


class Returned(smtplib.SMTPDataError):
    """The provider took a mail, which then came back."""


@dataclass(frozen=True)
class Setback:
    error: OSError
    code: int  # 0 if the server gave no reply.
    words: str
    is_signed_in: bool
    mail_text: str = ""  # A filter's refusal may quote it.

    @classmethod
    def of(cls, error: OSError, *, is_signed_in: bool = True) -> Self:
        if isinstance(error, smtplib.SMTPRecipientsRefused):
            code, text = next(iter(error.recipients.values()))
        elif isinstance(error, smtplib.SMTPResponseException):
            code, text = error.smtp_code, error.smtp_error  # type: ignore[assignment]
        else:
            return cls(error, 0, error.strerror or str(error), is_signed_in)
        said = text.decode(errors="replace") if isinstance(text, bytes) else text
        return cls(error, code, f"{code} {said}", is_signed_in)

    @property
    def is_at_the_recipient(self) -> bool:
        """Servers also put off their refusals of the sender until this step, so it is no proof."""
        is_there = isinstance(self.error, smtplib.SMTPRecipientsRefused) and self.code != 421
        return is_there and not replies.hints_at_the_account(self.words)

    @property
    def may_be_the_mails(self) -> bool:
        """Whether the server had seen enough to tell this mail from any other."""
        # A 552 to the sender is about the size that this mail declared.
        is_early = isinstance(self.error, smtplib.SMTPSenderRefused) and self.code != 552
        return self.is_signed_in and self.code != 421 and not is_early

    @property
    def patience(self) -> timedelta:
        is_final = self.code >= 500 and not replies.hints_at_the_account(self.words)
        return GIVE_UP_A_5XX_AFTER if is_final else GIVE_UP_AFTER

    def wait(self, lasted: timedelta) -> timedelta:
        """The wait grows with the trouble's age, so a short one delays little."""
        if isinstance(self.error, Returned):
            return LONGEST_RETRY  # Each try leaves another notice in the club's mailbox.
        if isinstance(self.error, OAuthError | smtplib.SMTPAuthenticationError):
            return min(SIGN_IN_RETRY + lasted, LONGEST_RETRY)
        is_unreached = not isinstance(self.error, smtplib.SMTPException)
        if is_unreached or isinstance(self.error.__context__, TimeoutError):
            return min(UNREACHED_RETRY + lasted / 4, LONGEST_RETRY)  # These spend few sign-ins.
        return min(FIRST_RETRY + lasted, LONGEST_RETRY)
