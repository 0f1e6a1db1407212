"""Standing orders: what a player wants done when their turn comes, kept secret until then."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from games.rules.refusal import Refusal
from games.rules.wording import listed

if TYPE_CHECKING:
    from games.rules.contract import AnyTitle, Move


@dataclass
class Stopped(Exception):
    """A standing order has ended. `why` completes "It stopped because", naming seats by `who`."""

    why: str
    last_orders: Sequence[str] = ()  # These orders are played as it ends.
    is_surprise: bool = False  # If True, the seat's other orders of the same kind stop too.


@dataclass
class Post:
    """What a standing order can see, and what it remembers between moves, as plain values."""

    title: "AnyTitle"
    position: Any
    names: Sequence[str]
    seat: int
    memory: dict[str, Any] = field(default_factory=dict)
    seen: Any = None  # For `begin`: the position before any orders that came with it.


class StandingOrder(ABC):
    """A value whose `str` is what the player writes after "auto"."""

    fallbacks: tuple[tuple[str, ...], ...] = ()
    is_for_next_turn = False
    is_out_of_turn = False  # If True, this is tried whoever is to move, and before their orders.
    is_last_resort = False  # If True, this is tried after the others, whenever it was set.

    @property
    @abstractmethod
    def subject(self) -> str:
        """A new standing order replaces a seat's earlier one on the same subject."""

    @property
    def kind(self) -> str:
        """Orders of one kind are tried in turn, and each relies on the ones before it."""
        return self.subject

    @abstractmethod
    def begin(self, post: Post) -> str:
        """Take note of the position, and say what will be done. Raises `Refusal`."""

    @abstractmethod
    def review(self, post: Post, moves: Sequence["Move"]) -> None:
        """Raise `Stopped` if these moves end the order, or are more than its owner foresaw."""

    @abstractmethod
    def orders(self, post: Post) -> Sequence[str]:
        """Returns the orders to play now. With none, the seat's next standing order is tried."""


@dataclass(frozen=True)
class Queue(StandingOrder):
    """Orders for the seat's next turn, in any title."""

    lines: tuple[str, ...]
    unless: tuple[str, ...] = ()  # A change in any of these facts cancels the orders.

    subject = "next"
    is_for_next_turn = True

    def __str__(self) -> str:
        condition = f" unless {listed(self.unless, 'or')} changes" if self.unless else ""
        return f"next {', then '.join(self.lines)}{condition}"

    def begin(self, post: Post) -> str:
        if (named := post.title.as_run_on(post.position, self.lines[0])) != self.lines[0]:
            raise Refusal("Standing orders", f'Say who is to do it, like "auto next {named}".')
        facts = _facts(post)
        for name in self.unless:
            if name not in facts:
                known = listed([name for name in facts if not name[-1].isdigit()][:20], "or")
                raise Refusal("Standing orders", f'I cannot watch "{name}". Name {known}.')
        is_mine = post.title.to_move(post.position) == post.seat
        post.memory.update(
            facts={name: facts[name] for name in self.unless},
            stage=repr(post.title.stage(post.position)),
            not_in=repr(post.title.turn(post.position)) if is_mine else "",
        )
        return "It will be played at your next turn, if it is legal then."

    def review(self, post: Post, moves: Sequence["Move"]) -> None:
        if repr(post.title.stage(post.position)) != post.memory["stage"]:
            raise Stopped("the round ended")
        if post.title.to_move(post.position) != post.seat:
            post.memory["not_in"] = ""

    def orders(self, post: Post) -> Sequence[str]:
        title, position = post.title, post.position
        if repr(title.turn(position)) == post.memory["not_in"] or title.is_interlude(position):
            return ()
        facts = _facts(post)
        changed = [name for name, was in post.memory["facts"].items() if facts.get(name) != was]
        if changed:
            raise Stopped(f"{listed(changed)} changed", is_surprise=True)
        title.check_run_on(position, title.grammar.parse(self.lines[0])[0])
        raise Stopped("it was carried out", self.lines)


@dataclass(frozen=True)
class WithFallback(StandingOrder):
    """An order, and what to play once instead if its orders are illegal when the turn comes."""

    first: StandingOrder
    fallbacks: tuple[tuple[str, ...], ...] = ()

    def __str__(self) -> str:
        return ", else ".join([str(self.first), *map(", then ".join, self.fallbacks)])

    def __post_init__(self) -> None:
        for trait in ("is_for_next_turn", "is_out_of_turn", "is_last_resort"):
            vars(self)[trait] = getattr(self.first, trait)

    @property
    def subject(self) -> str:
        return self.first.subject

    @property
    def kind(self) -> str:
        return self.first.kind

    def begin(self, post: Post) -> str:
        return f'{self.first.begin(post)} If it is not legal, what follows "else" is tried.'

    def review(self, post: Post, moves: Sequence["Move"]) -> None:
        self.first.review(post, moves)

    def orders(self, post: Post) -> Sequence[str]:
        return self.first.orders(post)


def _facts(post: Post) -> dict[str, str]:
    facts = post.title.facts(post.position, post.names)
    by_name = {name.casefold(): repr(fact) for name, fact in facts.items()}
    return {"anything": repr(facts), **by_name}


def written_orders(title: "AnyTitle", text: str) -> tuple[str, ...]:
    """Splits orders at semicolons or "then", and returns each in canonical form."""
    parts = filter(str.strip, text.split(";"))
    lines = tuple(str(order) for part in parts for order in title.grammar.parse(part))
    if not lines:
        raise Refusal("Standing orders", "Write the orders after it, on the same line.")
    return lines


def read(title: "AnyTitle", text: str) -> StandingOrder:
    """Parses the text after "auto". Raises `Refusal`."""
    first, *others = re.split(r"(?i)[,;]? (?:or )?(?:else|otherwise),? ", text)
    if others:
        return WithFallback(read(title, first), tuple(written_orders(title, o) for o in others))
    queued = re.fullmatch(r"next(?: turn)?\b:?(.*?)(?:,? unless (.+?) changes?)?\.?", text, re.I)
    if queued is None:
        return title.read_standing_order(text)
    names = re.split(r", ?| or | and ", (queued[2] or "").casefold())
    watched = tuple(name.removeprefix("the ").strip() for name in names if name.strip())
    return Queue(written_orders(title, queued[1]), watched)
