"""Decides what to do with a reply: play it, read it back, refuse it, or treat it as talk."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from games.rules.contract import DONE, AnyTitle, standing
from games.rules.contract.lexicon import Kind
from games.rules.grammar import MAX_LINE, order_lines
from games.rules.match import MAX_ORDERS, Match
from games.rules.phrasing import amending, clauses, conditions
from games.rules.phrasing.clauses import Clause, Gap, Mood
from games.rules.phrasing.doubts import Doubts
from games.rules.phrasing.search import Path, Search, State, is_needless, needs_no_turn
from games.rules.playing.order_book import OrderBook
from games.rules.refusal import Refusal
from games.rules.wording import listed

MOST_READINGS = 3
MOST_CUES = 300  # A reply with more words of the game is read only for its exact orders.
AS_GOOD = 0.45  # A reading that costs this little more than the best may be the one that is meant.


class Verdict(StrEnum):
    PLAY = "play"
    ASK = "ask"
    REFUSE = "refuse"
    TALK = "talk"


@dataclass(frozen=True)
class Understanding:
    verdict: Verdict
    readings: Sequence[Sequence[str]] = ()  # The best first. A standing order begins with "auto".
    unused: Sequence[str] = ()  # Words that are in no order, and might have been meant as one.
    talk: Sequence[str] = ()
    refusal: Refusal | None = None


def understand(match: Match, seat: int, text: str, *, skipped: Sequence[str] = ()) -> Understanding:
    """`skipped` has lines that were not read, such as a signature, but that look like orders."""
    found = _put_off(match, seat, text) or _understand(match, seat, text)
    if skipped and found.verdict is Verdict.TALK:
        found = _understand(match, seat, "\n".join(skipped))
        return replace(found, verdict=Verdict.ASK) if found.readings else found
    if skipped and found.readings:
        return replace(found, verdict=Verdict.ASK, unused=[*found.unused, *skipped])
    return found


def understand_with_standing(match: Match, seat: int, text: str) -> Understanding:
    """For a text box, in which standing orders in their notation may stand beside the orders."""
    lines = order_lines(text)
    kept = [f"auto {line[5:]}" for line in lines if _is_standing_order(match.title, line)]
    rest = [line for line in lines if not _is_standing_order(match.title, line)]
    if not kept:
        return understand(match, seat, text)
    found = understand(match, seat, "\n".join(rest)) if rest else Understanding(Verdict.PLAY, [[]])
    return replace(found, readings=[[*each, *kept] for each in found.readings])


def _is_standing_order(title: AnyTitle, line: str) -> bool:
    try:
        return line.casefold().startswith("auto ") and bool(standing.read(title, line[5:]))
    except Refusal:
        return False


def looks_like_an_order(title: AnyTitle, line: str) -> bool:
    """Whether a line has an order's words, whatever the position."""
    found = clauses.of_line(line[:MAX_LINE], Gap.LINE, title.lexicon, {})
    return title.grammar.understands(line) or any(_has_an_orders_words(c, 2) for c in found)


def queued(match: Match, seat: int, text: str) -> str | None:
    """The standing order that would keep these exact orders for the player's next turn."""
    lines = [line for line in order_lines(text) if match.title.grammar.understands(line)]
    others = [line for line in order_lines(text) if line not in lines]
    if not lines or any(looks_like_an_order(match.title, line) for line in others):
        return None
    order = f"next {'; '.join(lines)}"
    try:
        OrderBook(match).place(seat, order)
    except Refusal:
        return None
    return f"auto {standing.read(match.title, order)}"


def _put_off(match: Match, seat: int, text: str) -> Understanding | None:
    """An order that needs no turn, given with a condition, is a standing order."""
    split = conditions.split(text, match.title.lexicon) if match.out_of_turn(seat) else None
    if split is None:
        return None
    found = _understand(match, seat, split.rest)
    readings = []
    for lines in found.readings:
        later = [line for line in lines if needs_no_turn(match, line)]
        now = [line for line in lines if line not in later]
        if len(later) != 1:
            return None
        try:
            kept = standing.read(match.title, f"{later[0]} {split.condition}")
        except Refusal as refusal:
            if now or split.is_deadline:  # The condition may be another order's, or hold already.
                return None
            refusal.line = split.condition[:120]
            return Understanding(Verdict.REFUSE, refusal=refusal)
        readings.append([*now, f"auto {kept}"])
    if not readings:
        return None
    is_sure = split.says_auto and found.verdict is Verdict.PLAY and len(readings[0]) == 1
    return replace(found, verdict=Verdict.PLAY if is_sure else Verdict.ASK, readings=readings)


