"""What a title must provide. The rest of Turnpost knows a game only through `Title`."""

import sys
import tomllib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from importlib.resources.abc import Traversable
from random import Random
from typing import Any, Generic, TypeVar

import msgspec

from games.rules.adjusting import Adjustment
from games.rules.grammar import Grammar
from games.rules.guide import Guide
from games.rules.menu import Click, Menu
from games.rules.phrasing.gloss import Gloss
from games.rules.phrasing.lexicon import Lexicon
from games.rules.record import Record, Settings
from games.rules.refusal import Refusal
from games.rules.standing import StandingOrder
from games.rules.view import Choice, Prompt, View
from games.rules.wording import without_markdown

Position = TypeVar("Position")
Order = TypeVar("Order")

# Orders that mean the same in every title that has them.
DONE, ACCEPT, WITHDRAW = "done", "accept", "withdraw"


@dataclass(frozen=True)
class Setup:
    """Everything that decides a game's first position. Rules know only seats, counted from 0."""

    seats: int
    settings: Settings  # The chosen options, and the results of any random draws.
    rules_version: int


@dataclass(frozen=True)
class Move:
    """An order as it was played."""

    seat: int
    order: str  # The order is in canonical form.
    report: tuple[str, ...]  # What happened, in sentences that name seats with `who`.
    revealed: bool = False  # Whether it showed something that was secret.


@dataclass(frozen=True)
class Standing:
    score: int
    place: int


@dataclass(frozen=True)
class Option:
    """A variant that a host can tick. It stands for one line of a record's header."""

    setting: str
    value: str
    label: str


def standings(scores: Sequence[int], merits: Sequence[tuple[int, ...]]) -> list[Standing]:
    """Place seats by score and then by merit, highest first. Equals share a place: 1, 2, 2, 4."""
    ranks = list(zip(scores, merits, strict=True))
    return [Standing(rank[0], 1 + sum(other > rank for other in ranks)) for rank in ranks]


