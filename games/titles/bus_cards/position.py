"""The full state of a game of BUS."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Self

from games.rules.contract.copying import copied

COLOURS = ("red", "orange", "yellow", "green", "blue", "purple")
STOP, WORKS, PLAIN = "stop", "works", "plain"
FACE_UP = 2
DELIVERIES_TO_END = 5


@dataclass(frozen=True)
class Card:
    speed: int
    points: int


def colours(card: str) -> list[str]:
    """A card is named for its two passengers: "red-blue"."""
    return card.split("-")


class Step(StrEnum):
    START = "start"
    FIRST_TAKE = "first take"
    DRIVE = "drive"
    TAKE = "take"
    SWAP = "swap"


@dataclass
class Player:
    at: int | None = None
    left_from: int | None = None  # Where the last drive began, for the picture.
    aboard: dict[str, list[str]] = field(default_factory=dict)  # Who still rides, by card.
    delivered: list[str] = field(default_factory=list)
    swapped: bool = False
    awarded: int = 0  # Points that a moderator gave, or took.


@dataclass
class Position:
    cards: dict[str, Card]
    empty_speed: int
    streets: dict[int, str]
    shown: list[str]
    deck: list[str]  # The top card is first. The order is secret.
    players: list[Player]
    mover: int = 0
    step: Step = Step.START
    turns: int = 0
    turns_left: int | None = None  # This counts down once the last round is triggered.

    def copy(self) -> Self:
        return copied(self)

    @property
    def to_move(self) -> int | None:
        return None if self.turns_left == 0 else self.mover

    @property
    def player(self) -> Player:
        return self.players[self.mover]

    def speed(self, player: Player) -> int:
        return min((self.cards[card].speed for card in player.aboard), default=self.empty_speed)

    def points(self, player: Player) -> int:
        return player.awarded + sum(self.cards[card].points for card in player.delivered)

    def streets_of(self, kind: str) -> list[int]:
        return [number for number, each in self.streets.items() if each == kind]

    def empty_streets(self) -> list[int]:
        return [number for number in self.streets if all(p.at != number for p in self.players)]
