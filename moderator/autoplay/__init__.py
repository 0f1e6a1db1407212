"""The moves that the referee makes for a seat: orders kept behind an offer, forced moves, bots."""

from collections.abc import Iterator, Sequence

from games.models import Source, Tenure
from games.rules.contract import ACCEPT, Move
from games.rules.match import Match, Submission
from games.rules.refusal import Refusal

# Longer than any whole game, so that only a faulty title can reach it.
MAX_MOVES = 5000


class Autoplay:
    def __init__(self, match: Match, holders: Sequence[Tenure]) -> None:
        self.match = match
        self.holders = holders
        self.remarks: dict[Tenure, list[str]] = {}  # What each holder should be told in private.
        self._last_order = ""

    def take_note(self, seat: int, submission: Submission) -> None:
        """Carry on from orders that a seat has just played."""
        holder = self.holders[seat]
        self._last_order = submission.moves[-1].order
        self._drop_kept(holder)  # They have withdrawn the offer that those waited for.
        self._tell(holder, *submission.remarks)
        if submission.kept:
            self._keep(holder, submission.kept)
            self._tell(holder, f"Kept until they accept: {_quoted(submission.kept)}.")

    def moves(self) -> Iterator[tuple[Move, Source]]:
        """Play on until a person has a choice to make, or the game ends."""
        match, title = self.match, self.match.title
        for _ in range(MAX_MOVES):
            if match.to_move is None:
                return
            holder = self.holders[match.to_move]
            if holder.kept_orders:
                yield from ((move, Source.STANDING_ORDER) for move in self._after_offer(holder))
                continue
            order = title.bot(match.position) if holder.is_bot else title.forced(match.position)
            if order is None:
                return
            move = title.apply(match.position, order)
            self._last_order = move.order
            yield move, Source.BOT if holder.is_bot else Source.FORCED
        raise RuntimeError(f"{title.name} made {MAX_MOVES} moves without needing a person")

    def _after_offer(self, holder: Tenure) -> list[Move]:
        """The turn is back with a seat whose offer has been answered."""
        if self._last_order != ACCEPT:
            self._drop_kept(holder)
            return []
        kept, seat = holder.kept_orders, holder.seat.number
        self._keep(holder, [])
        try:
            submission = self.match.submit(seat, kept)
        except Refusal as refusal:
            self._tell(holder, f"The sale stands, but your later orders were not played. {refusal}")
            return []
        self.take_note(seat, submission)
        return submission.moves

    def _drop_kept(self, holder: Tenure) -> None:
        if kept := holder.kept_orders:
            self._keep(holder, [])
            self._tell(holder, f"Dropped, with no sale: {_quoted(kept)}.")

    def _keep(self, holder: Tenure, orders: list[str]) -> None:
        holder.kept_orders = orders
        holder.save(update_fields=["kept_orders"])

    def _tell(self, holder: Tenure, *remarks: str) -> None:
        if remarks:
            self.remarks.setdefault(holder, []).extend(remarks)


def _quoted(orders: Sequence[str]) -> str:
    return f'"{", then ".join(orders)}"'
