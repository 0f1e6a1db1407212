"""The reasons not to play a reading at once. With none, every word is accounted for."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

from games.rules.contract import DONE
from games.rules.phrasing.clauses import ME, Clause, Gap, Mood, grouped, is_sign_off, is_small_print
from games.rules.phrasing.gloss import Gloss
from games.rules.phrasing.lexicon import Kind, Word
from games.rules.phrasing.search import Path, State, is_needless

_MORE = ("#also", "another", "#addition")
_HEDGES = ("#doubt", "#later", "#question", "#soft", "#someone", "#ask")
_EMPTY = frozenset(
    {"x1", "1", "same", "there", "yes", ME}
)  # "A", "it", "OK" and the like say nothing.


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
            any(not step.is_sure for step in self._path.steps)
            or any(map(_is_hedged, self._used))
            or self._may_be_history()
            or self._may_be_an_idiom()
            or self._rests_on_loose_words()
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
        return list(dict.fromkeys([*(w.text for w in words), *map(str, self._suspect_talk())]))

    @property
    def talk(self) -> list[str]:
        """The lines that have no order in them."""
        orders = self._used | self._needless
        return [
            line[0].line for line in grouped(self._clauses, Gap.LINE) if orders.isdisjoint(line)
        ]

    def _may_be_history(self) -> bool:
        """A lone "I bought PLE" may be about an earlier turn, but a whole turn is a report."""
        lines = self._path.lines
        is_report = len(lines) > 2 or (len(lines) > 1 and lines[-1] == DONE)
        return not is_report and any(_is_past(w) for step in self._path.steps for w in step.words)

    def _may_be_an_idiom(self) -> bool:
        """One word of the game proves little in "I accept that it's my turn"."""
        step, *others = self._path.steps
        words = [
            w for c in step.clauses for w in c.words if w.text[0].isalnum() and w not in step.words
        ]
        is_bare = all(
            word.means("#plain", "#i", "#please", "#farewell", "#laugh") for word in words
        )
        return not others and len(step.words) == 1 and not is_bare

    def _rests_on_loose_words(self) -> bool:
        """Words such as "next" or "ok" are an order only if nothing else was written."""
        is_alone = all(c in self._used or c.has("#social") or _is_name(c) for c in self._clauses)
        steps = [step.words for step in self._path.steps if step.words]
        has_a_no = any(
            len(words) > 1 and any(w.means("#no") and not w.means("#without") for w in words)
            for words in steps
        )
        return has_a_no or (
            not is_alone and any(all(w.kind == Kind.LOOSE for w in words) for words in steps)
        )

    def _suspect_talk(self) -> Iterator[Clause]:
        is_signature, orders_to_come = False, set(self._used)
        for paragraph in grouped(self._clauses, Gap.PARAGRAPH):
            if is_small_print(paragraph) and self._used.isdisjoint(paragraph):
                continue
            for line in grouped(paragraph, Gap.LINE):
                is_signature &= not line[0].has("#addition")
                for sentence in grouped(line, Gap.SENTENCE):
                    for clause in sentence:
                        orders_to_come.discard(clause)
                        if clause in self._used | self._needless or _is_address(clause, sentence):
                            continue
                        if (
                            _is_afterthought(line)
                            if is_signature
                            else (
                                _takes_back(clause)
                                or self._mentions_the_move(clause)
                                or self._may_hide_an_order(
                                    clause, sentence, paragraph, orders_to_come
                                )
                            )
                        ):
                            yield clause
                is_signature |= not orders_to_come and is_sign_off(line)

    def _mentions_the_move(self, clause: Clause) -> bool:
        cues = [word for word in clause.cues if _game_senses(word) and not word.means("#name")]
        if clause.unknown or clause.has("#social"):
            return any(self._is_relevant(word, clause) for word in cues)
        # A joke has words that no game knows, and this clause has none.
        if clause.mood is Mood.DENIED:  # "No station" must be true of the reading.
            is_general = all(word.kind == Kind.VERB or _is_kind(word) for word in clause.firm)
            is_played = any(_game_senses(word) & self._said_by_orders for word in cues)
            return is_played or not is_general or not clause.firm
        agreeing = self._said_by_orders | self._said_by_reports
        cues = [w for w in cues if w.kind > Kind.LOOSE or _game_senses(w) & self._facts - agreeing]
        is_heading = all(
            w.kind == Kind.THING and _is_proper(_game_senses(w) & agreeing) for w in cues
        )
        return not is_heading or clause.has(*_MORE)

    def _is_relevant(self, word: Word, clause: Clause) -> bool:
        """Whether a word in chat could be meant for this turn."""
        senses = _game_senses(word)
        if word.kind == Kind.LOOSE:
            return word.is_guess and len(clause.unknown) == 1 and bool(senses & self._other_keys)
        if word.kind == Kind.VERB:
            return clause.has(*_MORE) or bool(senses & self._other_keys)
        is_vague = senses <= {"all", "each"}
        return (
            _is_proper(senses)
            or word.means("other")
            or (not is_vague and bool(senses & self._keys))
        )

    def _may_hide_an_order(
        self, clause: Clause, sentence: list[Clause], paragraph: list[Clause], to_come: set[Clause]
    ) -> bool:
        """Words that the lexicon lacks could be an order, wherever the turn has room for one."""
        is_beside_an_order = not self._used.isdisjoint(sentence)
        is_qualifier = clause.mood is Mood.ASIDE or (clause.mood is Mood.DENIED and not clause.firm)
        is_qualifier |= clause.has("#soft") and not clause.has("#social")
        follows_on = clause.words[0].means("#and") and clause.gap >= Gap.SENTENCE
        follows_on &= to_come != self._used
        if (is_beside_an_order and is_qualifier) or (follows_on and not clause.has("#social")):
            return True
        if not clause.unknown or (clause.has("#social") and len(clause.unknown) < 2):
            return False
        if (
            clause is self._clauses[0]
            and clause.line.endswith(",")
            and len(clause.line.split()) < 3
        ):
            return False  # It is a salutation, in whatever language.
        if is_beside_an_order or clause.has(*_MORE):
            return True
        if clause.has("#social") and self._used.isdisjoint(paragraph):
            return False
        if not to_come:
            return not self._is_turn_over
        return to_come != self._used or _has_room_before(self._path.steps[0].state)

    @cached_property
    def _is_turn_over(self) -> bool:
        state = self._path.state
        forced = None if state.is_closed else state.match.title.forced(state.match.position)
        following = None if forced is None else state.after(forced)
        return (following or state).is_finished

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
    def _other_keys(self) -> set[str]:
        return self._keys - self._said_by_orders

    @cached_property
    def _said_by_orders(self) -> set[str]:
        return {sense for state in self._states for sense in state.carried}

    @cached_property
    def _said_by_reports(self) -> set[str]:
        lexicon = self._path.state.match.title.lexicon
        reports = [state.move.report[0] for state in self._states if state.move]
        return {sense for each in reports for word in lexicon.words(each) for sense in word.senses}


def _game_senses(word: Word) -> set[str]:
    senses = {sense.removeprefix("no:") for sense in word.senses if sense[0] != "#"}
    return senses - _EMPTY if word.kind == Kind.LOOSE else senses


def _matters(word: Word) -> bool:
    """The "n" of "run n pay" and the "no" of "no tile" have done their work already."""
    is_structural = word.kind == Kind.LOOSE and word.means("#and", "#without", "#to")
    return bool(_game_senses(word)) and not is_structural


def _is_past(word: Word) -> bool:
    is_verb = word.kind in (Kind.LOOSE, Kind.VERB) and not word.means("#name", DONE, "#yes")
    return word.means("#past") or (is_verb and word.text.casefold().split()[0].endswith("ed"))


def _is_hedged(clause: Clause) -> bool:
    """Whether an order's own clause may be a remark, a statement of fact or an idiom."""
    for word, following in pairwise(clause.words):
        is_noun = word.text.casefold() in ("in", "at") and following.kind == Kind.VERB
        is_state = word.means("#am") and not following.text.casefold().split()[0].endswith("ing")
        is_chat = following.means("#social") and not following.means(
            "#farewell", "#laugh", "#smiley"
        )
        if is_noun or is_state or (is_chat and word.text[0].isalnum()):
            return True
    return bool(clause.unknown) or clause.has(*_HEDGES)


