"""Parts a reply from its condition, as in "swap the Dougo when a 5-train is on sale"."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from games.rules.contract.lexicon import Kind, Lexicon, Word
from games.rules.grammar import MAX_LINE, tidy

_AUTO = re.compile(r"\Aauto\b:? ?", re.IGNORECASE)


class Split(NamedTuple):
    rest: str
    condition: str  # Empty if the reply only says "auto".
    is_deadline: bool  # It says by when, as "before" does, and so rules out no earlier time.
    says_auto: bool


def split(text: str, lexicon: Lexicon) -> Split | None:
    """Takes out the first condition, which runs to the next stop or comma."""
    whole = "\n".join(map(tidy, text.strip().splitlines()))
    lines, says_auto = _AUTO.sub("", whole).splitlines(), bool(_AUTO.match(whole))
    for number, line in enumerate(lines):
        words = lexicon.words(line[:MAX_LINE])
        if first := _opener(words):
            marks = (w for w in words if w.means("#stop", "#comma", "#colon"))
            end = next((mark.start for mark in marks if mark.start > first.start), len(line))
            lines[number] = (line[: first.start] + line[end:]).strip(" ,:")
            condition = line[first.start : end].strip()
            return Split("\n".join(lines), condition, first.means("#deadline"), says_auto)
    return Split("\n".join(lines), "", False, says_auto) if says_auto else None


def _opener(words: Sequence[Word]) -> Word | None:
    """The word that begins a condition. In "let me know if" it only goes on with chat."""
    sentence: list[Word] = []
    for word in words:
        may_open = not sentence or any(each.kind > Kind.LOOSE for each in sentence)
        if may_open and word.means("#condition", "#deadline"):
            return word
        sentence = [] if word.means("#stop") else [*sentence, word]
    return None
