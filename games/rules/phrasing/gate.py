"""The gate: a reply is acted on at once only if every word of it is consumed.

A word is consumed by one of three things, and by nothing else:

- A command, with its text. The mail reader has taken those out.
- A courtesy, a name or a signature. `courtesies` has taken those off each `Line`.
- An order, in the notation or in an everyday form. That form is a lead-in ("I'll"), the order's
  words with joining words between them ("a share of LV"), and a tail ("please"). The lexicon
  lists each sort, under the tags that are named below.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from games.rules.contract.lexicon import Kind, Word
from games.rules.phrasing.clauses import Clause, Line, Mood
from games.rules.phrasing.search import Path, Step, is_needless

_PAUSES = " ,.!:;()-/"


def opens(lines: Sequence[Line], path: Path) -> bool:
    return is_everyday(path) and not unused(lines, path)


def is_everyday(path: Path) -> bool:
    """Whether the player named every order, in words that are on the lists."""
    return all(step.is_sure and (step.is_exact or _has_everyday_words(step)) for step in path.steps)


def unused(lines: Sequence[Line], path: Path) -> list[str]:
    """Each stretch of the reply that is in no order, as it was written."""
    left = [list(line.core) for line in lines]
    for clause, cues in clauses_used(path).items():
        for word, is_consumed in sorted(_consumed(clause, cues), key=lambda each: not each[1]):
            end = word.start + len(word.text)  # Two words share a place if one text means both.
            left[clause.number][word.start : end] = "\n" * len(word.text) * is_consumed or word.text
    found: list[str] = []
    for line, letters in zip(lines, left, strict=True):
        stretches = (each.strip(_PAUSES) for each in re.split(r"\n+", "".join(letters)))
        found += [line.written] if line.core and "\n" not in letters else filter(None, stretches)
    return found


def clauses_used(path: Path) -> dict[Clause, list[Word]]:
    """The clauses that the path accounts for, each with the words of the game that fit."""
    used: dict[Clause, list[Word]] = defaultdict(list)
    for step in path.steps:
        for clause in step.clauses:
            used[clause] += [word for word in step.words if word not in step.misfits]
    for clause, words, state in path.left_out:
        if is_needless(words, state):
            used[clause] += [word for word in words if word.kind > Kind.LOOSE or _is_listed(word)]
        elif _skips_a_step(clause, path):
            used[clause] += words
    return dict(used)


def _consumed(clause: Clause, fitting: Sequence[Word]) -> Iterator[tuple[Word, bool]]:
    cues = [word for word in clause.cues if word in fitting]
    if clause.is_exact or not cues:
        yield from ((word, clause.is_exact) for word in clause.words)
        return
    has_a_verb = cues[0].kind == Kind.VERB or cues[0].means("#verb")
    for word in clause.words:
        if word in clause.cues:
            yield word, word in cues or (clause.mood is Mood.DENIED and word.means("#none"))
        elif word.means("#pause"):
            yield word, True
        elif word.start < cues[0].start:
            yield word, word.means("#lead") or (word.means("#subject") and has_a_verb)
        elif word.start < cues[-1].start:
            yield word, word.means("#join", "#noun")
        else:
            yield word, word.means("#tail", "#noun")


def _has_everyday_words(step: Step) -> bool:
    """A word that is common in chat, such as "next" or "hold", is no order by itself."""
    is_firm = any(word.kind > Kind.LOOSE for word in step.words)
    is_asked_for = not (step.needs_no_turn and step.state.is_closed) or _is_a_request(step)
    return is_firm and is_asked_for and all(map(_is_listed, step.words))


def _is_listed(word: Word) -> bool:
    """An order in the past tense may be about an earlier turn."""
    is_past = word.means("#past") or (word.kind != Kind.THING and word.first.endswith("ed"))
    return word.means("#plain") or ((word.kind > Kind.LOOSE or word.means("#verb")) and not is_past)


def _is_a_request(step: Step) -> bool:
    """Out of turn, "I'll swap it" may be a plan. A bare verb, "now" or "please" makes an order."""
    first = step.clauses[0].spoken[0]
    is_bare = first in step.words and (first.kind == Kind.VERB or first.means("#verb"))
    is_bare &= not first.first.endswith(("s", "ing"))
    return is_bare or step.clauses[0].has("#please", "#now")


def _skips_a_step(clause: Clause, path: Path) -> bool:
    """Whether it is such as "no tile", and no tile is laid."""
    if clause.mood is not Mood.DENIED or not clause.firm:
        return False
    states = [*(step.state for step in path.steps), path.state]
    played = {f"no:{sense}" for state in states for sense in state.carried}
    return all(
        word.means("#none") or (word.means("#optional") and not word.senses & played)
        for word in clause.cues
    )
