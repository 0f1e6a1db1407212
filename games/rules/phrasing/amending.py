"""Readings in which later words change or add to the orders above them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from games.rules.contract.lexicon import Kind
from games.rules.phrasing.clauses import Clause, Gap, Mood
from games.rules.phrasing.search import Path, Search, Step

DROPPED = 0.3  # The cost of each order that an amendment does away with.
EARLIER = 0.01  # People most often change the last thing that they wrote.


def corrected(clauses: Sequence[Clause], start: Path, whole: Sequence[Path]) -> list[Path]:
    """Reads "bid 120. No wait, make that 140". `whole` is the reading with no regard to that."""
    marks = [n for n, c in enumerate(clauses) if c.has("#correction", "#instead", "#addition")]
    is_no = [n for n, c in enumerate(clauses) if c.has("#no") and c.mood is Mood.PLAIN]
    for mark in sorted({*(_start_of_change(clauses, n) for n in marks), *is_no}):
        above = Search(clauses[:mark]).paths(start)[0]
        changes = [clause for clause in clauses[mark:] if _may_be_a_change(clause)]
        if above.steps and (found := list(_amended(above, changes))):
            return sorted(found, key=lambda path: path.cost)
    return list(whole)


def _may_be_a_change(clause: Clause) -> bool:
    """With strange words and no verb, it is rather the reason for one."""
    return not clause.unknown or any(word.kind == Kind.VERB for word in clause.firm)


def _start_of_change(clauses: Sequence[Clause], mark: int) -> int:
    """In "80, I mean" the change comes before its mark."""
    is_last = all(clause.gap >= Gap.SENTENCE for clause in clauses[mark + 1 : mark + 2])
    is_trailing = is_last and not any(clause.cues for clause in clauses[mark:])
    return mark - 1 if mark and is_trailing and clauses[mark].gap < Gap.SENTENCE else mark


def reordered(paths: Sequence[Path]) -> list[Path]:
    """Fits in an order that was written out of sequence: "Run and pay. And a station in F8"."""
    best = paths[0]
    used = {clause for step in best.steps for clause in step.clauses}
    for clause, words, _ in best.left_out[:20]:
        has_verb = any(word.kind == Kind.VERB for word in words)
        if clause.mood is Mood.PLAIN and has_verb and clause not in used and not clause.is_exact:
            rest = replace(best, left_out=tuple(e for e in best.left_out if e[0] is not clause))
            found = [
                path
                for path in _amended(rest, [clause], may_replace=False)
                if len(path.steps) > len(best.steps) and path.cost < best.cost + 0.9
            ]
            if found:
                return sorted(found, key=lambda path: path.cost)
    return list(paths)


def _amended(above: Path, clauses: Sequence[Clause], *, may_replace: bool = True) -> Iterator[Path]:
    """Reads the clauses in place of each step in turn, or ahead of it."""
    states = [*(step.state for step in above.steps), above.state]
    for index, state in enumerate(states):
        if state.is_finished and state.move:
            break
        later = above.steps[index:]
        old = states[index + 1] if later and may_replace else None
        search = Search(clauses, is_eager=may_replace, carried=old.carried if old else set())
        for path in search.paths(replace(above, state=state, steps=above.steps[:index]))[:4]:
            new = path.steps[index:]
            outcome = new[1].state if new[1:] else path.state
            if new and not (old and outcome.move == old.move):
                whole, dropped = _with_the_rest(path, new, later)
                has_a_verb = any(w.kind == Kind.VERB for step in new for w in step.words)
                adds = len(whole.lines) > len(above.lines)
                if (may_replace or not dropped) and (has_a_verb or not adds):
                    cost = DROPPED * max(dropped - 1, 0) + EARLIER * len(later)
                    if may_replace and len(whole.steps) > len(above.steps):
                        cost += (
                            DROPPED  # A correction changes an order more often than it adds one.
                        )
                    yield replace(whole, cost=whole.cost + cost)


def _with_the_rest(path: Path, new: Sequence[Step], later: Sequence[Step]) -> tuple[Path, int]:
    """Goes on with the old steps that still stand, and counts those that do not."""
    restated = [_verb(step) for step in new]
    dropped = 0
    for step in later:
        if _verb(step) in restated:
            restated.remove(_verb(step))
            continue
        state = path.state
        for line in step.lines:
            orders = [] if line.startswith("auto ") else state.match.title.grammar.parse(line)
            for order in orders:
                following = None if state.is_finished else state.after(order)
                state = following or state
                dropped += following is None
        if state is not path.state:
            path = path.then(replace(step, state=path.state), state, 0)
    steps = tuple(replace(step, is_sure=False) for step in path.steps)
    return replace(path, steps=steps), dropped


def _verb(step: Step) -> str:
    return step.lines[0].split()[0].casefold()
