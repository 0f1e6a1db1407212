"""Finding the orders in a reply: decode it, drop quotes and the signature, ask the grammar."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from email.message import Message

from selectolax.lexbor import LexborHTMLParser

from games.rules.contract import AnyTitle
from games.rules.grammar import tidy
from games.rules.refusal import Refusal

MAX_TEXT = 500_000  # Characters of text or HTML, quotes included.
MAX_LINES = 200  # That the sender wrote.

_BULLET = re.compile(r"^(?:[-*\u2022] ?|[0-9]{1,2}[.)] )")
# After these comes a signature, or the earlier mail with no marks of quoting.
_END_OF_REPLY = re.compile(r"--|-{3,} ?(?:Original|Forwarded) message ?-{3,}|From: .*@.*", re.I)


@dataclass(frozen=True)
class Reading:
    orders: list[str]  # And slips for orders, which the referee will refuse.
    ignored: list[str]


def read(message: Message, title: AnyTitle, names: Collection[str] = ()) -> Reading:
    """Sort what the sender wrote into orders and chat. Raises `Refusal` past a limit.

    `names` are the players', so that signing "Don" is not taken for a mistyped `done`.
    """
    lines = list(_own_lines(_text(message)))
    if len(lines) > MAX_LINES:
        raise Refusal("Mail too long", f"Write at most {MAX_LINES} lines above the quoted mail.")
    signatures = {word for name in names for word in (name.casefold(), *name.casefold().split())}
    reading = Reading([], [])
    for line in lines:
        is_order = title.grammar.understands(line) or (
            line.casefold() not in signatures and title.grammar.resembles_order(line)
        )
        (reading.orders if is_order else reading.ignored).append(line)
    return reading


def _own_lines(text: str) -> Iterator[str]:
    for line in map(tidy, text.splitlines()):
        if _END_OF_REPLY.fullmatch(line):
            return
        is_attribution = line.endswith(":") and ("@" in line or line.endswith("wrote:"))
        if not line.startswith(">") and not is_attribution:
            yield from filter(None, (part.strip() for part in _BULLET.sub("", line).split(";")))


def _text(message: Message) -> str:
    """The plain text, or else the HTML's. A photo between two lines makes them two parts."""
    parts = list(_inline_parts(message))
    plain = [_unflowed(p, _decoded(p)) for p in parts if p.get_content_type() == "text/plain"]
    if any(text.strip() for text in plain):
        return "\n".join(plain)
    return "\n".join(_from_html(_decoded(p)) for p in parts if p.get_content_type() == "text/html")


def _inline_parts(part: Message) -> Iterator[Message]:
    """Not attachments, and so not the parts of an attached mail either."""
    if part.get_content_disposition() == "attachment" or part.get_filename():
        return
    if part.get_content_maintype() == "multipart" and part.is_multipart():
        for child in part.get_payload():
            if isinstance(child, Message):
                yield from _inline_parts(child)
    else:
        yield part


def _decoded(part: Message) -> str:
    data = part.get_payload(decode=True)
    if not isinstance(data, bytes):
        return ""
    if len(data) > MAX_TEXT:
        raise Refusal("Mail too long", "Send your orders again, without the quoted mails.")
    try:
        return data.decode(part.get_content_charset() or "utf-8", errors="replace")
    except (LookupError, ValueError):
        return data.decode("utf-8", errors="replace")


def _unflowed(part: Message, text: str) -> str:
    """Rejoin the lines that the sender's app broke (RFC 3676)."""
    if str(part.get_param("format")).lower() != "flowed":
        return text
    delete_space = str(part.get_param("delsp")).lower() == "yes"
    lines: list[str] = []
    flowing = False
    for line in text.splitlines():
        special = line.startswith(">") or line == "-- "
        if flowing and not special:
            lines[-1] = lines[-1][: -1 if delete_space else None] + line.removeprefix(" ")
        else:
            lines.append(line)
        flowing = line.endswith(" ") and not special
    return "\n".join(lines)


def _from_html(html: str) -> str:
    tree = LexborHTMLParser(re.sub(r"\s+", " ", html))
    for node in reversed(tree.css("head, style, script, blockquote, .gmail_quote")):
        node.decompose()
    for node in tree.css("br, div, p, li, tr, hr, h1, h2, h3"):
        node.insert_before("\n")
        node.insert_after("\n")
    return tree.body.text() if tree.body else ""
