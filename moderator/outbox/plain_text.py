"""Laying out a mail's text part."""

import re
import textwrap
from functools import lru_cache

from games.rules.contract import AnyTitle
from moderator.outbox.defusing import is_risky, without_semicolons

WIDTH = 68  # This is narrow enough that an app will not rewrap the lines when it quotes them.

_GLUE = "\0"


def laid_out(text: str, title: AnyTitle | None) -> str:
    paragraphs = without_semicolons(re.sub(r"\n{3,}", "\n\n", text.strip())).splitlines()
    return "".join(_lines(paragraph, title) for paragraph in paragraphs)


@lru_cache(maxsize=2000)  # Most paragraphs are the same in everyone's mail.
def _lines(paragraph: str, title: AnyTitle | None) -> str:
    """No line may read as an order. If no wrapping avoids that, it is all shown as a quote."""
    for width in range(WIDTH, WIDTH - 24, -4):
        lines = _wrapped(paragraph, width)
        if not any(is_risky(line, title) for line in lines):
            return "".join(f"{line}\n" for line in lines)
    return "".join(f"> {line.strip()}\n" for line in _wrapped(paragraph.strip(), WIDTH - 2))


def _wrapped(paragraph: str, width: int) -> list[str]:
    """Quoted orders stay on one line. So does a line with a hash, to be copied whole."""
    if len(paragraph) <= width:
        return [paragraph.rstrip()]
    if re.search(r"[0-9a-f]{32}", paragraph):
        return [paragraph]
    glued = re.sub(r'"[^"]{1,60}"', lambda quote: quote[0].replace(" ", _GLUE), paragraph)
    indent = "    " if paragraph.startswith(" ") else ""
    lines = textwrap.wrap(
        glued, width, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )
    return [line.replace(_GLUE, " ") for line in lines] or [""]
