"""What a received mail says about itself: who sent it, what it answers, and whether by hand."""

import hashlib
import re
from dataclasses import dataclass
from email import message_from_bytes, policy
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.utils import getaddresses
from typing import Self

from moderator import addresses

MAX_HEADER = 10_000


@dataclass(frozen=True)
class Letter:
    message: Message
    return_path: str
    recipient: str
    fingerprint: str  # The same for each delivery of one mail, whatever servers add on the way.

    @classmethod
    def open(cls, raw: bytes, return_path: str, recipient: str) -> Self:
        # The older policy leaves headers as text. The newer raises on some that real apps write.
        message = message_from_bytes(raw, policy=policy.compat32)
        identity = [_header(message, name) for name in ("Message-ID", "From", "Date")]
        body = re.split(rb"\r?\n\r?\n", raw, maxsplit=1)[-1].replace(b"\r", b"").strip()
        digest = hashlib.sha256(repr(identity).encode() + body)
        return cls(message, return_path, recipient, digest.hexdigest())

    def header(self, name: str) -> str:
        return _header(self.message, name)

    @property
    def sender(self) -> str:
        """The author's address, or "" unless there is exactly one."""
        authors = [address for _, address in getaddresses([self.header("From")]) if "@" in address]
        return authors[0] if len(authors) == 1 and authors[0].isprintable() else ""

    @property
    def message_id(self) -> str:
        """Its ID, if that is fit to be written into an answer's header."""
        found = re.search(r"<[!-;=?-~]{3,250}>", self.header("Message-ID"))
        return found[0] if found else ""

    @property
    def token(self) -> str:
        """The token that ranks highest. If that one is wrong, no lesser one makes up for it."""
        return (
            addresses.token_in_address(self.recipient)
            or addresses.token_in_subject(self._subject())
            or addresses.token_in_message_ids(self.header("In-Reply-To"))
            or addresses.token_in_message_ids(self.header("References"))
        )

    @property
    def is_automatic(self) -> bool:
        """Whether a program sent it (RFC 3834). Such mail is never played or answered."""
        keyword = re.sub(r"\(.*?\)|;.*", "", self.header("Auto-Submitted")).strip().lower()
        return (
            not self.return_path
            or keyword not in ("", "no")
            or self.message.get_content_type() == "multipart/report"
            or self.header("Precedence").lower() in ("auto_reply", "bulk", "junk", "list")
            or any(name in self.message for name in ("List-Id", "X-Autoreply", "X-Autorespond"))
        )

    def _subject(self) -> str:
        """Only its ASCII matters here, so the charset of an encoded word does not."""
        try:
            words = decode_header(self.header("Subject"))
        except HeaderParseError:
            return self.header("Subject")
        return "".join(w.decode("latin-1") if isinstance(w, bytes) else w for w, _ in words)


def _header(message: Message, name: str) -> str:
    values = ", ".join(map(str, message.get_all(name, [])))
    return " ".join(values[-MAX_HEADER:].split())
