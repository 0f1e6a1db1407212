"""A title's frozen description: what is in the box, and the steps by which it is played."""

import json
import tomllib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib.resources import files
from typing import TYPE_CHECKING, Any, Self, TypeVar

import msgspec

from games.rules.eighteen.rails.atlas import Atlas
from games.rules.eighteen.rails.market import Market

if TYPE_CHECKING:
    from games.rules.eighteen.position import Position
    from games.rules.eighteen.powers import Power
    from games.rules.eighteen.shares import SaleLimit
    from games.rules.eighteen.steps.step import Step

Kind = TypeVar("Kind")


@dataclass(frozen=True)
class Charter:
    name: str
    home: str
    station_costs: tuple[int, ...]
    colour: str
    home_side: str = ""  # This picks the city, where the hex has two.
    presidents_share: int = 20
    aliases: tuple[str, ...] = ()


@dataclass(frozen=True)
class Private:
    name: str
    short_name: str
    price: int
    income: int
    blocks: tuple[str, ...] = ()  # These hexes are closed while a player owns the private.
    aliases: tuple[str, ...] = ()
    namesake: str = ""  # A company by whose name players also call it.


@dataclass(frozen=True)
class Train:
    price: int
    stops: int = 99
    count: int | None = None  # None for a supply that never runs out.
    on_sale_from: str = ""  # The phase in which it goes on sale, if it has no count.
    trade_ins: Mapping[str, int] = field(default_factory=dict)  # What each takes off its price.
    rate: str = ""  # What red areas pay it by, if not by the phase's colour.


@dataclass(frozen=True)
class Phase:
    """It has the name of the train that starts it."""

    limit: int
    colour: str
    rounds: int  # Operating rounds in a set.
    rusts: str = ""


@dataclass(frozen=True)
class Examples:
    """Pieces of orders that make sense in this title, for help and refusals."""

    bid: str
    company: str
    par: str
    hex: str
    lay: str
    token: str
    run: str


@dataclass(frozen=True, eq=False)
class Components:
    """The contents of a title's `components.toml`."""

    currency: str
    bank: int
    starting_cash: Mapping[int, int]  # This and the next are by the number of players.
    certificate_limit: Mapping[int, int]
    float_percent: int
    privates_sell_in: tuple[str, ...]  # Phases.
    privates_close_in: str
    charters: Mapping[str, Charter]
    privates: Mapping[str, Private]
    trains: Mapping[str, Train]
    phases: Mapping[str, Phase]
    market: Market
    examples: Examples
    places: Mapping[str, str]  # Other names for hexes.
    compass_at: tuple[int, int]  # This and the next are blank places in the map's picture.
    key_at: tuple[int, int]


@dataclass(frozen=True, eq=False)
class Design(Components):
    atlas: Atlas
    auction: Sequence["Step"]
    stock_round: Sequence["Step"]
    operating_round: Sequence["Step"]
    powers: Sequence["Power"] = ()
    sale_limits: Sequence["SaleLimit"] = ()  # Besides those of every title.
    # Each is asked as a round ends, and gives a reason if the game ends there.
    endings: Sequence[Callable[["Position"], str | None]] = ()

    def money(self, amount: int) -> str:
        return f"{self.currency}{amount}"

    @cached_property
    def power_of(self) -> Mapping[str, "Power"]:
        return {power.private: power for power in self.powers}

    @cached_property
    def blockers(self) -> Mapping[str, str]:
        return {name: code for code, each in self.privates.items() for name in each.blocks}

    @cached_property
    def steps(self) -> Sequence["Step"]:
        return (*self.auction, *self.stock_round, *self.operating_round)

    def step(self, kind: type[Kind]) -> Kind:
        """This title's form of a step that every title has."""
        if kind not in self._found:
            self._found[kind] = next(step for step in self.steps if isinstance(step, kind))
        return self._found[kind]  # type: ignore[no-any-return]

    @cached_property
    def _found(self) -> dict[type, Any]:
        return {}

    def with_step(self, old: "type[Step]", *new: "Step") -> Self:
        """Puts other steps, or none, in the place of one."""

        def changed(steps: Sequence["Step"]) -> list["Step"]:
            return [each for step in steps for each in (new if isinstance(step, old) else [step])]

        return replace(
            self,
            auction=changed(self.auction),
            stock_round=changed(self.stock_round),
            operating_round=changed(self.operating_round),
        )

    def __deepcopy__(self, _: object) -> Self:
        return self


def components(*packages: str) -> dict[str, Any]:
    """Reads `components.toml` in these folders. A later one's keys replace an earlier's."""
    facts: dict[str, Any] = {}
    for package in packages:
        facts |= tomllib.loads(files(package).joinpath("components.toml").read_text("utf-8"))
    return vars(msgspec.convert(facts, Components, str_keys=True))


def map_facts(package: str) -> Any:
    return json.loads(files(package).joinpath("map.json").read_bytes())
