"""Finds the sequences of legal orders that account best for a reply's words.

It is a beam search from word to word. Each step either gives a run of words to an order that is
legal after the steps before it, or leaves the rest of a clause out.
"""

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property
from heapq import nsmallest

from games.rules.contract import ACCEPT, DONE, WITHDRAW, Move
from games.rules.contract.gloss import UNTIL_DONE, Fit, Gloss, fits
from games.rules.contract.lexicon import Kind, Word
from games.rules.match import MAX_ORDERS, Match
from games.rules.phrasing.clauses import Clause, Gap, Mood
from games.rules.refusal import Refusal

BEAM, BEAM_COST = 10, 2.2
LONGEST_RUN = 16  # Words of the game in one order.
WORST_FIT = 3.3
MOST_TRIALS = 400  # Orders that are tried for one reply. After that, words are left out.

LEFT_OUT = {Kind.LOOSE: 0.35, Kind.FIGURE: 1.1, Kind.THING: 1.4, Kind.VERB: 1.6}
DENIAL_LEFT_OUT, EXACT_LEFT_OUT = 0.9, 9.0
JOINING = {Gap.COLON: 0, Gap.AND: 0.05, Gap.COMMA: 0.1, Gap.SENTENCE: 0.3, Gap.LINE: 0.7}
CUT, SOFT_CUT, NEW_TURN = 0.5, 0.15, 0.7


class State:
    """A position that some orders lead to. It works out only what the search asks for."""

    def __init__(self, match: Match, seat: int, said: Set[str]) -> None:
        self.match, self.seat, self.said = match, seat, said
        self.before: State | None = None
        self.move: Move | None = None
        self.is_new_turn = False
        self.is_closed = match.to_move != seat
        self._after: dict[object, State | None] = {}
        self._tried: list[object] = []  # All the states of one reply share this.

    def after(self, order: object) -> "State | None":
        """None if the order is illegal."""
        if order not in self._after and self._may_give(order) and len(self._tried) < MOST_TRIALS:
            self._tried.append(order)
            self._after[order] = self._play(order)
        return self._after.get(order)

    def _may_give(self, order: object) -> bool:
        title, position = self.match.title, self.match.position
        giver = title.given_by(position, order) if self._is_readable else None
        giver = title.offered_by(position) if str(order) == WITHDRAW else giver
        return not self.is_closed if giver is None else giver == self.seat

    @property
    def _is_readable(self) -> bool:
        return self.match.to_move is not None and not (self.move and self.move.revealed)

    def _play(self, order: object) -> "State | None":
        title, match = self.match.title, self.match.copy()
        try:
            move = title.apply(match.position, order)
        except Refusal:
            return None
        if title.offered_by(match.position) == self.seat:  # Later orders count on a yes.
            title.apply(match.position, *title.grammar.parse(ACCEPT))
        state = State(match, self.seat, self.said)
        state.before, state.move, state._tried = self, move, self._tried
        state.is_new_turn = title.turn(match.position) != title.turn(self.match.position)
        state.is_closed |= move.revealed  # Reading on could give a secret away.
        return state

    @cached_property
    def carried(self) -> frozenset[str]:
        """What the last order said, which the next need not repeat: "sell 2 PRR and 1 LV"."""
        words = self.match.title.lexicon.words(self.move.order) if self.move else []
        return frozenset(sense for word in words for sense in word.senses)

    @cached_property
    def glosses(self) -> list[Gloss]:
        title, position = self.match.title, self.match.position
        standing = title.standing_glosses(position, self.seat, self.said)
        found = [*standing, *([] if self.is_closed else title.glosses(position, self.said))]
        any_time = (
            title.out_of_turn_glosses(position, self.seat, self.said) if self._is_readable else ()
        )
        return found + [gloss for gloss in any_time if all(gloss.order != g.order for g in found)]

    @cached_property
    def possible(self) -> list[Gloss]:
        said = self.said | self.carried
        return [gloss for gloss in self.glosses if gloss.could_match(said)]

    @property
    def is_finished(self) -> bool:
        return self.is_closed or self.is_new_turn


@dataclass(frozen=True)
class Step:
    lines: tuple[str, ...]  # The orders, as the referee is to get them.
    state: State  # They are given in this state.
    clauses: tuple[Clause, ...] = ()
    words: tuple[Word, ...] = ()
    misfits: Sequence[Word] = ()
    is_sure: bool = True

    @property
    def is_exact(self) -> bool:
        return any(clause.is_exact for clause in self.clauses)

    @property
    def needs_no_turn(self) -> bool:
        return any(needs_no_turn(self.state.match, line) for line in self.lines)


