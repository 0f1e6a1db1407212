"""Orders as a few clicks each. The last click of a run writes the order, as a mail would."""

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
    shape: str  # SVG, with no paint.


@dataclass(frozen=True)
class Click:
    """It either has an order or leads on to another menu."""

    label: str  # Unique in its menu.
    order: str = ""
    then: "Menu | None" = None
    amounts: range | None = None  # One of these completes the order.
    spot: Spot | None = None
    image: str = ""  # A small SVG document.
    note: str = ""
    heading: str = ""  # Stands once above the clicks in a row that share it.


@dataclass(frozen=True)
class Menu:
    question: str
    clicks: Sequence[Click]
    pictures: Sequence[Picture] = ()  # They stand in for the view's of the same names.

    def leaves(self) -> Iterator[Click]:
        for click in self.clicks:
            yield from click.then.leaves() if click.then else [click]


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def one_of(label: str, spot: Spot | None, question: str, ways: Sequence[Click]) -> Click:
    """Ask further only if there is more than one way."""
    if len(ways) == 1:
        return Click(label, ways[0].order, spot=spot, note=ways[0].note)
    return Click(label, then=Menu(question, ways), spot=spot)
