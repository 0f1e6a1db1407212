"""What a bounce says: whether delivery was abandoned, to whom, and why."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from email.message import Message

from games.rules.grammar import tidy
from moderator.reader import authors, mime

_DELAY = re.compile(
    r"\bdelay|will (be retried|retry|keep trying|continue|try again)|still (being retried|trying)"
    r"|warning (message )?only|not yet been delivered|do(es)? not need to resend|^warning\b",
    re.IGNORECASE,
)
_GAVE_UP = re.compile(r"permanent|giv(en|ing) up|no (more|further) attempts", re.IGNORECASE)
_SUCCESS = re.compile(r"\(success\)|successful(ly)? (mail )?deliver|^delivered:", re.IGNORECASE)
_ADDRESS = re.compile(r"[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}")


@dataclass(frozen=True)
class Bounce:
    is_hard: bool  # True if delivery was abandoned, not merely delayed.
    recipients: list[str]  # For a plain-text bounce, every address that it mentions.
    reason: str
    explanation: Sequence[str] = ()  # The sentences that are meant for people.


def read(message: Message) -> Bounce:
    # What follows the returned header is our own mail, whose words say nothing about delivery.
    text = re.split(r"(?im)^(?:received|from|return-path):", authors.sample(message))[0]
    told = [tidy(each)[:200] for each in re.split(r"(?<=[.!])\s|\n\s*\n", text)]
    # RFC 3464 gives a block of fields for each recipient.
    if blocks := [part for part in message.walk() if "Action" in part]:
        failed = [b for b in blocks if mime.field(b, "Action").lower().startswith("fail")]
        names = ("Original-Recipient", "Final-Recipient")
        to = " ".join(mime.field(block, name) for block in failed for name in names)
        why = (mime.field(b, "Diagnostic-Code") or mime.field(b, "Status") for b in failed)
        return Bounce(bool(failed), _ADDRESS.findall(to.lower()), tidy(next(why, ""))[:200], told)

    subject = mime.words(mime.field(message, "Subject"))
    is_delay = (_DELAY.search(subject) or _DELAY.search(text)) and not _GAVE_UP.search(text)
    to = mime.field(message, "X-Failed-Recipients") or text
    status = re.search(r".{0,100}\b5(?:\d\d |\.\d\.\d).{0,100}", text)
    return Bounce(
        not (is_delay or _SUCCESS.search(subject)),
        _ADDRESS.findall(to.lower()),
        tidy(status[0] if status else subject)[:200],
        told,
    )