def _understand(match: Match, seat: int, text: str) -> Understanding:
    exact = _clauses(match, seat, text, keeps_exact=True)
    lines = [clause.line for clause in exact if clause.is_exact]
    may_order = match.to_move == seat or any(needs_no_turn(match, line) for line in lines)
    if lines and (len(lines) == len(exact) or not may_order):
        refusal = _refusal(match, seat, lines)
        if refusal is None:
            return Understanding(Verdict.PLAY if len(lines) == len(exact) else Verdict.ASK, [lines])
        found = Understanding(Verdict.REFUSE, refusal=refusal)
    else:
        found = _read(match, seat, exact)
        others = [clause for clause in exact if not clause.is_exact]
        if found.refusal and found.refusal.line in lines and not any(c.firm for c in others):
            # With only chat beside them, the exact orders are the whole turn, and can be mended.
            found = replace(found, refusal=_refusal(match, seat, lines) or found.refusal)
    if found.refusal is None or not lines:
        return found
    # An order in the notation may be refused for being vague, or for leaving out a step.
    loose = _read(match, seat, _clauses(match, seat, text, keeps_exact=False))
    orders = [line for line in lines if line.casefold() != DONE]
    is_whole = loose.readings and len(loose.readings[0]) >= len(orders)
    if is_whole and not set(loose.unused) - set(found.unused):
        return replace(loose, verdict=Verdict.ASK)
    return found


def sure_reading(found: Understanding) -> Sequence[str]:
    """Raises `Refusal` unless the reply is to be played at once."""
    if found.refusal:
        raise found.refusal
    if found.verdict is Verdict.TALK:
        raise Refusal("No orders", "I found no order in those words.")
    if found.verdict is Verdict.ASK:
        problem = "I am not sure of your meaning. Choose the reading that is right, or write again."
        raise Refusal("Is this what you mean?", problem, tuple(found.readings[0]))
    return found.readings[0]


def in_notation(match: Match, seat: int, text: str) -> list[str]:
    """Turns what follows "auto" into standing orders, if it is in the player's own words."""
    try:
        standing.read(match.title, text)
    except Refusal:
        found = understand(match, seat, f"auto {text}")
        if found.readings and not orders_in(found.readings[0]):
            return standing_orders_in(sure_reading(found))
    return [text]


def orders_in(lines: Sequence[str]) -> list[str]:
    return [line for line in lines if not line.startswith("auto ")]


def standing_orders_in(lines: Sequence[str]) -> list[str]:
    return [line.removeprefix("auto ") for line in lines if line.startswith("auto ")]


def _clauses(match: Match, seat: int, text: str, *, keeps_exact: bool) -> list[Clause]:
    grammar = match.title.grammar if keeps_exact else None
    return clauses.of_text(text, match.title.lexicon, match.names, seat, grammar)


def _read(match: Match, seat: int, written: list[Clause]) -> Understanding:
    if sum(len(clause.cues) for clause in written) > MOST_CUES:
        written = [c if c.is_exact else replace(c, mood=Mood.ASIDE) for c in written]
    said = {sense for clause in written for word in clause.cues for sense in word.senses}
    said |= _said_exactly(match, written)
    start = Path(State(match, seat, said))
    paths = Search(written).paths(start)
    is_put_off = any(clause.has("#later") for clause in written)
    is_second_try = not paths[0].steps and not is_put_off
    if is_second_try:
        eager = Search(written, is_eager=True).paths(start)
        paths = [path for path in eager if path.steps and _is_close(path)] or paths
    paths = (
        amending.reordered(amending.corrected(written, start, paths)) if paths[0].steps else paths
    )
    best = paths[0]
    doubts = Doubts(written, best)
    if refusal := _stray_order(match, seat, best):
        return Understanding(
            Verdict.REFUSE, (), doubts.unused if best.steps else (), doubts.talk, refusal
        )
    if not best.steps:
        return Understanding(Verdict.TALK, talk=doubts.talk)
    readings = _distinct([path for path in paths if path.cost <= best.cost + AS_GOOD])
    if len(readings) > MOST_READINGS:
        if is_second_try:
            return Understanding(
                Verdict.TALK, talk=[each[0].line for each in clauses.grouped(written, Gap.LINE)]
            )
        return Understanding(Verdict.REFUSE, talk=doubts.talk, refusal=_too_vague(readings))
    if orders_in(readings[0]) and (refusal := _refusal(match, seat, orders_in(readings[0]))):
        return Understanding(Verdict.REFUSE, talk=doubts.talk, refusal=refusal)
    unused = doubts.unused
    if all(standing_orders_in(lines[-1:]) for lines in readings):
        fallbacks = _fallbacks(written, match.title)
        readings = [
            [*each[:-1], ", else ".join([each[-1], *fallbacks.values()])] for each in readings
        ]
        unused = [words for words in unused if words not in fallbacks]
    is_sure = len(readings) == 1 and not is_second_try and not doubts
    return Understanding(Verdict.PLAY if is_sure else Verdict.ASK, readings, unused, doubts.talk)