@dataclass(frozen=True)
class Path:
    """One reading of the words so far."""

    state: State
    cost: float = 0
    steps: tuple[Step, ...] = ()
    left_out: tuple[tuple[Clause, Sequence[Word], State], ...] = ()

    @property
    def lines(self) -> tuple[str, ...]:
        return tuple(line for step in self.steps for line in step.lines)

    def then(self, step: Step, state: State, cost: float) -> "Path":
        return replace(self, state=state, cost=self.cost + cost, steps=(*self.steps, step))


@dataclass
class Search:
    clauses: Sequence[Clause]
    is_eager: bool = False  # Almost any reading is better than none, even of a question.
    carried: Set[str] = frozenset()  # What the first order need not say.

    def paths(self, start: Path) -> list[Path]:
        """The readings, the best first."""
        self._cues = [(clause, word) for clause in self.clauses for word in clause.cues]
        self._start = start
        reached: list[dict[object, Path]] = [{} for _ in range(len(self._cues) + 1)]
        reached[0][None] = start
        for index, paths in enumerate(reached[:-1]):
            for path in _best(paths):
                for end, longer in self._continuations(path, index):
                    rival = reached[end].get(longer.lines)
                    if rival is None or longer.cost < rival.cost:
                        reached[end][longer.lines] = longer
        return _best(reached[-1])

    def _continuations(self, path: Path, index: int) -> Iterator[tuple[int, Path]]:
        clause = self._cues[index][0]
        words = [word for each, word in self._cues[index : index + 200] if each is clause]
        cost = path.cost + self._cut(index) + self._cost_of_leaving(clause, words, path.state)
        left_out = (*path.left_out, (clause, words, path.state))
        yield index + len(words), replace(path, cost=cost, left_out=left_out)
        if clause.is_exact:
            if longer := _with_exact(path, clause):
                yield index + 1, longer
        elif self._may_be_an_order(clause) and len(path.lines) < MAX_ORDERS:
            for ready in _with_unsaid(path):
                yield from self._orders(ready, index)

    def _may_be_an_order(self, clause: Clause) -> bool:
        moods = (Mood.PLAIN, Mood.DENIED, *([Mood.QUESTION] if self.is_eager else []))
        return clause.mood in moods and not clause.is_exact

    def _cost_of_leaving(self, clause: Clause, words: Sequence[Word], state: State) -> float:
        if is_needless(words, state):
            return 0
        if clause.is_exact:
            return EXACT_LEFT_OUT
        if not self._may_be_an_order(clause):
            return 0
        if clause.mood is Mood.DENIED:
            return DENIAL_LEFT_OUT
        cost = sum(LEFT_OUT[word.kind] for word in words)
        if clause.has("#soft") and not self.is_eager:
            cost *= 0.8  # In "I could sell, but I will pass", the pass is meant.
        # The more strange words a clause has, the more it looks like chat.
        return 4 * cost if self.is_eager else cost / (1 + 0.2 * len(clause.unknown))

    def _cut(self, index: int) -> float:
        """The cost of beginning something new in the middle of a clause."""
        clause, word = self._cues[index]
        if not index or self._cues[index - 1][0] is not clause:
            return 0
        is_linked = any(sense.startswith("to:") for sense in word.senses)
        return SOFT_CUT if word.kind == Kind.VERB or is_linked else CUT

    def _orders(self, path: Path, index: int) -> Iterator[tuple[int, Path]]:
        state, is_first = path.state, len(path.steps) == len(self._start.steps)
        is_amending = is_first and bool(self.carried)
        for gloss in state.glosses if is_amending else state.possible:
            for end, clauses, cost in self._runs(index, gloss):
                words = tuple(word for _, word in self._cues[index:end])
                carried = self.carried if is_amending else _carried(state, gloss, words)
                is_asked_for = any(clause.has("#please") for clause in clauses)
                for fit in fits(gloss, words, carried, {"#please"} if is_asked_for else set()):
                    # Clauses are never pieced together into an order that they contradict.
                    is_bent = clauses[1:] and any(w.kind > Kind.FIGURE for w in fit.misfits)
                    if fit.cost <= WORST_FIT and not is_bent:
                        step = Step((), state, clauses, words, fit.misfits, fit.is_sure)
                        if longer := _played(path, gloss, fit, step, cost + self._cut(index)):
                            yield end, longer

    def _runs(self, index: int, gloss: Gloss) -> Iterator[tuple[int, tuple[Clause, ...], float]]:
        """Each run of words from here that the order might account for, with its clauses."""
        clauses, cost, strangers = [self._cues[index][0]], 0.0, 0
        known = gloss.senses.union(gloss.hinted, ["all"])
        for end, (clause, word) in enumerate(self._cues[index : index + LONGEST_RUN], index + 1):
            if clause is not clauses[-1]:
                between = self.clauses[self.clauses.index(clauses[-1]) + 1 :]
                gap = max(each.gap for each in between[: between.index(clause) + 1])
                is_apart = gap not in JOINING or (gap >= Gap.SENTENCE and gloss.adds_up)
                is_apart |= gap >= Gap.SENTENCE and clause.has("#social", "#name")
                if is_apart or not self._may_be_an_order(clause):
                    return
                clauses.append(clause)
                cost += JOINING[gap]
            strangers += word.kind > Kind.LOOSE and not word.senses & known
            if strangers > 2:
                return
            yield end, tuple(clauses), cost