def _takes_back(clause: Clause) -> bool:
    """Whether chat may withdraw or qualify the orders, even with no word of the game in it."""
    words = [word for word in clause.words if word.text[0].isalnum()]
    if clause.has("#doubt") or (
        clause.has("#later") and (clause.has("#not") or not clause.unknown)
    ):
        return True
    if clause.has("#social") or not words:
        return False
    if clause.has("1", "no:1"):  # "The other one", "one fewer", "just one".
        return True
    is_short = len(words) <= 3
    # "Scotch that." "Don't!" "Nah."
    is_imperative = (
        is_short
        and words[-1].text.casefold() in ("that", "it", "this")
        and not words[0].means("#name", "#i")
    )
    is_veto = clause.has("#not", "#no") and (is_short or words[0].text.casefold().startswith("do"))
    return is_imperative or (is_veto and not clause.firm and not clause.has("#i"))


def _is_proper(senses: set[str]) -> bool:
    """Companies, places and the like have senses in capitals."""
    return any(sense[0].isupper() for sense in senses)


def _is_kind(word: Word) -> bool:
    """Whether it names a kind of thing, as "train" does, and no one thing."""
    return all(sense.isalpha() and sense.islower() for sense in _game_senses(word))


def _is_name(clause: Clause) -> bool:
    return all(word.means("#name") or word.kind == Kind.IDLE for word in clause.words)


def _is_address(clause: Clause, sentence: list[Clause]) -> bool:
    """Whether this is the "all" of "Good luck, all". After "Sorry," it may be a correction."""
    words = [word for word in clause.words if word.text[0].isalnum()]
    is_greeting = any(c.has("#social") for c in sentence) and not any(
        c.has("#sorry") for c in sentence
    )
    return is_greeting and len(words) == 1 and words[0].means("#everyone")


def _is_afterthought(line: Sequence[Clause]) -> bool:
    """A signature has numbers and odd words, but it does not tell anyone to do something."""
    kinds = {word.kind for clause in line for word in clause.firm}
    if any(clause.has("#correction", "#instead") for clause in line):
        return True
    if not any(clause.unknown for clause in line):
        return bool(kinds - {Kind.FIGURE})
    return Kind.VERB in kinds and len(kinds) > 1


def _has_room_before(state: State) -> bool:
    """Whether any order here would leave the player still to move."""
    following = map(state.after, state.match.title.legal(state.match.position)[:20])
    return any(each and not each.is_finished for each in following)
