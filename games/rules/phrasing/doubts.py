"""The reasons not to play a reading at once. With none, every word is accounted for."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

from games.rules.contract import DONE
from games.rules.contract.lexicon import Kind, Word
from games.rules.phrasing.clauses import Clause, Gap, grouped
from games.rules.phrasing.search import Path, is_needless
from games.rules.phrasing.talk import Talk, game_senses

_HEDGES = ("#doubt", "#later", "#question", "#soft", "#someone", "#ask")
_PLAIN = ("#plain", "#i", "#please", "#farewell", "#laugh", "#yes")


class Doubts:
    def __init__(self, clauses: Sequence[Clause], path: Path) -> None:
        self._clauses, self._path = clauses, path
        self._used = {clause for step in path.steps for clause in step.clauses}
        self._needless = {
            clause
            for clause, words, state in path.left_out
            if is_needless(words, state) and not _is_hedged(clause)
        }

    def __bool__(self) -> bool:
        return (
            any(not step.is_sure or _has_a_no(step.words) for step in self._path.steps)
            or any(map(_is_hedged, self._used))
            or self._may_be_history()
            or self._may_be_an_idiom()
            or self._rests_on_loose_words()
            or self._may_be_table_talk()
            or bool(self.unused)
        )

    @cached_property
    def unused(self) -> list[str]:
        """The words that are in no order and that might bear on one, as they were written."""
        words = [word for step in self._path.steps for word in step.misfits if _matters(word)]
        for clause, left_out, _ in self._path.left_out:
            if clause in self._used and clause not in self._needless:
                words += filter(_matters, left_out)
        for clause in filter(self._used.__contains__, self._clauses):
            words += [word for word in clause.words if word.kind == Kind.UNKNOWN]
        if any(step.needs_no_turn for step in self._path.steps):  # It may not be meant for now.
            words += [w for clause in self._clauses for w in clause.words if _is_a_time(w)]
        suspects = Talk(self._clauses, self._path, self._used).suspects()
        chat = [str(clause) for clause in suspects if clause not in self._needless]
        return list(dict.fromkeys([*(word.text for word in words), *chat]))

    @property
    def talk(self) -> list[str]:
        """The lines that have no order in them."""
        orders, lines = self._used | self._needless, grouped(self._clauses, Gap.LINE)
        return [line[0].line for line in lines if orders.isdisjoint(line)]

    def _may_be_history(self) -> bool:
        """A lone "I bought PLE" may be about an earlier turn, but a whole turn is a report."""
        lines = self._path.lines
        is_report = len(lines) > 2 or (len(lines) > 1 and lines[-1] == DONE)
        return not is_report and any(_is_past(w) for step in self._path.steps for w in step.words)

    def _may_be_an_idiom(self) -> bool:
        """One word of the game proves little in "I accept that it's my turn"."""
        step, *others = self._path.steps
        cues = list(filter(game_senses, step.words))
        rest = [word for clause in step.clauses for word in clause.spoken if word not in cues]
        return not others and len(cues) == 1 and not all(word.means(*_PLAIN) for word in rest)

    def _rests_on_loose_words(self) -> bool:
        """Words such as "next" or "ok" are an order only if nothing else was written."""
        steps = [step.words for step in self._path.steps if step.words]
        return self._has_chat and any(all(w.kind == Kind.LOOSE for w in words) for words in steps)

    def _may_be_table_talk(self) -> bool:
        """A player who was not asked for an order may only be saying what they plan to do."""
        unasked = [s for s in self._path.steps if s.needs_no_turn and s.state.is_closed]
        return any(self._has_chat or not any(map(_is_a_command, s.clauses)) for s in unasked)

    @property
    def _has_chat(self) -> bool:
        """Whether there is more beside the orders than greetings and names."""
        others = [clause for clause in self._clauses if clause not in self._used]
        return not all(clause.has("#social") or _is_name(clause) for clause in others)


def _matters(word: Word) -> bool:
    """The "n" of "run n pay" and the "no" of "no tile" have done their work already."""
    is_structural = word.kind == Kind.LOOSE and word.means("#and", "#without", "#to", "#from")
    return bool(game_senses(word)) and not is_structural


def _has_a_no(words: Sequence[Word]) -> bool:
    """As in "no way I pass"."""
    return len(words) > 1 and any(w.means("#no") and not w.means("#without") for w in words)


def _is_past(word: Word) -> bool:
    is_verb = word.kind in (Kind.LOOSE, Kind.VERB) and not word.means("#name", DONE, "#yes")
    return word.means("#past") or (is_verb and word.first.endswith("ed"))


def _is_hedged(clause: Clause) -> bool:
    """Whether an order's own clause may be a remark, a statement of fact or an idiom."""
    for word, following in pairwise(clause.spoken):
        is_noun = word.first in ("in", "at") and following.kind == Kind.VERB
        is_state = word.means("#am") and not following.first.endswith("ing")
        is_chat = following.means("#social") and not following.means("#farewell", "#laugh")
        if is_noun or is_state or is_chat:
            return True
    return bool(clause.unknown) or clause.has(*_HEDGES)


def _is_a_time(word: Word) -> bool:
    return word.kind == Kind.IDLE and word.means("#period")


def _is_a_command(clause: Clause) -> bool:
    """Whether it has a "please" or a "now", or begins with a bare verb."""
    if clause.is_exact or clause.has("#please", "#now"):
        return True
    first = next((w for w in clause.spoken if not w.means("#and", "#then")), clause.words[0])
    is_verb = first.kind in (Kind.LOOSE, Kind.VERB) and bool(game_senses(first))
    return is_verb and not first.first.endswith(("s", "ing"))


def _is_name(clause: Clause) -> bool:
    return all(word.means("#name") or word.kind == Kind.IDLE for word in clause.words)
