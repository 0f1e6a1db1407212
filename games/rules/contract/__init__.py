"""Turnpost knows a game only through `Title`: a core, and optional capabilities."""

from typing import Any

from games.rules.contract import capabilities
from games.rules.contract.core import (
    ACCEPT,
    DECLINE,
    DONE,
    WITHDRAW,
    Move,
    Option,
    Order,
    Position,
    Setup,
    Standing,
    standings,
)

__all__ = [
    "ACCEPT", "DECLINE", "DONE", "WITHDRAW", "AnyTitle", "Move", "Option", "Order", "Position",
    "Setup", "Standing", "Title", "standings",
]  # fmt: skip


class Title(
    capabilities.Dealing[Position, Order],
    capabilities.Helping[Position, Order],
    capabilities.OwnWords[Position, Order],
    capabilities.SharedTurns[Position, Order],
    capabilities.PlayingUnattended[Position, Order],
    capabilities.Adjusting[Position, Order],
    capabilities.Interchanging[Position, Order],
):
    """The rules of one game. A title writes all of `core.Core`, and any of the rest."""


AnyTitle = Title[Any, Any]