def orders_in(lines: Sequence[str]) -> list[str]:
    """A reading's lines without its standing orders."""
    return [line for line in lines if line.partition(" ")[0] != "auto"]


def needs_no_turn(match: Match, line: str) -> bool:
    """Whether the line has an order that may be given whoever is to move."""
    title = match.title
    orders = title.grammar.parse(line) if title.grammar.understands(line) else ()
    return any(title.given_by(match.position, order) is not None for order in orders)


def is_needless(words: Sequence[Word], state: State) -> bool:
    """People end with "done" whether or not the game needs it."""
    firm = [word for word in words if word.kind > Kind.LOOSE] or words
    return state.is_finished and bool(state.move) and all(word.means(DONE) for word in firm)


def _carried(state: State, gloss: Gloss, words: Sequence[Word]) -> Set[str]:
    """A number carries over only along a route, or if a word such as "another" points at it."""
    if gloss.route or any(word.means("another", "same", "#2", "#3", "#4") for word in words):
        return state.carried
    return {sense for sense in state.carried if not sense.isdecimal()}


def _best(paths: dict[object, Path]) -> list[Path]:
    best = nsmallest(BEAM, paths.values(), key=lambda path: (round(path.cost, 3), -len(path.lines)))
    return [path for path in best if path.cost <= best[0].cost + BEAM_COST]


def _with_unsaid(path: Path) -> Iterator[Path]:
    """The path, and the path with orders that can go without saying, such as a run."""
    yield path
    for gloss in [] if path.state.is_finished else path.state.glosses:
        if gloss.unsaid is not None and (state := path.state.after(gloss.order)):
            step = Step((str(gloss.order),), path.state, is_sure=False)
            yield from _with_unsaid(path.then(step, state, gloss.unsaid))


def _with_exact(path: Path, clause: Clause) -> Path | None:
    """Each order of the line is a step, so that a correction can change one of them."""
    orders = path.state.match.title.grammar.parse(clause.line)
    for order in orders:
        state: State | None = path.state
        if not (str(order) == DONE and path.state.move and path.state.is_finished):
            state = path.state.after(order) if _may_run_on(path.state, order) else None
        if state is None:
            return None
        line = str(order) if orders[1:] else clause.line
        path = path.then(Step((line,), path.state, (clause,)), state, 0)
    return path


def _may_run_on(state: State, order: object) -> bool:
    try:
        if state.is_new_turn:
            state.match.title.check_run_on(state.match.position, order)
    except Refusal:
        return False
    return True


def _played(path: Path, gloss: Gloss, fit: Fit, step: Step, cost: float) -> Path | None:
    state, lines = path.state, list[str]()
    cost += fit.cost
    if isinstance(gloss.order, str) and gloss.order.startswith("auto "):
        return path.then(replace(step, lines=(gloss.order,)), state, cost)
    is_repeat = state.move is not None and state.move.order == str(gloss.order)
    if is_repeat and any(word.means("other") for word in step.words):
        return None
    if gloss.adds_up and any(clause.gap >= Gap.AND for clause in step.clauses[1:]):
        step = replace(step, is_sure=False)
    if state.is_new_turn:
        is_spelt_out = sum(word.kind > Kind.LOOSE for word in step.words) > 1
        is_sure = step.is_sure and is_spelt_out and _may_run_on(state, gloss.order)
        step, cost = replace(step, is_sure=is_sure), cost + NEW_TURN
    orders = gloss.order if isinstance(gloss.order, tuple) else (gloss.order,)
    for order in orders * min(fit.times, MAX_ORDERS):
        following = None if lines and state.is_finished else state.after(order)
        if following is None:
            if lines and fit.times == UNTIL_DONE:
                break
            return None
        is_named = _may_run_on(state, order)
        lines.append(
            str(order)
            if is_named
            else state.match.title.as_run_on(state.match.position, str(order))
        )
        state = following
    return path.then(replace(step, lines=tuple(lines)), state, cost)
