"""Patterns for the names of a title's companies, privates, places and sides, in lower case."""

import re

from games.rules.eighteen.design import Design
from games.rules.grammar import one_of

Match = re.Match[str]

SOURCE = r"(?: (?:from )?(?:the )?(?P<source>ipo|pool|market))?"

_COMPASS = {"s": "south", "n": "north", "w": "west", "e": "east"}


def source_in(match: Match) -> str:
    return (match["source"] or "").replace("market", "pool")


def train_in(written: str | None) -> str:
    return (written or "")[:1].upper()


def _spellings(code: str) -> set[str]:
    joints = ("&", "", " & ", "+", " and ") if "&" in code else ("-", "", "&")
    return {re.sub("[&-]", joint, code).lower() for joint in joints}


def _places(design: Design) -> dict[str, str]:
    """Maps place names to hexes. A two-hex area maps to one, but a route may use either."""
    places = dict(design.places)
    for name, each in design.atlas.hexes.items():
        whole = each.place.lower()
        places |= dict.fromkeys([whole, whole.replace("&", "and"), *whole.split(" & ")], name)
    del places[""]
    return places


class Terms:
    def __init__(self, design: Design) -> None:
        self.design, self._places = design, _places(design)
        self._companies = {
            word: code
            for code, charter in design.charters.items()
            for word in {*_spellings(code), *charter.aliases}
        }
        self._privates = {
            word: code
            for code, each in design.privates.items()
            for word in {
                code.lower(),
                each.name.lower(),
                *_spellings(each.short_name),
                *each.aliases,
            }
        }
        sides = {side.lower(): index for index, side in enumerate(design.atlas.compass.sides)}
        self._sides = sides | {"".join(map(_COMPASS.__getitem__, s)): n for s, n in sides.items()}

        self.any_company, self.any_private = one_of(self._companies), one_of(self._privates)
        self.company = rf"(?P<company>{self.any_company})"
        self.private = rf"(?:the )?(?P<private>{self.any_private})"
        self.sign = f"[${design.currency}]"  # Few keyboards have every currency.
        self.money = rf"(?:for |at |@ ?)?{self.sign}? ?(?P<money>[0-9]{{1,4}}){self.sign}?"
        self.hex = rf"(?:[a-z][0-9]{{1,2}}|{one_of(self._places)})\b"
        self.side = rf"{one_of(self._sides)}\b"
        self.kind = rf"(?:{one_of(kind.lower() for kind in design.trains)}|diesel)"
        self.train = rf"(?:an? )?(?P<train>{self.kind})(?:[ -]?train|t)?"

    @property
    def vocabulary(self) -> list[str]:
        full_names = {each.name.lower() for each in self.design.privates.values()}
        names = [*self._companies, *self._places, *self._sides, *self._privates.keys() - full_names]
        return [word for name in names for word in re.findall("[a-z]+", name)]

    def spelt(self, company: str) -> str:
        return one_of(word for word, code in self._companies.items() if code == company)

    def hex_named(self, written: str) -> str:
        return self._places.get(written) or written.upper()

    def hex_in(self, match: Match) -> str:
        return self.hex_named(match["hex"])

    def company_in(self, match: Match) -> str:
        return self._companies.get(match["company"], "")

    def private_in(self, match: Match) -> str:
        return self._privates.get(match["private"], "")

    def sides_in(self, written: str) -> str:
        """Turns "south to north" into "N-S"."""
        sides = {self._sides[side] for side in re.findall(rf"\b{self.side}", written)}
        return self.design.atlas.compass.name(sides)
