"""What may stand beside an order: a courtesy, a name or a signature. The lists are closed."""

import re
import tomllib
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files

from games.rules.grammar import one_of

LISTS = tomllib.loads(files(__package__).joinpath("courtesies.toml").read_text("utf-8"))


def any_of(phrases: str) -> str:
    return one_of(re.split(r",\s", phrases))


_ANY = {name: any_of(phrases) for name, phrases in LISTS.items() if name != "answers"}
_SMILE = rf"{_ANY['smiles']}[\ufe0f\U0001f3fb-\U0001f3ff]?"
_PAUSE = re.compile(rf" ?(?:(?:{_SMILE}|[,!;]|[.:](?![\w(/])|(?<!\S)[-~/_=*)]+(?!\S)) ?)+")
# In a plain phrase, ME stands for a word of the writer's name and YOU for one of another player's.
_COMPANY = rf"(?:to |and |& )?(?:{_ANY['company']}|YOU)"
_SIGNATURE = rf"{_ANY['sent_from']} {_ANY['devices']}|{_ANY['stock']}|ME(?: ME)*(?: [a-z]\b)?"
COURTESY = (
    rf"(?:{_ANY['courtesies']}(?:,? {_COMPANY})*|{_ANY['apologies']}(?: {_COMPANY}|, YOU)*"
    rf"|{_SIGNATURE})"
)
_COURTESIES = re.compile(rf"{COURTESY}(?: (?:and )?{COURTESY}){{0,4}}")
LONGEST = 100  # Characters in a phrase that can be a courtesy.


@dataclass(frozen=True)
class Writer:
    """What is known of whoever wrote a reply."""

    names: Sequence[str] = ()
    others: Sequence[str] = ()  # The names of the other players.
    signature: Collection[str] = ()  # Lines that their mail app or gateway adds.

    def core(self, line: str) -> str:
        """The line without the courtesies at its two ends. Empty if it has nothing else."""
        if self.signs_with(line):
            return ""
        kept, polite = [], ""
        for start, end in phrases(line):
            plain = self.plain(line[start:end])
            forms = (plain, f"{polite}, {plain}")  # A name may stand after a comma.
            polite = next((f for f in forms if len(f) <= LONGEST and _COURTESIES.fullmatch(f)), "")
            kept += [] if polite else [(start, end)]
        return line[kept[0][0] : kept[-1][1]] if kept else ""

    def signs_with(self, line: str) -> bool:
        """Whether the line is their name, a phone's stock signature, or known as theirs."""
        is_stock = len(line) <= 2 * LONGEST and re.fullmatch(
            _SIGNATURE, self.plain(line).strip(". ")
        )
        return bool(is_stock) or is_among(line, self.signature)

    def signs_off(self, line: str) -> bool:
        """Whether the line is their name, perhaps with a farewell or a surname."""
        return bool(re.fullmatch(r"(?:\S+, ){0,2}ME(?: \S+){0,3}", self.plain(line[:LONGEST])))

    def names_another(self, text: str) -> bool:
        return "YOU" in self.plain(text)

    def plain(self, phrase: str) -> str:
        """Drops case, apostrophes and the link of a stock signature, and masks the names."""
        text = re.sub(r"['\u2019]|^[-~]| ?<https?://[^<> ]*>", "", phrase.casefold())
        return re.sub(r"[^\W_]+", lambda word: self._masks.get(word[0], word[0]), text)

    @cached_property
    def _masks(self) -> dict[str, str]:
        return {
            word: mask
            for names, mask in ((self.others, "YOU"), (self.names, "ME"))
            for word in re.findall(r"[^\W\d_]{2,}", " ".join(names).casefold().replace("'", ""))
        }


def phrases(line: str) -> list[tuple[int, int]]:
    """The start and end of each stretch between two pauses."""
    edges = [0, *(edge for pause in _PAUSE.finditer(line) for edge in pause.span()), len(line)]
    return [(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if start < end]


def is_apology(line: str) -> bool:
    return bool(re.match(_ANY["apologies"], line.casefold()))


def is_among(line: str, lines: Collection[str]) -> bool:
    return bool(lines) and _gist(line) in map(_gist, lines)


def _gist(line: str) -> str:
    """A banner is the same whatever date or ticket number it bears."""
    return re.sub(r"[0-9]+", "0", " ".join(line.casefold().split()))
