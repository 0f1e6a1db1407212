"""A game's standing orders: loading and saving them, and what players write after "auto"."""

import re
from collections.abc import Sequence
from copy import deepcopy

from games import ledger
from games.models import Game, Kind, Tenure
from games.rules import standing
from games.rules.match import Match
from games.rules.order_book import OrderBook, Placed
from games.rules.refusal import Refusal
from games.rules.wording import count
from moderator.models import StandingOrder

_LIST = re.compile(r"(?:list|show)?[.?]?", re.IGNORECASE)
_CANCEL = re.compile(r"(?:cancel|off|stop|clear)(?: all| ([0-9]{1,2}))?\.?", re.IGNORECASE)


class StoredBook(OrderBook):
    def __init__(self, match: Match, holders: Sequence[Tenure]) -> None:
        super().__init__(match)
        self._holders = holders
        self._rows: dict[Placed, StandingOrder] = {}
        seats = {holder.pk: holder.seat.number for holder in holders}
        for row in StandingOrder.objects.filter(holder__in=seats):
            order = standing.read(match.title, row.text)
            self._rows[Placed(seats[row.holder_id], order, deepcopy(row.memory))] = row
        self.placed = list(self._rows)

    def save(self) -> None:
        for placed, row in self._rows.items():
            if placed not in self.placed:
                row.delete()
            elif placed.memory != row.memory:
                row.memory = placed.memory
                row.save(update_fields=["memory"])
        for placed in self.placed:
            if placed not in self._rows:
                holder = self._holders[placed.seat]
                holder.standing_orders.create(text=str(placed.order), memory=placed.memory)

    def instruct(self, seat: int, instructions: Sequence[str]) -> None:
        """Set, list or cancel. Raises `Refusal`."""
        as_listed = self.of(seat)  # So "cancel 1" and then "cancel 2" mean what the mail showed.
        for text in instructions:
            try:
                if cancel := _CANCEL.fullmatch(text):
                    self._cancel(seat, as_listed, cancel[1])
                elif not _LIST.fullmatch(text):
                    self.place(seat, text)
                elif not self.of(seat):
                    self.notices.append((seat, "You have no standing orders."))
            except Refusal as refusal:
                raise Refusal(refusal.rule, refusal.problem, line=f"auto {text}"[:120]) from None

    def instruct_late(self, game: Game, seen: int, seat: int, instructions: Sequence[str]) -> None:
        """They were given in an earlier position, so they must answer for what happened since."""
        entries = list(game.entries.all())
        now, others = self.match, [each for each in self.placed if each.seat != seat]
        mine = self.of(seat)
        self.match = ledger.replay(game, entries[:seen])
        self.instruct(seat, instructions)
        new = [each for each in self.of(seat) if each not in mine]
        kept = [each for each in self.of(seat) if each in mine]
        self.match, self.placed = now, new
        since = entries[seen:]
        if any(entry.kind == Kind.STRIKE for entry in since):
            self.stop_all("orders have been taken back since the mail that you answered")
        self.review([ledger.move_of(entry) for entry in ledger.orders_in_force(since)])
        self.placed = others + kept + self.placed

    def _cancel(self, seat: int, as_listed: Sequence[Placed], number: str | None) -> None:
        if number and not 1 <= int(number) <= len(as_listed):
            have = count(len(as_listed), "standing order")
            raise Refusal("Standing orders", f'You have {have}. Write "auto" to see their numbers.')
        chosen = [as_listed[int(number) - 1]] if number else self.of(seat)
        for placed in chosen:
            if placed in self.placed:
                self.stop(placed, "you cancelled it")
        if not chosen:
            self.notices.append((seat, "You have no standing orders."))
