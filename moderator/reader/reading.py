"""Reads a person's mail, choosing between its HTML and its plain text."""

import re
from collections.abc import Collection
from dataclasses import replace
from email.message import Message
from typing import Any

from games.rules.grammar import Grammar
from moderator.reader import html, mime, quotes, wrapping
from moderator.reader.judge import Judge
from moderator.reader.sorting import Reading, sort

MOST_INDENTED = 5  # Lines. Any mail of ours is longer.


def read(message: Message, grammar: Grammar[Any] | None, names: Collection[str] = ()) -> Reading:
    """Reads a game's mail, or the club's if `grammar` is None. Raises `Refusal` past a limit.

    `names` lists the players, so that the signature "Don" is not taken for a mistyped `done`.
    """
    judge = Judge(grammar, names)
    plain, rich = _texts(message)
    # HTML has the lines as they were typed, where some apps wrap the text or run it together.
    if rich.strip():
        reading = _sorted(rich, judge, may_wrap=False)
        if not _leaks(reading, plain) and not _is_only_indented(reading, plain):
            return reading
    return _sorted(plain, judge, may_wrap=True)


def _sorted(text: str, judge: Judge, *, may_wrap: bool) -> Reading:
    own, cut = quotes.split(text, may_wrap=may_wrap)
    return replace(sort(wrapping.rejoined(own, judge), judge), cut=cut)


def _is_only_indented(reading: Reading, plain: str) -> bool:
    """Whether the HTML quotes a few lines that the text part, which quotes nothing, indents."""
    lines = plain.splitlines()
    indented = {line.strip() for line in lines if line[:1].isspace()}
    is_plain = 0 < len(reading.cut) <= MOST_INDENTED and not any(line[:1] == ">" for line in lines)
    return is_plain and all(line.text in indented for line in reading.cut)


def own_words(message: Message) -> list[str]:
    """Returns every line that the sender wrote, unsorted. Raises `Refusal` past a limit."""
    plain, rich = _texts(message)
    return [line.text for line in quotes.own_lines(rich if rich.strip() else plain)]


def _texts(message: Message) -> tuple[str, str]:
    """The whole mail as its text parts give it, and as its HTML parts do."""
    plain = "\n".join(text for _, text in mime.bodies(message, "plain"))
    parts = mime.bodies(message, "html")
    if all(subtype == "plain" for subtype, _ in parts):
        return plain, ""
    return plain, "\n".join(html.to_text(t) if subtype == "html" else t for subtype, t in parts)


def _leaks(reading: Reading, plain: str) -> bool:
    """Whether the HTML gave a line that the text part has only within its quote."""

    def squashed(text: str) -> str:
        return re.sub(r"\W", "", text).casefold()

    marked = [line for line in plain.splitlines() if line.startswith(">")]
    unmarked = [line for line in plain.splitlines() if not line.startswith(">")]
    quoted, own = squashed("".join(marked)), squashed("".join(unmarked))
    found = map(squashed, [*reading.orders, *map(str, reading.commands)])
    return any(line in quoted and line not in own for line in found)
