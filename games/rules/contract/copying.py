"""Copying a position, many times faster than `copy.deepcopy` does."""

from typing import TypeVar

import msgspec

Position = TypeVar("Position")


def copied(position: Position) -> Position:
    return msgspec.json.decode(msgspec.json.encode(position), type=type(position))
