"""A company that must buy a train and cannot pay: the president's money, and bankruptcy."""

from games.rules.chesapeake import rounds, shares, trains
from games.rules.chesapeake.orders import Order, Sell, Word
from games.rules.chesapeake.position import SHARE, Company, Position
from games.rules.refusal import Refusal
from games.rules.wording import who


def must_buy(position: Position) -> bool:
    company = position.operating[1]
    return not company.trains and position.surveyor(company).has_route()


def is_short(position: Position) -> bool:
    return position.operating[1].cash < trains.cheapest(position) and must_buy(position)


def shortfall(position: Position) -> int:
    """What company and president together lack for the train that must be bought."""
    if not is_short(position):
        return 0
    company = position.operating[1]
    together = company.cash + position.players[company.president].cash
    return max(trains.cheapest(position) - together, 0)


def options(position: Position) -> list[Order]:
    lacking = shortfall(position)
    if not lacking:
        return []
    sales: list[Order] = [
        Sell(name, number + 1)
        for name, company in position.companies.items()
        for number in range(_most_needed(position, company, lacking))
    ]
    return [*sales, Word.BANKRUPT] if _raisable(position) < lacking else sales


def sell(position: Position, order: Sell) -> tuple[Sell, list[str]]:
    turn, operating = position.operating
    seat, company = operating.president, position.companies[order.company]
    lacking = shortfall(position)
    if not lacking:
        raise Refusal(
            "Shares are sold in stock rounds",
            "In a company's turn you sell only to raise money for a train that it must buy.",
        )
    most = _most_needed(position, company, lacking)
    number = shares.shares_meant(position, seat, order, most)
    instead = (str(Sell(company.name, most)),) if most else ()
    if number > _most_allowed(position, company):
        raise Refusal("Keeping the company", f"That would cost you {company.name}.", instead)
    if number > most:
        problem = f"You lack ${lacking}, and {company.name} fetches ${company.price} a share."
        raise Refusal("No share more than needed", problem, instead)
    turn.last_share_sold = company.price
    report = shares.sell(position, seat, company, number)
    waiting = position.still_to_operate
    waiting[:] = [each.name for each in position.on_the_market() if each.name in waiting]
    return Sell(company.name, number), report


def go_bankrupt(position: Position) -> list[str]:
    lacking, seat = shortfall(position), position.operating[1].president
    if _raisable(position) >= lacking:
        problem = f"You lack ${lacking}, and your shares can raise ${_raisable(position)}."
        raise Refusal(
            "Bankruptcy", problem if lacking else "No train that must be bought is beyond you."
        )
    report = []
    for company in position.companies.values():
        if number := _most_allowed(position, company):
            report += shares.sell(position, seat, company, number)
    position.pay_in(position.players[seat], position.players[seat].cash)
    return report + rounds.end(position, f"{who(seat)} went bankrupt")


def _most_allowed(position: Position, company: Company) -> int:
    operating = position.operating[1]
    seat = operating.president
    most = shares.most_for_sale(position, seat, company)
    if company is operating:
        lead = company.holdings[seat] - shares.rival_holding(company, seat)
        return min(most, lead // SHARE)
    return most


def _most_needed(position: Position, company: Company, lacking: int) -> int:
    return min(_most_allowed(position, company), -(-lacking // company.price))


def _raisable(position: Position) -> int:
    return sum(_most_allowed(position, c) * c.price for c in position.companies.values())
