"""The course of the game: one round after another, and the end."""

from games.rules.contract import Standing, standings
from games.rules.eighteen import privates, shares
from games.rules.eighteen.position import CompanyTurn, Position, Round
from games.rules.wording import who


def begin_stock_round(position: Position) -> list[str]:
    position.round, position.turn = Round.STOCK, None
    position.stock_rounds += 1
    position.begin_turn()
    position.seat, position.passes = position.priority, 0
    return [f"Stock round {position.stock_rounds} began, with {who(position.seat)} first."]


def end_stock_round(position: Position) -> list[str]:
    report = []
    for company in position.on_the_market():
        if company.floated and not company.pool and not company.ipo:
            position.move_marker(company, position.design.market.up(company.cell))
            price = position.money(company.price)
            report.append(f"{company.name} is sold out, and now stands at {price}.")
    for player in position.players:
        player.sold.clear()
    position.round = Round.OPERATING
    position.operating_rounds, position.rounds_in_set = 0, position.phase_rules.rounds
    return report + next_company(position)


def next_company(position: Position) -> list[str]:
    """Begin the next company's turn, going on to the next round if none is left in this one."""
    report: list[str] = []
    steps = position.design.operating_round
    while not position.still_to_operate:
        if reason := _reason_to_end(position):
            return report + end(position, reason)
        if position.operating_rounds == position.rounds_in_set:
            return report + end_set(position) + begin_stock_round(position)
        position.operating_rounds += 1
        report.append(f"Operating round {position.stock_rounds}.{position.operating_rounds} began.")
        report += privates.pay_income(position)
        position.still_to_operate = [c.name for c in position.on_the_market() if c.floated]
        report += [line for step in steps for line in step.at_round_start(position)]
    position.turn = CompanyTurn(position.still_to_operate.pop(0))
    position.begin_turn()
    return report + [line for step in steps for line in step.at_turn_start(position)]


def end_set(position: Position) -> list[str]:
    return [line for step in position.design.operating_round for line in step.at_set_end(position)]


def _reason_to_end(position: Position) -> str | None:
    if position.bank_is_broken and position.operating_rounds == position.rounds_in_set:
        return "The bank is broken"
    return next(filter(None, (ending(position) for ending in position.design.endings)), None)


def end(position: Position, reason: str) -> list[str]:
    position.round, position.turn = Round.OVER, None
    return [f"{reason}, so the game is over."]


def result(position: Position) -> list[Standing]:
    seats = range(len(position.players))
    return standings([shares.worth(position, seat) for seat in seats], [() for _ in seats])
