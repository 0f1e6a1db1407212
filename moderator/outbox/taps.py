"""Tap-to-reply links."""

from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import quote, urlencode

from games.rules.view import Choice
from moderator.outbox.layout import Figure
from moderator.transport import addresses

HALF_A_LINE = 17  # Letters of an order.


@dataclass(frozen=True)
class Tap:
    """Orders, and a link that opens a reply with them written in."""

    order: str
    meaning: str
    link: str
    heading: str = ""
    figure: Figure | None = None

    @property
    def stands_alone(self) -> bool:
        """Whether the meaning is whole sentences, or takes a line of its own to fit."""
        return self.meaning[:1].isupper() or self.width == "half"

    @property
    def width(self) -> str:
        if self.figure or len(self.order) > HALF_A_LINE or len(self.meaning) > 3 * HALF_A_LINE:
            return "wide"
        return "half" if self.meaning else "narrow"

    @property
    def sentence(self) -> str:
        stop = "." if self.meaning[:1].isupper() else ""
        return f'Write "{self.order}"{stop} {self.meaning}'.strip()


def taps(choices: Sequence[Choice], subject: str, token: str) -> list[Tap]:
    return [Tap(c.order, c.meaning, link([c.order], subject, token), c.heading) for c in choices]


def link(lines: Sequence[str], subject: str, token: str) -> str:
    """Builds a mailto link (RFC 6068). Such mail has no `In-Reply-To`, so the subject is tagged."""
    fields = {
        "subject": addresses.tagged_subject(f"Re: {subject}", token),
        "body": "".join(f"{line}\r\n" for line in lines),
    }
    address = quote(addresses.reply_address(token), safe="@")
    return f"mailto:{address}?{urlencode(fields, quote_via=quote)}"
