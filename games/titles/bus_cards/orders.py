"""The orders of BUS, and the ways in which players write them."""

import re
from dataclasses import dataclass

from games.rules.grammar import LINK, NUMBER, PATH, Form, Grammar, numbers, one_of
from games.rules.wording import dashed
from games.titles.bus_cards.position import COLOURS
from games.titles.bus_cards.town import Route

DECK = "deck"


@dataclass(frozen=True)
class Start:
    street: int

    def __str__(self) -> str:
        return f"start {self.street}"


@dataclass(frozen=True)
class Take:
    card: str  # The deck, or a face-up card by its name, its place, or one of its colours.

    def __str__(self) -> str:
        return f"take {self.card}"


@dataclass(frozen=True)
class Drive:
    route: Route
    keep: bool = False

    def __str__(self) -> str:
        return f"drive {dashed(self.route)}{' keep' if self.keep else ''}"


@dataclass(frozen=True)
class DriveTo:
    """A drive that names only its last street. The rules choose the route."""

    street: int
    keep: bool = False

    def __str__(self) -> str:
        return f"drive to {self.street}{' keep' if self.keep else ''}"


@dataclass(frozen=True)
class Swap:
    one: int
    other: int

    def __str__(self) -> str:
        return f"swap {self.one} {self.other}"


@dataclass(frozen=True)
class Done:
    def __str__(self) -> str:
        return "done"


Order = Start | Take | Drive | DriveTo | Swap | Done

_COLOUR = one_of(COLOURS)
_KEEP = r"(?P<keep>,? (?:and )?keep)?"

GRAMMAR = Grammar[Order](
    [
        Form(("start",), rf"(?:at |on )?({NUMBER})", lambda m: [Start(int(m[1]))], "start 4"),
        Form(
            ("take",),
            rf"(?:the )?({_COLOUR}(?:(?:{LINK}| and ){_COLOUR})?)(?: card)?",
            lambda match: [Take(dashed(re.findall(_COLOUR, match[1])))],
            "take red-blue",
        ),
        Form(("take",), rf"(?:card )?({NUMBER})", lambda m: [Take(str(int(m[1])))], "take 1"),
        Form(("take",), r"(?:from )?(?:the )?deck", lambda _: [Take(DECK)], "take deck"),
        Form(
            ("drive",),
            rf"({PATH}){_KEEP}",
            lambda match: [Drive(tuple(numbers(match[1])), bool(match["keep"]))],
            "drive 7-10-12",
        ),
        Form(
            ("drive",),
            rf"to ({NUMBER}){_KEEP}",
            lambda match: [DriveTo(int(match[1]), bool(match["keep"]))],
            "drive to 12",
        ),
        Form(
            ("swap",),
            rf"({NUMBER})(?:{LINK}| and | with )({NUMBER})",
            lambda match: [Swap(*sorted(numbers(match[0])))],
            "swap 3 9",
        ),
        Form(("done", "pass"), "", lambda _: [Done()], "done"),
    ],
    vocabulary=[*COLOURS, DECK, "keep"],
)
