"""Groups a reply's words into clauses, and notes which of them cannot be meant as orders."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, IntEnum, auto
from itertools import pairwise, zip_longest
from typing import Any

from games.rules.contract import DONE
from games.rules.contract.lexicon import Kind, Lexicon, Word
from games.rules.grammar import Grammar, order_lines
from games.rules.match import Match
from games.rules.phrasing import courtesies
from games.rules.phrasing.courtesies import Writer

ME = "me"  # The sense of the writer's own name.
_AFTERTHOUGHT = ("#addition", "#correction", "#instead")
_ROLES = ("#via", "#to", "#from")


class Mood(Enum):
    PLAIN = auto()
    DENIED = auto()  # "No station", "I am not selling". Each sense then begins with "no:".
    QUESTION = auto()
    ASIDE = auto()  # It is supposed, wished for, or about another time or another player.


class Gap(IntEnum):
    """What parts a clause from the one before it."""

    WORD = 0
    COLON = 1
    AND = 2
    COMMA = 3
    SENTENCE = 4
    LINE = 5
    PARAGRAPH = 6


@dataclass(frozen=True)
class Line:
    written: str
    core: str  # What is left without courtesies.
    gap: Gap = Gap.PARAGRAPH
    is_exact: bool = False  # The core is in the title's own notation.
    is_sign_off: bool = False


@dataclass(eq=False)
class Clause:
    line: str
    gap: Gap
    words: list[Word] = field(default_factory=list)
    mood: Mood = Mood.PLAIN
    is_exact: bool = False  # It is a whole line in the title's own notation.
    number: int = 0  # Of its line.

    def __str__(self) -> str:
        if self.is_exact:
            return self.line
        first, last = self.words[0], self.words[-1]
        return self.line[first.start : last.start + len(last.text)].strip(" ,.;:(")

    def has(self, *senses: str) -> bool:
        return any(word.means(*senses) for word in self.words)

    @property
    def spoken(self) -> list[Word]:
        """The words, without the marks between them."""
        return [word for word in self.words if word.text[0].isalnum() or word.kind > Kind.IDLE]

    @property
    def cues(self) -> list[Word]:
        """The words that may say something about the game."""
        return [word for word in self.words if word.kind >= Kind.LOOSE]

    @property
    def firm(self) -> list[Word]:
        return [word for word in self.words if word.kind > Kind.LOOSE]

    @property
    def unknown(self) -> list[Word]:
        return [word for word in self.words if word.kind == Kind.UNKNOWN or word.is_guess]


def grouped(clauses: Sequence[Clause], gap: Gap) -> list[list[Clause]]:
    """Splits clauses into sentences, lines or paragraphs."""
    groups: list[list[Clause]] = []
    for clause in clauses:
        if clause.gap >= gap or not groups:
            groups.append([])
        groups[-1].append(clause)
    return groups


def is_specific(senses: Iterable[str]) -> bool:
    """Whether there is a number or a name among the senses."""
    return any(sense[0].isupper() or any(map(str.isdecimal, sense)) for sense in senses)


def lines_of(text: str, writer: Writer, grammar: Grammar[Any]) -> list[Line]:
    found: list[Line] = []
    for paragraph in re.split(r"\n\s*\n", text):
        for number, line in enumerate(order_lines(paragraph)):
            core = line if grammar.understands(line) else writer.core(line)
            gap = Gap.LINE if number and found[-1].core else Gap.PARAGRAPH
            found.append(Line(line, core, gap, grammar.understands(core), writer.signs_off(line)))
    cores = [number for number, line in enumerate(found) if line.core]
    for number in range(cores[0] + 1, cores[-1] + 1) if cores else ():
        if courtesies.is_apology(found[number].written):  # Between orders, it may correct one.
            found[number] = Line(found[number].written, found[number].written, Gap.LINE)
    return found


def of_lines(lines: Sequence[Line], match: Match, seat: int) -> list[Clause]:
    senses = {
        word: ME if number == seat else f"seat:{number}"
        for number, name in sorted(enumerate(match.names), key=lambda each: each[0] == seat)
        for word in re.findall(r"[^\W\d_]{2,}", name.casefold())
    }
    found: list[Clause] = []
    is_closing = has_exact = False
    for number, line in enumerate(lines):
        if line.is_exact:
            only = [str(order) for order in match.title.grammar.parse(line.core)[:2]]
            word = Word(line.core, 0, Kind.VERB, frozenset(only if only == [DONE] else []))
            own = [Clause(line.core, line.gap, [word], is_exact=True)]
        else:
            own = of_line(line.core, line.gap, match.title.lexicon, senses)
        # A signature or a footer has numbers and words of the game, and no order is made of them.
        if line.is_exact or begins_as_an_order(own) or any(c.has(*_AFTERTHOUGHT) for c in own):
            is_closing = False
        elif has_exact and line.gap is Gap.PARAGRAPH and any(clause.unknown for clause in own):
            is_closing = True
        found += [replace(c, number=number, mood=Mood.ASIDE if is_closing else c.mood) for c in own]
        is_closing, has_exact = is_closing or line.is_sign_off, has_exact or line.is_exact
    return found


def begins_as_an_order(line: Sequence[Clause]) -> bool:
    if not line or not line[0].spoken or line[0].unknown:
        return False
    first = line[0].spoken[0]
    return first.kind == Kind.VERB or first.means("#verb", "#writer", "#and", "#then")


def of_line(line: str, gap: Gap, lexicon: Lexicon, names: dict[str, str]) -> list[Clause]:
    clauses = list(_split(line, gap, lexicon.words(line, names)))
    for sentence in grouped(clauses, Gap.SENTENCE):
        _set_moods(sentence)
    for clause in clauses:
        clause.words = list(_denied(clause) if clause.mood is Mood.DENIED else _placed(clause))
    return clauses


def _split(line: str, gap: Gap, words: Sequence[Word]) -> Iterator[Clause]:
    clause = Clause(line, gap)
    for word, following in pairwise([*words, Word("", 0, Kind.IDLE, frozenset(["#stop"]))]):
        if gap_before := _gap_before(word, following, clause):
            if any(each.kind != Kind.IDLE or each.text[0].isalnum() for each in clause.words):
                yield clause
                clause = Clause(line, Gap.WORD)
            clause.gap = max(clause.gap, gap_before)
        clause.words.append(word)
        if word.means("#stop") and len(clause.words) > 1:
            yield clause
            clause = Clause(line, Gap.SENTENCE)
    if any(each.kind != Kind.IDLE or each.text[0].isalnum() for each in clause.words):
        yield clause


def _gap_before(word: Word, following: Word, clause: Clause) -> Gap | None:
    if word.text == "-" and following.means("nothing"):
        return None
    if word.means("#colon"):
        return None if following.means("#without") else Gap.COLON  # "Station: none."
    if word.means("#comma", "#but", "#then", "#correction"):
        return Gap.COMMA
    is_denial = word.means("#without") and not following.means("#stop", "#comma", "#and")
    if word.means("#and", "#aside") or is_denial or (word.means("#not") and clause.firm):
        return Gap.AND
    if len(clause.words) > 1 and (word.means("#writer") or clause.words[-1].means("#laugh")):
        return Gap.AND  # Many people type no commas on a phone.
    # A denial covers one order, so in "no tile run pay" the run is meant.
    is_spent = clause.has("#without", "#not") and any(
        w.kind > Kind.LOOSE or w.means("nothing") for w in clause.words
    )
    is_spent = is_spent and not clause.words[-1].means("#correction", "#to")
    return Gap.AND if is_spent and word.kind == Kind.VERB and not _is_alike(word, clause) else None


def _is_alike(word: Word, clause: Clause) -> bool:
    """Whether the word goes on with what was denied, as in "no tile lay" or "no train buy"."""
    return any(word.means(*each.senses) for each in clause.firm) or (
        word.means("buy") and clause.has("train", "share")
    )


def _set_moods(sentence: list[Clause]) -> None:
    is_question = sentence[-1].has("#question") or _opens_a_question(sentence[0].words)
    carried, is_put_off, is_a_reason = Mood.PLAIN, False, False
    is_question &= not any(clause.has("#please") for clause in sentence)
    # "Ann, sell while you can" is advice to Ann.
    first = [word for word in sentence[0].words if word.text[0].isalnum()]
    is_about_another = len(first) == 1 and first[0].means("#name") and not first[0].means(ME)
    is_about_another &= len(sentence) > 1 and sentence[1].gap is Gap.COMMA
    for clause in sentence:
        # In "Ann thinks I should sell", the second clause is still Ann's.
        is_own = _subject(clause) == ME and (clause.gap > Gap.AND or clause.has("#and"))
        later = sentence[sentence.index(clause) + 1 :]
        is_overruled = clause.has("#wish") and any(each.words[0].means("#but") for each in later)
        if clause.gap > Gap.AND or (
            is_a_reason and (clause.gap is Gap.COLON or _subject(clause) == ME)
        ):
            carried = Mood.PLAIN
        if clause.words[0].means("#but", "#colon") or (is_own and not is_put_off):
            is_about_another = False
        is_about_another |= _subject(clause) not in (None, ME)
        if clause.has("#aside", "#unreal") or is_overruled:
            carried, is_a_reason = Mood.ASIDE, clause.has("#reason")
        is_put_off = clause.has("#when") and not clause.cues  # "Next round, I buy PRR."
        is_about_another |= is_put_off
        if carried is Mood.ASIDE or is_about_another:
            clause.mood = Mood.ASIDE
        elif is_question:
            clause.mood = Mood.QUESTION
        elif _denies(clause):
            clause.mood = Mood.DENIED


def _denies(clause: Clause) -> bool:
    """A lone "no" or "skip" denies nothing, and may be an order itself."""
    cues = [word for word in clause.cues if not word.means("#without", "#name", "same", "x1")]
    return clause.has("#not") or (clause.has("#without") and bool(cues))


def _opens_a_question(words: Sequence[Word]) -> bool:
    words = [word for word in words if not word.means("#but", "#and", "#social")]
    if words and words[0].means("#ask"):
        return True
    return len(words) > 1 and words[0].means("#modal") and words[1].text.casefold() in ("i", "we")


def _subject(clause: Clause) -> str | None:
    """Who the clause is about, if it begins by saying so. "Sorry Ann" is about nobody."""
    words = [
        w for w in clause.words if w.text[0].isalnum() and not w.means("#and", "#then", "#but")
    ]
    if words and words[0].means("#i", ME):
        return ME
    if (
        len(words) > 1
        and words[0].means("#name", "#owner", "#someone")
        and words[0].kind <= Kind.LOOSE
    ):
        return ME if words[1].means("#i") else words[0].text
    return None


def _denied(clause: Clause) -> Iterator[Word]:
    for word in clause.words:
        senses = {sense if sense[0] == "#" else f"no:{sense}" for sense in word.senses}
        yield replace(word, senses=frozenset(senses))


def _placed(clause: Clause) -> Iterator[Word]:
    """Marks the name after "to", "from" or "via": in "to the pub at 9", 9 also means "to:9"."""
    role, is_no_count = "", False
    for word, following in zip_longest(clause.words, clause.words[1:]):
        senses = word.senses
        is_no_count &= not (following and following.kind > Kind.IDLE and following.first[-1] == "s")
        if word.means(*_ROLES):
            role = next(each for each in _ROLES if word.means(each))[1:]
        elif word.kind > Kind.LOOSE and is_specific(senses):
            if is_no_count and word.text.isalnum() and word.kind == Kind.THING:
                senses = frozenset(s for s in senses if f"${s[1:]}" not in senses or s[0] != "x")
            senses, role = senses | {f"{role}:{sense}" for sense in senses if role}, ""
        elif word.kind not in (Kind.IDLE, Kind.THING) and not word.means("x1"):
            role = ""
        is_no_count = word.means("#to", "#from", "#at") or word.text.casefold() in (
            "a",
            "an",
            "the",
        )
        yield replace(word, senses=senses)
