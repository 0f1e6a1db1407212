"""Making sure that no line of our mail can be taken for an order or a command.

Some apps quote with no ">" marks. Our own words must not then be played as the player's.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from games.rules.contract import AnyTitle
from games.rules.grammar import tidy
from games.rules.view import Section
from moderator.reader.judge import Judge
from moderator.reader.sorting import sort_line


@dataclass(frozen=True)
class Paragraph:
    text: str
    is_risky: bool  # A risky paragraph is shown as a quote, which the reader drops from a reply.

    @property
    def is_heading(self) -> bool:
        return len(self.text.split()) <= 5 and self.text[-1:].isalnum()

    @property
    def pieces(self) -> list[str]:
        """Splits the text so that every second piece is in quotation marks."""
        return re.split(r'("[^"]*")', self.text)


@dataclass(frozen=True)
class Block:
    caption: str
    paragraphs: Sequence[Paragraph]


@lru_cache(maxsize=2000)  # Most lines are the same in everyone's mail.
def is_risky(line: str, title: AnyTitle | None) -> bool:
    """Whether a name, a player's words or a line break make this read as an order or command."""
    found = sort_line(tidy(line), Judge(title.grammar if title else None))
    return bool(found.orders or found.commands)


def without_semicolons(text: str) -> str:
    """Replaces semicolons and their look-alikes, as the reader starts a new clause at each."""
    return text.translate(dict.fromkeys(map(ord, ";\u037e\ufe14\ufe54\uff1b"), ","))


def blocks(sections: Sequence[Section], title: AnyTitle | None) -> list[Block]:
    return [Block(section.caption, paragraphs(section.lines, title)) for section in sections]


def paragraphs(lines: Sequence[str], title: AnyTitle | None) -> list[Paragraph]:
    return [Paragraph(line, is_risky(line, title)) for line in map(without_semicolons, lines)]
