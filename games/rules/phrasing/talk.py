"""Tells harmless chat beside the orders from words that might add to them or take them back."""

from collections.abc import Iterator, Sequence, Set
from functools import cached_property

from games.rules.contract import ACCEPT
from games.rules.contract.gloss import Gloss
from games.rules.contract.lexicon import Kind, Word
from games.rules.phrasing.clauses import ME, Clause, Gap, Mood, grouped, is_sign_off, is_small_print
from games.rules.phrasing.search import Path, State

LONGEST_AFTERTHOUGHT = 14  # A longer line below a signature is a standing notice.

_MORE = ("#also", "another", "#addition")
_EMPTY = {"x1", "1", "same", "there", "yes", ME}  # "A", "it" and "OK" say nothing.


class Talk:
    def __init__(self, clauses: Sequence[Clause], path: Path, used: Set[Clause]) -> None:
        """`used` has the clauses that the path takes for orders."""
        self._clauses, self._path, self._used = clauses, path, used
        self._to_come = set(used)

    def suspects(self) -> Iterator[Clause]:
        is_signature = False
        for paragraph in grouped(self._clauses, Gap.PARAGRAPH):
            if is_small_print(paragraph) and self._used.isdisjoint(paragraph):
                continue
            for line in grouped(paragraph, Gap.LINE):
                is_signature &= not line[0].has("#addition")
                if is_signature:
                    yield from line if _is_afterthought(line) else ()
                    continue
                for sentence in grouped(line, Gap.SENTENCE):
                    yield from self._suspects_in(sentence, paragraph)
                is_signature = not self._to_come and is_sign_off(line)

    def _suspects_in(self, sentence: list[Clause], paragraph: list[Clause]) -> Iterator[Clause]:
        for clause in sentence:
            self._to_come.discard(clause)
            if clause in self._used or _is_address(clause, sentence):
                continue
            if (
                _takes_back(clause)
                or self._mentions_the_move(clause)
                or self._qualifies(clause, sentence)
                or self._leads_in(clause)
                or self._runs_on(clause)
                or self._may_hide_an_order(clause, sentence, paragraph)
            ):
                yield clause

    def _mentions_the_move(self, clause: Clause) -> bool:
        cues = [word for word in clause.cues if game_senses(word) and not word.means("#name")]
        if clause.has("yes") and "yes" in self._keys and ACCEPT not in self._said_by_orders:
            return True
        if clause.unknown or clause.has("#social"):
            return any(self._is_relevant(word, clause) for word in cues)
        # A joke has words that no game knows, and this clause has none.
        if clause.mood is Mood.DENIED:  # "No station" must be true of the reading.
            is_general = all(word.kind == Kind.VERB or _is_kind(word) for word in clause.firm)
            is_played = any(game_senses(word) & self._said_by_orders for word in cues)
            return is_played or not is_general or not clause.firm
        agreeing = self._said_by_orders | self._said_by_reports
        for word in cues:
            is_idle = word.kind == Kind.LOOSE and not game_senses(word) & self._facts - agreeing
            is_heading = word.kind == Kind.THING and _is_proper(game_senses(word) & agreeing)
            if not (is_idle or (is_heading and clause.spoken == [word])):
                return True
        return clause.has(*_MORE)

    def _is_relevant(self, word: Word, clause: Clause) -> bool:
        """Whether a word in chat could be meant for this turn."""
        senses = game_senses(word)
        names_another_order = bool(senses & self._keys - self._said_by_orders)
        if word.kind == Kind.LOOSE:
            return word.is_guess and len(clause.unknown) == 1 and names_another_order
        if word.kind == Kind.VERB:
            return clause.has(*_MORE) or names_another_order
        is_key = bool(senses & self._keys - {"all", "each"})
        return is_key or _is_proper(senses) or word.means("other")

    def _qualifies(self, clause: Clause, sentence: list[Clause]) -> bool:
        """Whether the clause goes on from an order: "..., but one", "And then some"."""
        is_social = clause.has("#social")
        if clause.mood is Mood.DENIED and any(each.has("#sorry") for each in sentence):
            return not clause.has("#i")  # "Sorry, nobody gets a cent."
        is_terse = len(clause.spoken) <= 2 and bool(clause.unknown) and not is_social
        if is_terse and not self._to_come and any(map(_is_a_bare_apology, sentence)):
            return True  # "Sorry, plural."
        if self._used.isdisjoint(sentence):
            is_sequel = clause is sentence[0] and clause.words[0].means("#and")
            return is_sequel and not is_social and self._to_come != self._used
        is_denial = clause.mood is Mood.DENIED and not clause.firm
        is_bare = len(clause.spoken) <= (1 if any(map(game_senses, clause.cues)) else 2)
        is_remark = clause.has("#soft") or (clause.mood is Mood.PLAIN and not is_bare)
        return clause.mood is Mood.ASIDE or is_denial or (is_remark and not is_social)

    def _leads_in(self, clause: Clause) -> bool:
        """Whether the order on the next line may end this sentence, as after "Ben told me to"."""
        following = self._neighbour(clause, 1)
        if not following or following not in self._used or clause.has("#social", "#stop"):
            return False
        if clause.line.endswith(":"):
            return bool(clause.unknown) or clause.mood is not Mood.PLAIN
        return following.gap is Gap.LINE and clause.words[-1].means("#open", "#to", "#when")

    def _runs_on(self, clause: Clause) -> bool:
        """Whether this ends the sentence that the order above began: "as a last resort"."""
        is_next = clause.gap is Gap.LINE and self._neighbour(clause, -1) in self._used
        is_linked = any(word.means("#link") for word in clause.spoken[:1])
        return is_next and is_linked and not clause.has("#social", "#question")

    def _neighbour(self, clause: Clause, step: int) -> Clause | None:
        index = self._clauses.index(clause) + step
        return self._clauses[index] if 0 <= index < len(self._clauses) else None

    def _may_hide_an_order(
        self, clause: Clause, sentence: list[Clause], paragraph: list[Clause]
    ) -> bool:
        """Words that the lexicon lacks could be an order, wherever the turn has room for one."""
        is_salutation = clause is self._clauses[0] and clause.line.endswith(",")
        if not clause.unknown or (is_salutation and len(clause.line.split()) < 3):
            return False
        is_social = clause.has("#social")
        is_between = bool(self._to_come) and self._to_come != self._used
        if is_social and len(clause.unknown) < 2 and not is_between:
            return False
        if is_between or not self._used.isdisjoint(sentence) or clause.has(*_MORE):
            return True
        if is_social and self._used.isdisjoint(paragraph):
            return False
        if not self._to_come:
            return not _ends_the_turn(self._path.state)
        return _has_room_before(self._path.steps[0].state)

    @cached_property
    def _states(self) -> list[State]:
        states = [self._path.state]
        while states[-1].before:
            states.append(states[-1].before)
        return states

    @cached_property
    def _glosses(self) -> list[Gloss]:
        return [gloss for state in self._states if not state.is_closed for gloss in state.glosses]

    @cached_property
    def _keys(self) -> set[str]:
        """The senses by which any order of this turn could be named."""
        return {sense for gloss in self._glosses for sense in gloss.keys}

    @cached_property
    def _facts(self) -> set[str]:
        return {sense for gloss in self._glosses for sense in gloss.senses}

    @cached_property
    def _said_by_orders(self) -> set[str]:
        return {sense for state in self._states for sense in state.carried}

    @cached_property
    def _said_by_reports(self) -> set[str]:
        lexicon = self._path.state.match.title.lexicon
        reports = [state.move.report[0] for state in self._states if state.move]
        return {sense for each in reports for word in lexicon.words(each) for sense in word.senses}


