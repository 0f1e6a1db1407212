"""The orders of Bus, and the ways in which players write them."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from games.rules.grammar import LINK, NUMBER, PATH, Form, Grammar, numbers, one_of
from games.titles.bus.position import Action, Building


@dataclass(frozen=True)
class Build:
    kind: Building
    crossing: int

    def __str__(self) -> str:
        return f"build {self.kind} {self.crossing}"


@dataclass(frozen=True)
class Line:
    start: int
    end: int
    reversible: bool = field(default=False, compare=False)  # False in a chain like 15-16-22.

    def __str__(self) -> str:
        return f"line {self.start}-{self.end}"


@dataclass(frozen=True)
class Choose:
    action: Action

    def __str__(self) -> str:
        return f"action {self.action}"


@dataclass(frozen=True)
class Pass:
    def __str__(self) -> str:
        return "pass"


@dataclass(frozen=True)
class Passenger:
    station: int

    def __str__(self) -> str:
        return f"passenger {self.station}"


@dataclass(frozen=True)
class Clock:
    stop: bool

    def __str__(self) -> str:
        return "clock stop" if self.stop else "clock advance"


@dataclass(frozen=True)
class Ride:
    start: int
    end: int

    def __str__(self) -> str:
        return f"ride {self.start}-{self.end}"


@dataclass(frozen=True)
class Done:
    """Bus has no such order, but parses it so that signing off with "done" does no harm."""

    def __str__(self) -> str:
        return "done"


Order = Build | Line | Choose | Pass | Passenger | Clock | Ride | Done

_BUILDINGS = {
    word + plural: kind
    for kind, words in {
        Building.HOME: ("home", "house"),
        Building.OFFICE: ("office", "work"),
        Building.PUB: ("pub", "bar"),
    }.items()
    for word in words
    for plural in ("", "s")
}
_ACTIONS = {
    word: action
    for action, words in {
        Action.LINES: ("lines", "line", "line expansion"),
        Action.BUS: ("bus", "buses", "new bus"),
        Action.PASSENGERS: ("passengers", "passenger"),
        Action.BUILDINGS: ("buildings", "building", "build"),
        Action.CLOCK: ("clock", "time"),
        Action.VROOM: ("vroom", "vrooom", "vrroom", "vrrooomm", "ride"),
        Action.START: ("start", "start player", "starting player", "first"),
    }.items()
    for word in words
}

_KIND = one_of(_BUILDINGS)
_TIMES = r"(?: ?[x*] ?(?P<times>[1-9]))?"
_AND = r"(?:,? and |, ?| )"
_SITE = rf"(?:an? )?{_KIND} ?(?:at |on )?{NUMBER}(?:{_AND}{NUMBER})*"


def _times(match: re.Match[str]) -> int:
    return int(match["times"] or 1)


def _builds(match: re.Match[str]) -> list[Order]:
    return [
        Build(_BUILDINGS[kind], crossing)
        for kind, where in re.findall(rf"({_KIND})((?:(?!{_KIND}).)+)", match["sites"])
        for crossing in numbers(where) * _times(match)
    ]


def _lines(match: re.Match[str]) -> list[Order]:
    # A comma separates two stretches in "line 15-16, 22-23", but two crossings in "line 15, 16".
    stretches = [numbers(part) for part in re.split(r",|and", match[0]) if part.strip()]
    if any(len(stretch) < 2 for stretch in stretches):
        stretches = [numbers(match[0])]
    return [Line(a, b, len(stretch) == 2) for stretch in stretches for a, b in pairwise(stretch)]


def _passengers(match: re.Match[str]) -> list[Order]:
    return [
        Passenger(int(group["station"]))
        for group in re.finditer(rf"(?P<station>{NUMBER}){_TIMES}", match[0])
        for _ in range(_times(group))
    ]


_ARRIVALS = rf"(?:at )?{NUMBER}(?: ?[x*] ?[1-9])?"
_STRETCH = rf"(?:from )?{NUMBER}{LINK}{PATH}"
_THE_CLOCK = "(?:the )?(?:clock|time)"

GRAMMAR = Grammar[Order](
    [
        Form(("build",), rf"(?P<sites>{_SITE}(?:{_AND}{_SITE})*){_TIMES}", _builds, "build pub 15"),
        Form(("line", "lines"), rf"{_STRETCH}(?:,? and {_STRETCH})*", _lines, "line 15-16"),
        Form(
            ("action", "choose"),
            one_of(_ACTIONS),
            lambda match: [Choose(_ACTIONS[match[0]])],
            "action lines",
        ),
        Form(("pass",), "", lambda _: [Pass()], "pass"),
        Form(
            ("passenger", "passengers"),
            rf"{_ARRIVALS}(?:{_AND}{_ARRIVALS})*",
            _passengers,
            "passenger 11",
        ),
        Form(("clock", "time"), "stop", lambda _: [Clock(stop=True)], "clock stop"),
        Form(("clock", "time"), "advance", lambda _: [Clock(stop=False)], "clock advance"),
        Form(("stop",), _THE_CLOCK, lambda _: [Clock(stop=True)], "clock stop"),
        Form(("advance",), _THE_CLOCK, lambda _: [Clock(stop=False)], "clock advance"),
        Form(
            ("ride", "vroom"),
            rf"(?:from )?({NUMBER}){LINK}({NUMBER}){_TIMES}",
            lambda match: [Ride(int(match[1]), int(match[2]))] * _times(match),
            "ride 11-17",
        ),
        Form(("done",), "", lambda _: [Done()], "done"),
    ],
    vocabulary=[*_BUILDINGS, *Action],
)
