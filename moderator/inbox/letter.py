"""A parsed incoming mail: who sent it, what it answers, and whether a person wrote it."""

import hashlib
import re
from collections.abc import Collection
from dataclasses import dataclass
from email.message import Message
from functools import cached_property
from typing import Any, Self

from games.rules.grammar import Grammar, tidy
from games.rules.refusal import Refusal
from moderator.models import IncomingMail
from moderator.reader import authors, mime, reading
from moderator.reader.sorting import Reading
from moderator.transport import addresses

_RECIPIENT_FIELDS = ("Delivered-To", "X-Original-To", "Envelope-To", "To", "Cc")


@dataclass(frozen=True)
class Letter:
    raw: bytes
    message: Message
    return_path: str
    recipient: str
    is_whole: bool  # False if the mail exceeds the limits, and only its header was parsed.

    @classmethod
    def open(cls, raw: bytes, return_path: str, recipient: str = "", *, cut: bool = False) -> Self:
        try:
            return cls(raw, mime.parse(raw), return_path, recipient, not cut)
        except Refusal:
            return cls(raw, mime.parse_headers(raw), return_path, recipient, False)

    @classmethod
    def of(cls, mail: IncomingMail) -> Self:
        return cls.open(bytes(mail.raw), mail.return_path, mail.recipient, cut=mail.is_cut)

    def header(self, name: str) -> str:
        return mime.field(self.message, name)

    @cached_property
    def kind(self) -> authors.Kind:
        return authors.classify(self.message, self.return_path)

    @cached_property
    def _author(self) -> tuple[str, str]:
        found = [each for each in mime.mailboxes(self.message, "From") if "@" in each[1]]
        return found[0] if len(found) == 1 and len(found[0][1]) <= 254 else ("", "")

    @property
    def sender(self) -> str:
        """The author's address in lower case, or "" unless there is exactly one."""
        return self._author[1]

    @property
    def sender_name(self) -> str:
        return self._author[0]

    @property
    def subject(self) -> str:
        return tidy(mime.words(self.header("Subject")))

    @property
    def message_id(self) -> str:
        """The mail's Message-ID, or "" if that is not safe to copy into a reply's header."""
        found = re.search(r"<[!-;=?-~]{3,250}>", self.header("Message-ID"))
        return found[0] if found else ""

    @cached_property
    def token(self) -> str:
        """The first reply token found. If it is wrong, the later places are not tried."""
        # A mailbox has no envelope, and some servers drop the tag from it.
        written = (to for name in _RECIPIENT_FIELDS for _, to in mime.mailboxes(self.message, name))
        return (
            addresses.token_in_address(self.recipient)
            or next(filter(None, map(addresses.token_in_address, written)), "")
            or addresses.token_in_subject(self.subject)
            or addresses.token_in_message_ids(self.header("In-Reply-To"))
            or addresses.token_in_message_ids(self.header("References"))
        )

    @cached_property
    def fingerprint(self) -> str:
        """A hash that is the same for every delivery of a mail, whatever servers add to it."""
        identity = [self.token, *map(self.header, ("Message-ID", "From", "Date", "Subject"))]
        body = self.raw[len(mime.header_of(self.raw)) :].replace(b"\r", b"").strip()
        return hashlib.sha256(ascii(identity).encode() + body).hexdigest()

    def read(self, grammar: Grammar[Any] | None, names: Collection[str] = ()) -> Reading:
        """Raises `Refusal` past a limit."""
        if not self.is_whole:
            raise mime.too_large()
        return reading.read(self.message, grammar, [*names, self.sender_name])


def return_path_in(raw: bytes) -> str:
    """Finds the return path of a mail with no envelope. Programs use "", the null path."""
    header = mime.parse_headers(raw)
    if "Return-Path" in header:
        return mime.field(header, "Return-Path").split(",")[0].strip("<> ")
    return next((address for _, address in mime.mailboxes(header, "From")), "unknown")
