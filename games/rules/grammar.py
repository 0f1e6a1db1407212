"""Orders as people type them. Syntax alone: nothing here sees a position."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Generic, TypeVar

from games.rules.refusal import Refusal
from games.rules.wording import listed

Order = TypeVar("Order")

MAX_LINE = 300

# Pieces for a form's pattern.
NUMBER = r"[0-9]{1,3}"
LINK = r"(?: ?(?:-+>?|[>,/\u2192]) ?| to | )"
PATH = rf"{NUMBER}(?:{LINK}{NUMBER})*"

_DASHES = dict.fromkeys([*range(0x2010, 0x2016), 0x2212], "-") | {0xD7: "x"}
_QUOTES = "\"'`\u2018\u2019\u201c\u201d\u201e\u00ab\u00bb"
_SMALL_WORDS = frozenset({"a", "an", "and", "at", "from", "on", "or", "the", "then", "to", "x"})
_FAREWELLS = frozenset({"take care"})


def tidy(text: str) -> str:
    """Undo what keyboards and autocorrect do to a line: odd dashes, spaces and invisible marks."""
    text = unicodedata.normalize("NFKC", text).translate(_DASHES)
    words = ("".join(filter(str.isprintable, word)) for word in text.split())
    return " ".join(filter(None, words))


def numbers(text: str) -> list[int]:
    return [int(digits) for digits in re.findall(NUMBER, text)]


def one_of(words: Iterable[str]) -> str:
    """A pattern for any of these words."""
    return f"(?:{'|'.join(map(re.escape, sorted(words, key=len, reverse=True)))})"


@dataclass(frozen=True)
class Form(Generic[Order]):
    """One way to write an order. A short form may stand for several orders."""

    verbs: tuple[str, ...]  # The canonical one first.
    pattern: str  # For the rest of the line, in lower case.
    read: Callable[[re.Match[str]], Sequence[Order]]
    example: str


class Grammar(Generic[Order]):
    def __init__(self, forms: Sequence[Form[Order]], vocabulary: Iterable[str]) -> None:
        self.forms = forms
        self._verbs = {verb for form in forms for verb in form.verbs}
        self._lone_verbs = {form.verbs[0] for form in forms if re.fullmatch(form.pattern, "")}
        self._words = self._verbs | set(vocabulary)
        self._joint = re.compile(rf"(?:[,.]| and| then)+ (?={one_of(self._verbs)}\b)")

    def parse(self, line: str) -> list[Order]:
        """The orders in a line. Raises `Refusal` unless all of it is understood."""
        if len(line) > MAX_LINE:
            raise Refusal(
                "Writing orders",
                f"A line may have {MAX_LINE} characters. Put each order on a line of its own.",
            )
        clauses = self._joint.split(_plain(line))
        return [order for clause in clauses for order in self._parse_clause(clause)]

    def understands(self, line: str) -> bool:
        try:
            self.parse(line)
        except Refusal:
            return False
        return True

    def resembles_order(self, line: str) -> bool:
        """Whether a line is an order or a slip for one, as opposed to chat.

        Skipping a mistyped order would play a turn that nobody meant, so doubt counts as yes.
        """
        text = _plain(line[:MAX_LINE])
        words = [word for word in re.findall(r"[^\W\d_]+", text) if word not in _SMALL_WORDS]
        if not words:  # The tail of a path, perhaps, that was broken over two lines.
            return bool(re.fullmatch(r"[0-9]{0,2}(?:-[0-9]{1,2})+", text))
        if " ".join(words) in _FAREWELLS:
            return False
        figures = re.findall(r"[0-9]+", text)
        on_a_board = any(len(figure) <= 2 for figure in figures)
        if words[0] in self._verbs:
            return on_a_board or len(words) <= 2 or _near(words[1], self._words)
        if any(len(figure) > 2 for figure in figures):  # "Office: 555 0123" in a signature.
            return False
        if len(words) == 1 and not figures:
            return words[0] in self._words or _near(words[0], self._lone_verbs)
        return all(_near(word, self._words) for word in words)

    def _parse_clause(self, clause: str) -> Sequence[Order]:
        verb, rest = re.split(r"(?![a-z]):? ?", clause, maxsplit=1)
        forms = [form for form in self.forms if verb in form.verbs]
        for form in forms:
            if match := re.fullmatch(form.pattern, rest):
                return form.read(match)
        if forms:
            examples = listed((f'"{form.example}"' for form in forms), "or")
            raise Refusal("Writing orders", f"That kind of order is written like {examples}.")
        verbs = listed(dict.fromkeys(f'"{form.verbs[0]}"' for form in self.forms), "or")
        raise Refusal("Writing orders", f"In this game an order begins with {verbs}.")


def _plain(line: str) -> str:
    """Drop case, wrapping quotes, a closing stop and mere politeness. A question mark stays."""
    text = tidy(line).casefold().rstrip(".!, ").strip(_QUOTES).rstrip(".!, ")
    return re.sub(r"^(?:(?:and|then|please),? )+|,? please$", "", text)


def _near(word: str, known: set[str]) -> bool:
    return word in known or bool(get_close_matches(word, known, n=1, cutoff=0.75))