def game_senses(word: Word) -> set[str]:
    senses = {sense.removeprefix("no:") for sense in word.senses if sense[0] != "#"}
    return senses - _EMPTY if word.kind == Kind.LOOSE else senses


def _takes_back(clause: Clause) -> bool:
    """Whether chat may withdraw or change the orders, even with no word of the game in it."""
    is_put_off = clause.has("#later") and (clause.has("#not") or not clause.unknown)
    is_put_off |= clause.has("#when") and not clause.unknown and not clause.has("#social")
    if clause.has("#doubt") or is_put_off:
        return True
    words = clause.spoken
    if clause.has("#social") or not words:
        return False
    if clause.has("1", "no:1"):  # "The dearer one", "just one".
        return True
    if _points_back(clause) and (clause.mood is Mood.QUESTION or _is_own_denial(clause)):
        return True  # "Is that allowed?" "I can't afford it."
    is_short, last = len(words) <= 3, words[-1].text.casefold()
    if last in ("that", "this") or (is_short and last == "it"):  # "My cat typed that." "Bin it."
        return not words[0].means("#name", "#owner")
    is_veto = clause.has("#not", "#no") and (is_short or words[0].first.startswith("do"))
    return is_veto and not clause.firm and not clause.has("#i")


def _points_back(clause: Clause) -> bool:
    return any(word.first in ("it", "that", "this") for word in clause.spoken)


def _is_a_bare_apology(clause: Clause) -> bool:
    return len(clause.spoken) == 1 and clause.has("#sorry")


def _is_own_denial(clause: Clause) -> bool:
    return clause.has("#not") and clause.has("#i", "#please")


def _is_proper(senses: set[str]) -> bool:
    """Companies, places and the like have senses in capitals."""
    return any(sense[0].isupper() for sense in senses)


def _is_kind(word: Word) -> bool:
    """Whether it names a kind of thing, as "train" does, and no one thing."""
    return all(sense.isalpha() and sense.islower() for sense in game_senses(word))


def _is_address(clause: Clause, sentence: list[Clause]) -> bool:
    """Whether this is the "all" of "Good luck, all". After "Sorry," it may be a correction."""
    if len(clause.spoken) != 1 or not clause.has("#everyone"):
        return False
    return any(each.has("#social") and not each.has("#sorry") for each in sentence)


def _is_afterthought(line: Sequence[Clause]) -> bool:
    """A signature has numbers and odd words, but it does not tell anyone to do something."""
    kinds = {word.kind for clause in line for word in clause.firm}
    if any(clause.has("#correction", "#instead") for clause in line):
        return True
    is_brief = sum(len(clause.spoken) for clause in line) <= LONGEST_AFTERTHOUGHT
    is_personal = any(clause.has("#writer") or _points_back(clause) for clause in line)
    if is_brief and any(_takes_back(c) and (is_personal or not c.unknown) for c in line):
        return True
    if not any(clause.unknown for clause in line):
        return bool(kinds - {Kind.FIGURE})
    return Kind.VERB in kinds and len(kinds) > 1


def _ends_the_turn(state: State) -> bool:
    forced = None if state.is_closed else state.match.title.forced(state.match.position)
    return ((None if forced is None else state.after(forced)) or state).is_finished


def _has_room_before(state: State) -> bool:
    """Whether any order here would leave the player still to move."""
    following = map(state.after, state.match.title.legal(state.match.position)[:20])
    return any(each and not each.is_finished for each in following)
