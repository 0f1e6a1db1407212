"""Laying out a mail's text part, so that no line of it can be taken for an order.

Some apps quote with no ">" marks. Our own words must not then be played as the player's.
"""

import re
import textwrap
from functools import lru_cache

from games.rules.contract import AnyTitle

WIDTH = 68  # Short enough that an app which quotes the mail has no cause to break lines anew.

_GLUE = "\0"


def laid_out(text: str, title: AnyTitle) -> str:
    paragraphs = re.sub(r"\n{3,}", "\n\n", text.strip()).replace(";", ",").splitlines()
    lines = [line for paragraph in paragraphs for line in _wrapped(paragraph)]
    return "".join(f"{_defused(line, title)}\n" for line in lines)


def _wrapped(paragraph: str) -> list[str]:
    """Quoted orders stay on one line. So does a line with a hash, to be copied whole."""
    if re.search(r"[0-9a-f]{32}", paragraph):
        return [paragraph]
    glued = re.sub(r'"[^"]{1,50}"', lambda quote: quote[0].replace(" ", _GLUE), paragraph)
    indent = "    " if paragraph.startswith(" ") else ""
    lines = textwrap.wrap(
        glued, WIDTH, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )
    return [line.replace(_GLUE, " ") for line in lines] or [""]


@lru_cache(maxsize=1000)  # Most lines are the same in everyone's mail.
def _defused(line: str, title: AnyTitle) -> str:
    """Mark as a quote a line that a name, or the fall of a line break, makes look like an order."""
    return f"> {line.strip()}" if title.grammar.resembles_order(line) else line
