"""Players who know a recorded game's coming moves, and choose standing orders to match them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from games.rules.contract import Move
from games.rules.match import Match, read_setup
from games.rules.playing.order_book import OrderBook
from games.rules.record import Record
from games.rules.refusal import Refusal


@dataclass
class Reply:
    seat: int
    orders: list[str]
    standing_orders: Sequence[str]  # They replace all that the player had.


class Foresight:
    def __init__(self, record: Record) -> None:
        match = Match.begin(*read_setup(record), record.players)
        self.title = match.title
        self.before: list[Match] = [match.copy()]
        self.moves: list[Move] = []
        for move in match.replay(record.orders):
            self.moves.append(move)
            self.before.append(match.copy())
        self._forced = [self.title.forced(m.position) is not None for m in self.before[:-1]]

    def reply_at(self, index: int) -> Reply:
        """All of a player's orders up to the next player's, and the best standing orders then."""
        seat, end, orders = self.moves[index].seat, index, []
        while end < len(self.moves) and self.moves[end].seat == seat:
            position, order = self.before[end].position, self.moves[end].order
            is_for_company = position.turn and not self.title.is_interlude(position)
            orders.append(f"{position.turn.company}: {order}" if is_for_company else order)
            end += 1
        return Reply(seat, orders, self._best(seat, end))

    def _best(self, seat: int, start: int) -> list[str]:
        """Keep adding whatever covers the next move that would need a reply, while that helps."""
        best: list[str] = []
        furthest = self._reach(seat, start, best)
        frontier = [(best, furthest)]
        for chosen, reach in frontier:
            for extra in self._covering(reach) if reach < len(self.moves) else ():
                if (further := self._reach(seat, start, [*chosen, extra])) > reach:
                    frontier.append(([*chosen, extra], further))
                    if further > furthest:
                        best, furthest = frontier[-1]
            if len(frontier) > 200:
                break
        return best

    def _covering(self, index: int) -> Iterator[str]:
        """The standing orders that might give this move."""
        move, position = self.moves[index], self.before[index].position
        verb, *words = move.order.split()
        later = [m.order.split() for m in self.moves[index:] if m.seat == move.seat]
        if verb == "bid" or (verb == "buy" and len(words) == 1):
            bids = [o[2] for o in later if o[:2] == ["bid", words[0]]]
            yield from (f"bid {words[0]} up to {most}" for most in bids or ["999"])
        elif verb == "pass":
            yield from ("pass", "pass regardless")
            if position.auction.unsold:
                yield f"bid {position.auction.unsold[0]} up to 0"
        elif verb == "buy" and words[1] in ("ipo", "pool"):
            held = position.companies[words[0]].holdings[move.seat]
            yield from (f"buy {' '.join(words)} up to {goal}%" for goal in range(held + 10, 70, 10))
        elif verb == "run":
            yield from (f"run {position.turn.company} and {way}" for way in ("pay", "withhold"))

    def _reach(self, seat: int, start: int, texts: Sequence[str]) -> int:
        """The next move for which the seat must reply, or -1 if a wrong one would be played."""
        book = OrderBook(self.before[start])
        try:
            for text in texts:
                book.place(seat, text)
        except Refusal:
            return -1
        index = start
        while index < len(self.moves):
            played = 1
            if self.moves[index].seat == seat and not self._forced[index]:
                book.match = self.before[index].copy()
                submission = book.play()
                if submission is None:
                    return index
                played = len(submission.moves)
                if not self._is_at(book.match, index + played):
                    return -1
            index += played
            book.match = self.before[index]
            book.review(self.moves[index - played : index])
        return index

    def _is_at(self, match: Match, index: int) -> bool:
        """Other routes that earn as much make no difference."""
        if index >= len(self.before):
            return False
        recorded = self.before[index].position
        return bool(replace(match.position, last_run=recorded.last_run) == recorded)
