"""Menus that build an order in a few clicks. The last click gives the text that a mail would."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from games.rules.view import Picture

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True)
class Spot:
    """A place on one of the view's pictures."""

    picture: str
    shape: str  # This is SVG without fill or stroke.


@dataclass(frozen=True)
class Click:
    """A menu item, which either gives an order or opens another menu."""

    label: str  # Unique in its menu.
    order: str = ""
    then: "Menu | None" = None
    amounts: range | None = None  # One of these completes the order.
    spot: Spot | None = None
    image: str = ""  # A small SVG document.
    note: str = ""
    heading: str = ""  # Consecutive clicks with the same heading show it once.


@dataclass(frozen=True)
class Menu:
    question: str
    clicks: Sequence[Click]
    pictures: Sequence[Picture] = ()  # These replace the view's pictures of the same names.

    def leaves(self) -> Iterator[Click]:
        for click in self.clicks:
            yield from click.then.leaves() if click.then else [click]


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def one_of(label: str, spot: Spot | None, question: str, ways: Sequence[Click]) -> Click:
    """Returns a click that opens a submenu only if there is more than one way."""
    if len(ways) == 1:
        return Click(label, ways[0].order, spot=spot, note=ways[0].note)
    return Click(label, then=Menu(question, ways), spot=spot)
