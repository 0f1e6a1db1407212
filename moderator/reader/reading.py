"""Reads a person's mail, choosing between its HTML and its plain text."""

import re
from collections.abc import Collection
from email.message import Message
from typing import Any

from games.rules.grammar import Grammar
from moderator.reader import html, mime, quotes, wrapping
from moderator.reader.judge import Judge
from moderator.reader.sorting import Reading, sort


def read(message: Message, grammar: Grammar[Any] | None, names: Collection[str] = ()) -> Reading:
    """Reads a game's mail, or the club's if `grammar` is None. Raises `Refusal` past a limit.

    `names` lists the players, so that the signature "Don" is not taken for a mistyped `done`.
    """
    judge = Judge(grammar, names)
    plain, rich = _texts(message)
    # HTML has the lines as they were typed, where some apps wrap the text or run it together.
    if rich.strip():
        reading = sort(wrapping.rejoined(quotes.own_lines(rich, may_wrap=False), judge), judge)
        if not _leaks(reading, plain):
            return reading
    return sort(wrapping.rejoined(quotes.own_lines(plain), judge), judge)


def own_words(message: Message) -> list[str]:
    """Returns every line that the sender wrote, unsorted. Raises `Refusal` past a limit."""
    plain, rich = _texts(message)
    return [line.text for line in quotes.own_lines(rich if rich.strip() else plain)]


def _texts(message: Message) -> tuple[str, str]:
    plain = "\n".join(mime.body(message, "plain"))
    return plain, "\n".join(map(html.to_text, mime.body(message, "html")))


def _leaks(reading: Reading, plain: str) -> bool:
    """Whether the HTML gave a line that the text part has only within its quote."""

    def squashed(text: str) -> str:
        return re.sub(r"\W", "", text).casefold()

    marked = [line for line in plain.splitlines() if line.startswith(">")]
    unmarked = [line for line in plain.splitlines() if not line.startswith(">")]
    quoted, own = squashed("".join(marked)), squashed("".join(unmarked))
    found = map(squashed, [*reading.orders, *map(str, reading.commands)])
    return any(line in quoted and line not in own for line in found)