def _said_exactly(match: Match, written: list[Clause]) -> set[str]:
    """A title describes only the orders that are mentioned, and chat may vary an exact one."""
    lines = [clause.line for clause in written if clause.is_exact][:MAX_ORDERS]
    words = [word for line in lines for word in match.title.lexicon.words(line)]
    return {sense for word in words for sense in word.senses if sense.isdecimal()}


def _fallbacks(written: list[Clause], title: AnyTitle) -> dict[str, str]:
    """Finds each "else buy B&O", and gives its order by the clause as it was written."""
    found = {}
    for clause in written:
        if clause.spoken and clause.spoken[0].means("#else"):
            order = str(clause).removeprefix(clause.spoken[0].text)
            if title.grammar.understands(order):
                found[str(clause)] = ", then ".join(standing.written_orders(title, order))
    return found


def _is_close(path: Path) -> bool:
    """Whether a strained reading is still the player's own move, and not a guess at one."""
    misfits = [word for step in path.steps for word in step.misfits if word.kind > Kind.FIGURE]
    return len(misfits) <= 1 and not any(word.kind == Kind.VERB for word in misfits)


def _distinct(paths: Sequence[Path]) -> list[Sequence[str]]:
    """Readings that differ only by a last "done" count as one."""
    readings: dict[Sequence[str], Sequence[str]] = {}
    for path in paths:
        if lines := path.lines:
            readings.setdefault(lines[:-1] if lines[-1] == DONE and lines[1:] else lines, lines)
    return list(readings.values())


def _stray_order(match: Match, seat: int, path: Path) -> Refusal | None:
    """Refuses the reply if it has a clause that is plainly an order, but not a legal one."""
    used = {clause for step in path.steps for clause in step.clauses}
    states = [step.state for step in path.steps]
    played = {sense for state in [*states, path.state] for sense in state.carried}
    for clause, words, state in path.left_out:
        is_restated = all(word.senses & played for word in clause.firm)
        if clause in used or is_needless(words, state):
            continue
        is_new = _has_an_orders_words(clause, 0) and not (states and is_restated)
        if clause.is_exact or (clause.mood is Mood.PLAIN and (is_new or _is_slip(clause, match))):
            before = path.steps[: states.index(state)] if state in states else path.steps
            return _reason(match, seat, [line for step in before for line in step.lines], clause)
    return None


def _reason(match: Match, seat: int, before: Sequence[str], clause: Clause) -> Refusal:
    """The rules explain an order in their own notation, or a slip for one."""
    is_explicable = match.to_move != seat or match.title.grammar.resembles_order(str(clause))
    refusal = _refusal(match, seat, [*orders_in(before), str(clause)]) if is_explicable else None
    problem = "I could not match those words to an order that you can give at that point."
    return replace(
        refusal or Refusal("Writing orders", problem, line=str(clause)[:120]), instead=()
    )


def _is_slip(clause: Clause, match: Match) -> bool:
    is_whole_line = str(clause) == clause.line.strip(" .") and not clause.has("#social", "#name")
    return is_whole_line and match.title.grammar.resembles_order(clause.line)


def _has_an_orders_words(clause: Clause, most_unknown: int) -> bool:
    """Whether the clause has a verb, and a number or a name for it to act on."""
    is_specific = any(clauses.is_specific(word.senses) for word in clause.firm)
    has_verb = any(word.kind == Kind.VERB for word in clause.firm)
    return has_verb and is_specific and len(clause.unknown) <= most_unknown


def _too_vague(readings: Sequence[Sequence[str]]) -> Refusal:
    differing = next((o for o in zip(*readings, strict=False) if len(set(o)) > 1), readings[0])
    options = listed((f'"{order}"' for order in dict.fromkeys(differing)), "or")
    return Refusal("More than one reading", f"That could mean {options}, among others. Say which.")


def _refusal(match: Match, seat: int, lines: Sequence[str]) -> Refusal | None:
    try:
        match.copy().submit(seat, lines)
    except Refusal as refusal:
        return refusal
    return None
