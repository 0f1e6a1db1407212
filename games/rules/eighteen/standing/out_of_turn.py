"""A standing order for a power that needs no turn: an exchange, or a player's tile."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from games.rules.contract import Move
from games.rules.contract.standing import Post, StandingOrder, Stopped
from games.rules.eighteen import moves, trains
from games.rules.eighteen.orders import Order
from games.rules.eighteen.position import Position, Round
from games.rules.refusal import Refusal


@dataclass(frozen=True)
class Moment:
    words: str  # They follow the order.
    has_come: Callable[[Position, Order], bool]


def _floated(position: Position) -> int:
    return sum(company.floated for company in position.companies.values())


def _floats(position: Position, order: Order) -> bool:
    after = position.copy()
    moves.apply(after, order)
    return _floated(after) > _floated(position)


AT_ONCE = Moment("as soon as allowed", lambda position, order: True)
TO_FLOAT = Moment("when that floats the company", _floats)
IN_A_STOCK_ROUND = Moment("in a stock round", lambda position, order: position.round is Round.STOCK)


def before_turn_of(company: str) -> Moment:
    def has_come(position: Position, order: Order) -> bool:
        return position.turn is not None and position.turn.company == company

    return Moment(f"before {company} operates", has_come)


def when_on_sale(kind: str) -> Moment:
    def has_come(position: Position, order: Order) -> bool:
        return kind in trains.in_the_bank(position) or trains.has_begun(position, kind)

    return Moment(f"when a {kind}-train is on sale", has_come)


@dataclass(frozen=True)
class UsePower(StandingOrder):
    private: str
    order: Order
    moment: Moment

    is_out_of_turn = True

    def __str__(self) -> str:
        return f"{self.order} {self.moment.words}"

    @property
    def subject(self) -> str:
        return f"use {self.private}"

    def begin(self, post: Post) -> str:
        if moves.given_by(post.position, self.order) != post.seat:
            raise Refusal(
                "Standing orders", f"That needs {self.private}'s power, which is not yours."
            )
        if refusal := self._lasting_obstacle(post.position):
            raise refusal
        return "It will be played then, whoever's turn it is."

    def review(self, post: Post, moves: Sequence[Move]) -> None:
        if post.position.owner_of(self.private) != post.seat:
            raise Stopped(f"{self.private} is no longer yours")
        if refusal := self._lasting_obstacle(post.position):
            raise Stopped(f"it could not be played. {refusal.problem.removesuffix('.')}")

    def orders(self, post: Post) -> Sequence[str]:
        position: Position = post.position
        if moves.is_legal(position, self.order) and self.moment.has_come(position, self.order):
            raise Stopped("it was carried out", [str(self.order)])
        return ()

    def _lasting_obstacle(self, position: Position) -> Refusal | None:
        """What would stop the order even in a quiet stock round."""
        quiet = position.copy()
        quiet.round, quiet.turn, quiet.offer = Round.STOCK, None, None
        try:
            moves.apply(quiet, self.order)
        except Refusal as refusal:
            return refusal
        return None
