"""What can be said of a legal order, and how well some words fit that."""

from collections.abc import Collection, Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cached_property

from games.rules.contract.lexicon import MOST_TIMES, Kind, Word

# Costs rank the readings of a reply. A word that is left out costs about 1.5.
MISFIT = {Kind.LOOSE: 0.3, Kind.FIGURE: 1.0, Kind.THING: 1.8, Kind.VERB: 2.4}
LIKELY, CARRIED, HINT, DISORDER, ADDED = 0.8, 0.3, 0.5, 0.6, 0.9
UNTIL_DONE = 99  # As a count, this means "all of them".

_ANOTHER = ("another", "#2", "#3", "#4")

Pattern = list[frozenset[str]]


@dataclass(frozen=True)
class Gloss:
    """A title's description of one legal order.

    A pattern lists senses that must all be said. "buy PRR ipo|share" asks for three, and the last
    may be either of two. Patterns are parted by commas.
    """

    order: object  # A tuple stands for several orders, and text for a standing order.
    sure: str = ""  # Patterns that leave no doubt.
    likely: str = ""  # Patterns that are worth reading back.
    facts: str = ""  # Other senses that are true of the order.
    hints: str = ""  # Senses that fit the order, but that it does not wholly account for.
    against: str = ""  # Senses that contradict it.
    route: Sequence[str] = ()  # Senses that come in this order, if they are said.
    counts: bool = False  # A number may say how often to give it.
    adds_up: bool = False  # Saying it twice would mean giving it twice.
    unsaid: float | None = None  # The cost of taking it for granted, if a later order needs it.
    prior: float = 0  # A cost that ranks it below other orders that fit as well.

    @cached_property
    def patterns(self) -> list[tuple[Pattern, bool]]:
        """Each with whether it is sure."""
        return [
            ([frozenset(part.split("|")) for part in pattern.split()], is_sure)
            for patterns, is_sure in ((self.sure, True), (self.likely, False))
            for pattern in filter(str.strip, patterns.split(","))
        ]

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset(
            sense for pattern, _ in self.patterns for part in pattern for sense in part
        )

    @cached_property
    def senses(self) -> frozenset[str]:
        also = ["another"] if self.counts else []
        return self.keys.union(self.facts.split(), ["same", "me"], also)

    @cached_property
    def hinted(self) -> list[str]:
        """A count may be for several orders together: "two pubs, one on 15 and one on 16"."""
        return [*self.hints.split(), *(["x2", "x3", "x4"] if self.counts else [])]

    def could_match(self, said: Set[str]) -> bool:
        return any(all(part & said for part in pattern) for pattern, _ in self.patterns)


@dataclass(frozen=True)
class Fit:
    cost: float
    times: int
    is_sure: bool
    misfits: Sequence[Word]


def fits(gloss: Gloss, words: Sequence[Word], carried: Set[str], tone: Set[str]) -> Iterator[Fit]:
    """The ways in which these words can mean the order.

    `carried` is what the last order said, and `tone` what the clause's idle words say.
    """
    if fit := _fit(gloss, words, carried, tone, None, 1):
        yield fit
    for word in words if gloss.counts else ():
        counts = [n for n in range(1, MOST_TIMES + 1) if f"x{n}" in word.senses]
        for times in [UNTIL_DONE] if word.means("all") else counts:
            if fit := _fit(gloss, words, carried, tone, word, times):
                yield fit


def _fit(
    gloss: Gloss,
    words: Sequence[Word],
    carried: Set[str],
    tone: Set[str],
    count: Word | None,
    times: int,
) -> Fit | None:
    cost, is_sure, misfits = gloss.prior, True, []
    said = set(tone)
    firm: set[str] = set()
    hints, against = gloss.hinted, gloss.against.split()
    for word in words:
        senses = word.senses & gloss.senses
        if word is count:
            senses = frozenset(sense for sense in senses if not sense.lstrip("$").isdecimal())
        elif word.means(*against) or not (senses or word.means(*hints)):
            cost += MISFIT[word.kind]
            misfits.append(word)
            continue
        elif not senses:
            cost, is_sure = cost + HINT, False
        elif word.means("other") or (gloss.adds_up and _adds(gloss, word, firm)):
            cost, is_sure = cost + (ADDED if firm & gloss.keys else 0), False
        said |= senses
        firm |= senses if word.kind > Kind.LOOSE else set()
    matches = list(_matches(gloss, words, said, carried))
    if not matches:
        return None
    if times > 1 and any(word.means("1") and not word.means("$1") for word in words):
        is_sure = False  # "One of the two."
    if not _in_order(gloss.route, words, count):
        cost, is_sure = cost + DISORDER, False
    extra, is_doubtful = min(matches)
    return Fit(cost + extra, times, is_sure and not is_doubtful, misfits)


def _matches(
    gloss: Gloss, words: Sequence[Word], said: Set[str], carried: Set[str]
) -> Iterator[tuple[float, bool]]:
    """The cost of each pattern that is said or carried over, and whether that leaves a doubt."""
    is_another = any(word.means(*_ANOTHER) for word in words)
    is_there = any(word.means("there") for word in words)
    is_onward = any(sense.startswith("to:") for word in words for sense in word.senses)
    for pattern, is_sure in gloss.patterns:
        unsaid = [part for part in pattern if not part & said]
        if all(part & carried for part in unsaid) and (len(unsaid) < len(pattern) or is_another):
            # "A station there" and "on to 22" point back at the place that was named last.
            is_pointed_at = len(unsaid) == 1 and (
                is_there or (is_onward and not unsaid[0].isdisjoint(gloss.route[:1]))
            )
            cost = CARRIED * len(unsaid) + (0 if is_sure else LIKELY)
            yield cost, not is_sure or bool(unsaid and not is_pointed_at)


def _adds(gloss: Gloss, word: Word, said: Set[str]) -> bool:
    """Whether the word says again what has been said, which may call for a second order."""
    parts = [part for pattern, _ in gloss.patterns for part in pattern]
    is_repeat = word.kind > Kind.LOOSE and any(part & said and part & word.senses for part in parts)
    return is_repeat or (word.means(*_ANOTHER) and not gloss.keys.isdisjoint(said - {"buy"}))


def _in_order(route: Sequence[str], words: Collection[Word], count: Word | None) -> bool:
    reached = 0
    for word in words:
        places = [n for n, senses in enumerate(route) if word.means(*senses.split())]
        if places and word is not count and not any(s.startswith("from:") for s in word.senses):
            if places[-1] < reached:
                return False
            reached = next(place for place in places if place >= reached)
    return True


def amounts(said: Set[str]) -> list[int]:
    """The sums of money among these senses, for orders that take any amount."""
    return sorted(int(sense[1:]) for sense in said if sense[0] == "$" and sense[1:].isdecimal())
