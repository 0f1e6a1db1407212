"""Reads a yes or a no, whatever the question was."""

import re
from itertools import takewhile
from typing import NamedTuple

from games.rules.contract.lexicon import Kind
from games.rules.match import Match
from games.rules.phrasing import clauses
from games.rules.phrasing.clauses import Clause, Gap, Mood, grouped

LETTERS = "ABC"  # These name the readings of a reply that has several.

_NAMES = ("a", "b", "c", "first", "second", "third")
_CHOICE = re.compile(
    r"(?:yes\W+)?(?:(?:the|option|reading) )?(a|b|c|first|second|third)(?: one)?"
    r"(?:\W+(?:please|thanks))?\W*",
    re.IGNORECASE,
)


class Answer(NamedTuple):
    is_yes: bool
    rest: str  # All else that was written.
    is_plain: bool  # The rest has nothing that could qualify the answer.
    choice: int = 0


def answer_in(match: Match, seat: int, text: str) -> Answer | None:
    """None unless there is a yes or a no before any word of the game."""
    found = clauses.of_text(text, match.title.lexicon, match.names, seat)
    first = next(
        (c for c in found if c.has("#yes", "#no") or c.firm or _CHOICE.fullmatch(c.line)), None
    )
    if first is None:
        return None
    choice = _CHOICE.fullmatch(first.line)
    is_yes = True if choice else _yes_or_no(first)
    if is_yes is None:
        return None
    rest = [c for c in found if not (c.line == first.line and (choice or _yes_or_no(c) == is_yes))]
    index = _NAMES.index(choice[1].lower()) % len(LETTERS) if choice else 0
    return Answer(is_yes, _as_text(rest), _is_plain(rest), index)


def _as_text(found: list[Clause]) -> str:
    marks = {Gap.PARAGRAPH: "\n\n", Gap.LINE: "\n", Gap.SENTENCE: ". ", Gap.COMMA: ", "}
    return "".join(f"{marks.get(clause.gap, ' ')}{clause}" for clause in found).lstrip(",. \n")


def _yes_or_no(clause: Clause) -> bool | None:
    is_yes, is_no = clause.has("#yes"), clause.has("#no")
    others = [
        w
        for w in clause.words
        if w.kind > Kind.LOOSE and not w.means("#yes", "#no", "accept", "decline")
    ]
    is_yes, is_no = is_yes or clause.has("accept"), is_no or clause.has("decline")
    if (
        is_yes == is_no
        or others
        or clause.mood is not Mood.PLAIN
        or clause.has("#doubt", "#question")
    ):
        return None
    return is_yes if len(clause.unknown) <= 1 else None  # One odd word may be a name.


def _is_plain(rest: list[Clause]) -> bool:
    paragraphs = [p for p in grouped(rest, Gap.PARAGRAPH) if not clauses.is_small_print(p)]
    lines = (line for paragraph in paragraphs for line in grouped(paragraph, Gap.LINE))
    body = [
        c for line in takewhile(lambda line: not clauses.is_sign_off(line), lines) for c in line
    ]
    hedges = ("#doubt", "#later", "#but", "#not", "#yes", "#no", "#question")
    is_hedged = any(clause.firm or clause.has(*hedges) for clause in body)
    return not is_hedged and not any(clause.has("#addition", "#correction") for clause in rest)