class Title(ABC, Generic[Position, Order]):
    """The rules of one game.

    A position is a dataclass of plain values, which only `apply` and adjustments change. An order
    is a value whose `str` is what a player would type. Methods without `chance` are deterministic.
    """

    slug: str
    name: str
    pitch: str  # A sentence or two for someone who has never played.
    credit: str  # Designers, publisher, and anything else that every mail and page must say.
    seat_counts: range
    rules_version: int  # This class also plays earlier versions that have no class in the registry.
    difference: str = ""  # Tells an earlier version's players how it differs from the next.
    setting_names: tuple[str, ...] = ()
    options: tuple[Option, ...] = ()
    score_name: str = "Points"
    secret_settings: tuple[str, ...] = ()  # These stay out of the ledger, sealed until the end.
    standing_order_examples: tuple[str, ...] = ()
    never_suggested: tuple[str, ...] = ()  # A refusal never suggests these drastic orders.
    adjustments: Sequence[Adjustment] = ()  # What a moderator may change in a position.
    guide: Guide = Guide()
    position_type: type[Position]
    grammar: Grammar[Order]

    def deal(self, settings: Settings, chance: Random | None) -> Settings:
        """Complete the settings, so that `set_up` gives the same position for ever.

        `chance` is None once orders have been played, and then nothing may be left to draw.
        """
        return settings

    def drawn(self, position: Position) -> int:
        """Counts how much of the secret deal has been shown. Play never changes its order."""
        return 0

    def reshuffle(self, settings: Settings, position: Position, chance: Random) -> Settings:
        """Returns the secret settings with everything that is not yet drawn shuffled again."""
        return {}

    @abstractmethod
    def set_up(self, setup: Setup) -> Position:
        """The first position. Raises `BadSetting`."""

    @abstractmethod
    def to_move(self, position: Position) -> int | None:
        """The seat that must give the next order, or None when the game is over."""

    @abstractmethod
    def turn(self, position: Position) -> object:
        """Returns a value that changes with every turn, even if one seat has two in a row."""

    @abstractmethod
    def legal(self, position: Position) -> Sequence[Order]:
        """Orders that `apply` accepts, in canonical form. Those with a free amount are left out."""

    @abstractmethod
    def apply(self, position: Position, order: Order) -> Move:
        """Play an order for the seat to move, or raise `Refusal` and leave the position alone."""

    @abstractmethod
    def forced(self, position: Position) -> Order | None:
        """Returns the only possible order, or None if the player has a choice."""

    @abstractmethod
    def bot(self, position: Position) -> Order:
        """A sensible order for the seat to move, chosen from what that seat can see."""

    @abstractmethod
    def result(self, position: Position) -> list[Standing]:
        """Returns each seat's score and place as if the game ended now."""

    @abstractmethod
    def view(self, position: Position, names: Sequence[str], latest: Sequence[Move]) -> View:
        """What everyone may see, with the `latest` moves highlighted."""

    @abstractmethod
    def prompt(self, position: Position) -> Prompt:
        """Returns what only the seat to move is shown: its task, and the words to type."""

    @abstractmethod
    def state(self, position: Position, names: Sequence[str]) -> dict[str, Any]:
        """The public facts for programs, as `replay --trace` prints them."""

    # The remaining methods have defaults that suit a simple title.

    def clicks(self, position: Position, latest: Sequence[Move]) -> Menu:
        """How the seat to move gives its next order on the web."""
        return Menu("", [Click(str(order), str(order)) for order in self.legal(position)])

    def glosses(self, position: Position, said: Set[str]) -> Iterable[Gloss]:
        """Describes the legal orders, so that they can be found in a player's own words.

        `said` has every sense in the reply, which gives the amounts for bids and the like.
        """
        for order in self.legal(position):
            words = self.lexicon.words(str(order))
            yield Gloss(order, " ".join("|".join(word.senses) for word in words))

    def standing_glosses(self, position: Position, seat: int, said: Set[str]) -> Iterable[Gloss]:
        """Describes the standing orders that this seat could set, whoever is to move."""
        return ()

    def names(self) -> dict[str, str]:
        """Adds to the lexicon's things the names that the title's components already have."""
        return {}

    def check_run_on(self, position: Position, order: Order) -> None:
        """Raise `Refusal` if a submission may not carry on into this new turn with this order."""

    def as_run_on(self, position: Position, order: str) -> str:
        """Rewrites an order so that `check_run_on` accepts it."""
        return order

    def offered_by(self, position: Position) -> int | None:
        """The seat whose offer waits for `accept` or `decline`. It may `withdraw` out of turn."""
        return None

    def advice(self, position: Position, order: Order) -> str | None:
        """Returns a private warning about a legal but poor order. Replays never call this."""
        return None

    def stage(self, position: Position) -> object:
        """Returns a value that changes whenever queued orders should lapse."""
        return None

    def is_interlude(self, position: Position) -> bool:
        """Whether the seat to move is only making a side decision within another turn."""
        return False

    def facts(self, position: Position, names: Sequence[str]) -> dict[str, object]:
        """Returns the named public facts that a player can watch with "unless ... changes"."""
        state = self.state(position, names)
        groups = [group for group in state.values() if isinstance(group, dict)]
        return state | {name: [g.get(name) for g in groups] for group in groups for name in group}

    def read_standing_order(self, text: str) -> StandingOrder:
        """Parses the text after "auto" as a standing order of this title. Raises `Refusal`."""
        raise Refusal("Standing orders", 'Write "auto next", and then your orders.')

    def suggest_standing_order(self, position: Position) -> Choice | None:
        """Returns a standing order that suits the seat to move, as a player would write it."""
        return Choice("auto next", "and then the orders for your next turn, on the same line")

    def safe_move(self, position: Position) -> Order | None:
        """A harmless order for a player whose time has run out, if there is one."""
        return self.bot(position)

    def hints(self, position: Position) -> dict[str, Any]:
        """Returns what the rules can work out for the seat to move, as extra keys for a trace."""
        return {}

    def read_export(self, export: dict[str, Any]) -> Record | None:
        """Converts another site's JSON export to a record. Returns None for another title's."""
        return None

    @property
    def _folder(self) -> Traversable:
        return files(sys.modules[self.__module__].__package__ or self.__module__)

    @cached_property
    def lexicon(self) -> Lexicon:
        """The `lexicon.toml` of the title's folder. Without one, only the verbs of its grammar."""
        if (file := self._folder / "lexicon.toml").is_file():
            return Lexicon(tomllib.loads(file.read_text("utf-8")), {"things": self.names()})
        return Lexicon(
            {"verbs": {form.verbs[0]: ", ".join(form.verbs) for form in self.grammar.forms}}
        )

    @property
    def rules_page(self) -> str:
        """The `rules.md` of the title's folder."""
        return (self._folder / "rules.md").read_text("utf-8")

    @property
    def rules_text(self) -> str:
        return without_markdown(self.rules_page)

    def dump(self, position: Position) -> str:
        """The whole position as JSON, secrets included."""
        return msgspec.json.encode(position).decode()

    def load(self, dumped: str) -> Position:
        return msgspec.json.decode(dumped, type=self.position_type)


AnyTitle = Title[Any, Any]
