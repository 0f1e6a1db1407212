"""Chooses the readings that are worth putting to the player. None is played without the gate."""

from collections.abc import Sequence

from games.rules.contract.lexicon import Kind, Word
from games.rules.match import MAX_ORDERS, Match
from games.rules.phrasing import amending
from games.rules.phrasing.clauses import Clause, Gap, Mood, grouped
from games.rules.phrasing.search import Path, Search, State, Step

MOST_CUES = 300  # A reply with more words of the game is read only for its exact orders.


def paths(match: Match, seat: int, written: list[Clause]) -> list[Path]:
    """The best first. It has no steps if the reply is talk."""
    if sum(len(clause.cues) for clause in written) > MOST_CUES:
        written = [clause for clause in written if clause.is_exact]
    # A title describes only the orders that are mentioned, and chat may vary an exact one.
    exact = [clause.line for clause in written if clause.is_exact][:MAX_ORDERS]
    words = [word for line in exact for word in match.title.lexicon.words(line)]
    said = {sense for word in words for sense in word.senses if sense.isdecimal()}
    said |= {sense for clause in written for word in clause.cues for sense in word.senses}
    start = Path(State(match, seat, said))
    found = Search(written).paths(start)
    if not found[0].steps and not any(clause.has("#later") for clause in written):
        found = [*filter(_is_close, Search(written, is_eager=True).paths(start))] or found
    if any(_is_telling(step, written) for step in found[0].steps):
        return amending.reordered(amending.corrected(written, start, found))
    left_out = tuple((clause, clause.cues, start.state) for clause in written if clause.cues)
    return [Path(start.state, left_out=left_out)]


def _is_close(path: Path) -> bool:
    """Whether a strained reading is still the player's own move, and not a guess at one."""
    misfits = [word for step in path.steps for word in step.misfits if word.kind > Kind.FIGURE]
    return bool(path.steps) and not misfits


def _is_telling(step: Step, written: Sequence[Clause]) -> bool:
    """Whether the step is more than a word or two of the game in the midst of chat."""
    firm = [word for word in step.words if word.kind > Kind.LOOSE and word not in step.misfits]
    if step.is_exact or not step.clauses:
        return step.is_exact
    match, around = step.state.match, step.clauses
    if match.title.offered_by(match.position) is not None:  # Then there is little else to speak of.
        return True
    is_own = any(clause.has("#writer") or clause.mood is Mood.DENIED for clause in around)
    if not firm and not is_own:
        around = next((*each,) for each in grouped(written, Gap.SENTENCE) if around[0] in each)
    odd = [w for clause in around for w in clause.spoken if _is_odd(w, step)]
    if any(clause.mood is Mood.QUESTION for clause in around):
        return bool(firm) and not odd
    return len(odd) <= 2 * len(firm) + any(word.kind == Kind.VERB for word in firm)


def _is_odd(word: Word, step: Step) -> bool:
    if word in step.words:
        return word in step.misfits and word.kind > Kind.LOOSE
    is_chat = word.kind == Kind.UNKNOWN or word.is_guess or word.means("#soft", "#ask", "#someone")
    return is_chat or word.kind > Kind.LOOSE
