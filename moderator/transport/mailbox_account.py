"""The club's mailbox, as IMAP_URL describes it."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class MailboxAccount:
    host: str
    port: int
    security: str  # "tls", "starttls" or "none".
    user: str
    password: str = field(repr=False)  # This is empty when OAuth is used.
    folder: str = "INBOX"

    def __str__(self) -> str:
        return f"{self.folder} of {self.user} at {self.host}"
