"""What becomes of a run's revenue, and of the price of a company that had no run."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy

from games.rules.eighteen.orders import Order, Word
from games.rules.eighteen.position import SHARE, Company, Position, Stage
from games.rules.eighteen.steps.step import Played, Step
from games.rules.eighteen.steps.track import past
from games.rules.refusal import Refusal
from games.rules.wording import listed, who

RULE = "Dividends follow a run"


def shared_out(company: Company, earned: int) -> tuple[list[int], int]:
    """What paying out would give each seat, and the company for its shares in the pool."""
    each = earned // 10
    return [held // SHARE * each for held in company.holdings], company.pool // SHARE * each


class PayingOut(Step):
    kinds = (Word.PAY, Word.WITHHOLD)

    def legal(self, position: Position) -> list[Word]:
        return [Word.PAY, Word.WITHHOLD] if self.is_owed(position) else []

    def is_owed(self, position: Position) -> bool:
        return position.operating[0].stage is Stage.DIVIDEND

    def reminder(self, position: Position, order: Order) -> Refusal:
        company = position.operating[1]
        earned = position.money(company.revenue or 0)
        return Refusal(RULE, f"{company.name} must first pay out or withhold its {earned}.")

    def play(self, position: Position, order: Order) -> Played:
        company, money = position.operating[1], position.money
        if not self.is_owed(position):
            raise past(position, Stage.DIVIDEND) or Refusal(RULE, f"{company.name} has not run.")
        earned = company.revenue or 0
        if order is Word.WITHHOLD:
            position.pay_out(company, earned)
            return order, [_end_step(position, f"withheld {money(earned)}", paid=False)]
        to_seats, to_company = shared_out(company, earned)
        for player, amount in zip(position.players, to_seats, strict=True):
            position.pay_out(player, amount)
        position.pay_out(company, to_company)
        paid = [f"{money(amount)} to {who(seat)}" for seat, amount in enumerate(to_seats) if amount]
        if to_company:
            paid.append(f"{money(to_company)} to itself")
        return order, [_end_step(position, f"paid {listed(paid)}", paid=True)]


def at_train_step(position: Position) -> Position:
    """Previews the position at the train step of a company with no run. Do not modify it."""
    turn, company = position.operating
    if turn.stage is Stage.TRAINS:
        return position
    ahead = copy(position)
    ahead.turn, ahead.companies = copy(turn), position.companies | {company.name: copy(company)}
    _earn_nothing(ahead)
    return ahead


@contextmanager
def passing_to_trains(position: Position) -> Iterator[list[str]]:
    """Drops the price of a company with no run before it trades. A refusal undoes the drop."""
    turn, company = position.operating
    if turn.stage is Stage.TRAINS:
        yield []
        return
    before = copy(turn), copy(company), position.marker_moves
    try:
        yield _earn_nothing(position)
    except Refusal:
        position.turn, position.companies[company.name], position.marker_moves = before
        raise


def _earn_nothing(position: Position) -> list[str]:
    position.operating[1].revenue = 0
    return [_end_step(position, "had no run", paid=False)]


def _end_step(position: Position, action: str, *, paid: bool) -> str:
    (turn, company), market = position.operating, position.design.market
    position.move_marker(company, (market.right if paid else market.left)(company.cell))
    turn.stage, turn.power, company.operated = Stage.TRAINS, "", True
    return f"{company.name} {action}. Its price is {position.money(company.price)}."
