"""The town: crossings, their building sites, and the streets between them."""

from dataclasses import dataclass
from importlib.resources import files

import msgspec

Street = tuple[int, int]  # Its two crossings, the lower first.


@dataclass(frozen=True)
class Crossing:
    at: tuple[int, int]  # On a grid of 100 by 100, with y running down.
    sites: tuple[int, ...]  # Sites are built on in this order, lowest number first.
    neighbours: tuple[int, ...]


@dataclass(frozen=True)
class _Board:
    stations: tuple[int, ...]
    roundabouts: tuple[int, ...]
    crossings: dict[int, Crossing]


def street(one: int, other: int) -> Street:
    return (one, other) if one < other else (other, one)


_BOARD = msgspec.json.decode(files(__package__).joinpath("board.json").read_bytes(), type=_Board)

CROSSINGS = _BOARD.crossings
STATIONS = _BOARD.stations
ROUNDABOUTS = _BOARD.roundabouts
STREETS = sorted({street(a, b) for a, crossing in CROSSINGS.items() for b in crossing.neighbours})
