"""What the engine asks of a step."""

from collections.abc import Iterable
from typing import ClassVar

from games.rules.eighteen.orders import Order, Word
from games.rules.eighteen.position import Position
from games.rules.refusal import Refusal
from games.rules.view import Choice

Played = tuple[Order, list[str]]  # The order in canonical form, and its report.


class Step:
    """One thing that is done in a round. An order for a later step passes over those before it."""

    kinds: ClassVar[tuple[type | Word, ...]] = ()  # The orders that are for it.

    def legal(self, position: Position) -> Iterable[Order]:
        return ()

    def takes_an_amount(self, position: Position) -> bool:
        """Whether it has an order with a free amount, which `legal` cannot list."""
        return False

    def play(self, position: Position, order: Order) -> Played:
        """Makes every check before its first change. Raises `Refusal`."""
        raise NotImplementedError

    def is_owed(self, position: Position) -> bool:
        """Whether it may not be passed over."""
        return False

    def reminder(self, position: Position, order: Order) -> Refusal:
        """Refuses an order that would pass over it while it is owed."""
        raise NotImplementedError

    def notes(self, position: Position) -> Iterable[str]:
        """What the player to move should know of it."""
        return ()

    # An operating round tells its steps of these moments. Each returns a report.

    def at_round_start(self, position: Position) -> list[str]:
        return []

    def at_turn_start(self, position: Position) -> list[str]:
        return []

    def at_set_end(self, position: Position) -> list[str]:
        return []


class Interlude(Step):
    """A decision for which play waits. While it is owed, every order in turn comes to it."""

    def task(self, position: Position) -> str:
        raise NotImplementedError

    def choices(self, position: Position) -> list[Choice]:
        return [Choice(str(order)) for order in self.legal(position)]
