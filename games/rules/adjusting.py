"""Adjustments: the typed changes to a position that a title lets a moderator make."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from games.rules.refusal import Refusal
from games.rules.wording import listed, who

RULE = "Adjustments"


@dataclass(frozen=True)
class Amount:
    name: str
    label: str
    least: int
    most: int

    def read(self, text: str) -> int:
        if not (re.fullmatch(r"[0-9]{1,9}", text) and self.least <= int(text) <= self.most):
            raise Refusal(RULE, f"{self.label} takes a number from {self.least} to {self.most}.")
        return int(text)


@dataclass(frozen=True)
class OneOf:
    name: str
    label: str
    options: Mapping[str, str]  # This maps each value, as a record writes it, to its label.

    def read(self, text: str) -> str:
        for option in self.options:
            if option.casefold() == text.casefold():
                return option
        there = listed((f'"{option}"' for option in self.options), "or") or "nothing"
        raise Refusal(RULE, f"In this position, {self.name.upper()} can be {there}.")


Field = Amount | OneOf


@dataclass(frozen=True)
class Adjusted:
    """An adjustment as it was made."""

    text: str  # In canonical form.
    report: tuple[str, ...]


@dataclass(frozen=True)
class Adjustment:
    """`make` takes a position and each field by name, and reports what it did.

    Like an order, it makes every check before its first change. It leaves a position in which
    whoever is to move has something to order.
    """

    slug: str
    label: str
    pattern: str  # How a record writes it, with each field's name in braces.
    fields: Callable[[Any], Sequence[Field]]
    make: Callable[..., list[str]]

    def is_possible(self, position: object) -> bool:
        return all(each.options for each in self.fields(position) if isinstance(each, OneOf))

    def written(self, values: Mapping[str, object]) -> str:
        return self.pattern.format_map(values)

    def values_in(self, text: str) -> dict[str, str] | None:
        shape = re.sub(r"\\\{(\w+)\\\}", r"(?P<\1>.{1,40}?)", re.escape(self.pattern))
        found = re.fullmatch(shape, text, re.IGNORECASE)
        return found.groupdict() if found else None


def adjust(offered: Sequence[Adjustment], position: object, text: str) -> Adjusted:
    """Make the adjustment that `text` describes, or raise `Refusal` and change nothing."""
    for adjustment in offered:
        if (written := adjustment.values_in(text)) is not None:
            fields = adjustment.fields(position)
            values = {each.name: each.read(written[each.name]) for each in fields}
            return Adjusted(adjustment.written(values), tuple(adjustment.make(position, **values)))
    shapes = [re.sub(r"\{(\w+)\}", lambda name: name[1].upper(), a.pattern) for a in offered]
    known = listed((f'"{shape}"' for shape in shapes), "and") or "none"
    raise Refusal(RULE, f"That is none of this title's, which are {known}.")


def seats(numbers: Sequence[int]) -> dict[str, str]:
    """Returns options that name seats, because people's names must stay out of the ledger."""
    return {f"seat {seat + 1}": who(seat) for seat in numbers}


def seat_in(option: str) -> int | None:
    return int(option.removeprefix("seat ")) - 1 if option.startswith("seat ") else None


def seat_of(option: str) -> int:
    """Returns the seat in an option, for a field whose options all come from `seats`."""
    seat = seat_in(option)
    assert seat is not None
    return seat


def check_differs(old: object, new: object) -> None:
    if old == new:
        raise Refusal(RULE, "That would change nothing.")
