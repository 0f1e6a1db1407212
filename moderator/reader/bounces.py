"""What a bounce says: whether delivery was abandoned, why, and at which server."""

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
_RETURNED = re.compile(
    r"^(?:received(?:-spf)?|from|return-path|dkim-signature|x-[\w-]+):", re.I | re.M
)
_REMOTE = re.compile(r"\bhost ([\w.-]+) ?\[|(remote (?:mail )?(?:server|host))", re.IGNORECASE)


@dataclass(frozen=True)
class Bounce:
    is_hard: bool  # True if delivery was abandoned, not merely delayed.
    reason: str
    explanation: Sequence[str] = ()  # The sentences that are meant for people.
    remote: str = ""  # The server whose refusal it passes on, if it names one.


def read(message: Message) -> Bounce:
    # What follows the returned header is our own mail, whose words say nothing about delivery.
    text = _RETURNED.split(authors.sample(message))[0]
    told = [tidy(each)[:200] for each in re.split(r"(?<=[.!])\s|\n\s*\n", text)]
    # RFC 3464 gives a block of fields for each recipient.
    if blocks := [part for part in message.walk() if "Action" in part]:
        failed = [b for b in blocks if mime.field(b, "Action").lower().startswith("fail")]
        why = (f"{mime.field(b, 'Diagnostic-Code')} {_unsaid_status(b)}" for b in failed)
        remote = next((mime.field(block, "Remote-MTA") for block in failed), "")
        reason = tidy(next(why, "")).removeprefix("smtp;").strip()[:300]
        return Bounce(bool(failed), reason, told, remote.rpartition(";")[2].strip())

    subject = mime.words(mime.field(message, "Subject"))
    is_delay = (_DELAY.search(subject) or _DELAY.search(text)) and not _GAVE_UP.search(text)
    status = re.search(r".{0,100}\b5(?:\d\d[ -]|\.\d\.\d).{0,200}", " ".join(text.split()))
    hosts = sorted(host or "~" for host, _ in _REMOTE.findall(text))
    reason = tidy(status[0] if status else subject)[:300]
    return Bounce(not (is_delay or _SUCCESS.search(subject)), reason, told, "".join(hosts[:1]))


def _unsaid_status(block: Message) -> str:
    """The status code, unless the diagnostic has one of its own."""
    has_one = re.search(r"\b[45]\.\d\.\d", mime.field(block, "Diagnostic-Code"))
    return "" if has_one else mime.field(block, "Status")
