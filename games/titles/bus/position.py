"""The full state of a game of Bus."""

from dataclasses import dataclass, field
from enum import StrEnum
from itertools import pairwise
from typing import Self

from games.rules.contract.copying import copied
from games.titles.bus.board import CROSSINGS, Street, street

ACTION_MARKERS = 20
LINE_MARKERS = 25
MAX_BUSES = 5
PASSENGERS = 15
SPACE_LETTERS = "ABCDEF"


class Building(StrEnum):
    """The kinds of building, in the order that the clock shows them."""

    HOME = "home"
    OFFICE = "office"
    PUB = "pub"

    @property
    def following(self) -> "Building":
        kinds = list(Building)
        return kinds[(kinds.index(self) + 1) % len(kinds)]

    @property
    def with_article(self) -> str:
        return f"an {self}" if self is Building.OFFICE else f"a {self}"


class Action(StrEnum):
    """The actions, in the order that they are resolved."""

    LINES = "lines"
    BUS = "bus"
    PASSENGERS = "passengers"
    BUILDINGS = "buildings"
    CLOCK = "clock"
    VROOM = "vroom"
    START = "start"

    @property
    def spaces(self) -> int:
        return 1 if self in (Action.BUS, Action.CLOCK, Action.START) else len(SPACE_LETTERS)


@dataclass
class Player:
    markers: int = ACTION_MARKERS
    buses: int = 1
    score: int = 0
    stones: int = 0
    scored_at: int = 0  # The game's count of rides when this score was reached, for ties.
    passed: bool = False
    line: list[int] = field(default_factory=list)  # Its crossings in order, the newest one last.

    @property
    def streets(self) -> list[Street]:
        return [street(a, b) for a, b in pairwise(self.line)]

    @property
    def ends(self) -> list[int]:
        return sorted({self.line[0], self.line[-1]}) if self.line else []


@dataclass
class Duty:
    """A marker, or a step of the set-up, that is still to be resolved."""

    action: Action
    seat: int | None  # None for a clock or start space that nobody took.
    space: int = 0
    left: int | None = None  # Orders owed, counted only at its turn since buses may be gained.


@dataclass
class Position:
    players: list[Player]
    stones: int
    supply: int
    waiting: dict[int, int]  # Passengers in the street, by crossing.
    inside: dict[int, int]  # Passengers in buildings of the clock's kind, by crossing.
    buildings: dict[int, list[Building]]  # By crossing, in the order of its sites.
    spaces: dict[Action, list[int]]  # The seats on each action, from A.
    duties: list[Duty]
    clock: Building = Building.HOME
    round: int = 0  # 0 during the set-up.
    start_player: int = 0
    chooser: int | None = None  # The seat to place a marker, while actions are being chosen.
    over: bool = False

    def copy(self) -> Self:
        return copied(self)

    @property
    def to_move(self) -> int | None:
        if self.over:
            return None
        return self.duties[0].seat if self.duties else self.chooser

    @property
    def mover(self) -> int:
        seat = self.to_move
        assert seat is not None
        return seat

    @property
    def most_buses(self) -> int:
        return max(player.buses for player in self.players)

    @property
    def last_scored_at(self) -> int:
        return max(player.scored_at for player in self.players)

    def power(self, action: Action, seat: int, space: int) -> int:
        """How much a marker on this space may do, as things stand."""
        if action is Action.VROOM:
            return self.players[seat].buses
        if action.spaces == 1:
            return 1
        bonus = action is Action.LINES and len(self.players) == 5
        return max(self.most_buses - space + bonus, 0)

    def placed(self, seat: int) -> int:
        """How many markers a seat has placed this round."""
        return sum(seats.count(seat) for seats in self.spaces.values())

    def may_follow(self, end: int, to: int) -> bool:
        """Whether a line may join others on this street, even though an empty one is free."""
        along = [player for player in self.players if street(end, to) in player.streets]
        return all(end in player.ends for player in along) and any(
            [end, to] in (player.line[:2], player.line[:-3:-1]) for player in along
        )

    def free_site(self, crossing: int) -> int | None:
        """The number of the next site to be built on at a crossing."""
        free = CROSSINGS[crossing].sites[len(self.buildings[crossing]) :]
        return free[0] if free else None

    def open_sites(self) -> list[int]:
        """The crossings that have a free site of the lowest number left."""
        free = {crossing: site for crossing in CROSSINGS if (site := self.free_site(crossing))}
        lowest = min(free.values(), default=0)
        return [crossing for crossing, site in free.items() if site == lowest]

    def vacancies(self, crossing: int) -> int:
        """Counts the free buildings of the clock's kind at a crossing."""
        return self.buildings[crossing].count(self.clock) - self.inside[crossing]

    def passengers(self, crossing: int) -> int:
        return self.waiting[crossing] + self.inside[crossing]
