"""A player's turn in a stock round: sell any shares, then buy at most one certificate."""

from games.rules.chesapeake import rounds, shares
from games.rules.chesapeake.components import CERTIFICATE_LIMIT, MARKET
from games.rules.chesapeake.orders import BuyShare, Order, Par, Sell, Word
from games.rules.chesapeake.position import SHARE, Company, Position
from games.rules.refusal import Refusal
from games.rules.wording import who

HOLDING_LIMIT = 60
IPO, POOL = "ipo", "pool"


def legal(position: Position) -> list[Order]:
    orders: list[Order] = [*sales(position)]
    if must_sell(position):
        return orders
    for name, company in position.companies.items():
        if company.par:
            sources = [s for s in (IPO, POOL) if not _obstacle_to_buying(position, company, s)]
            orders += [BuyShare(name, source) for source in sources]
        else:
            for par in MARKET.par_cells:
                if not _obstacle(position, company, par_cost(company, par)):
                    orders.append(Par(name, par))
    return [*orders, Word.DONE if position.has_sold else Word.PASS]


def sales(position: Position) -> list[Sell]:
    return [
        Sell(name, number + 1)
        for name, company in position.companies.items()
        for number in range(_most_for_sale(position, company))
    ]


def cost(company: Company, source: str) -> int:
    return company.par if source == IPO else company.price


def par_cost(company: Company, par: int) -> int:
    return par * company.presidents_share // SHARE


def removes_a_share(position: Position, company: Company, source: str) -> bool:
    """With two players, a share leaves the pool before anyone but the president buys from it."""
    return len(position.players) == 2 and source == POOL and company.president != position.seat


def apply(position: Position, order: Order) -> tuple[Order, list[str]]:
    if isinstance(order, Sell):
        return _sell(position, order)
    if must_sell(position):
        raise Refusal(
            "The certificate limit", f"{_certificates(position)}, so you must sell first."
        )
    match order:
        case Word.PASS | Word.DONE:
            done = position.has_sold
            report = [f"{who(position.seat)} {'bought nothing' if done else 'passed'}."]
            return Word.DONE if done else Word.PASS, report + _end_turn(position, traded=done)
        case Par():
            return order, _par(position, order) + _end_turn(position, traded=True)
        case BuyShare():
            order = BuyShare(order.company, _source_meant(position, order))
            return order, _buy(position, order) + _end_turn(position, traded=True)
    raise Refusal("A stock round", "For now you may only sell shares, buy one, set a par, or pass.")


def _most_for_sale(position: Position, company: Company) -> int:
    if position.stock_rounds == 1 or not company.holdings[position.seat]:
        return 0
    return shares.most_for_sale(position, position.seat, company)


def _room(position: Position) -> int:
    return CERTIFICATE_LIMIT[len(position.players)] - shares.certificates(position, position.seat)


def _certificates(position: Position) -> str:
    limit = CERTIFICATE_LIMIT[len(position.players)]
    return f"You hold {limit - _room(position)} certificates, and the limit is {limit}"


def must_sell(position: Position) -> bool:
    return _room(position) < 0 and bool(sales(position))


def _obstacle(position: Position, company: Company, price: int) -> Refusal | None:
    """What stops the player from buying a certificate of this company at this price."""
    player, name = position.players[position.seat], company.name
    if name in player.sold:
        return Refusal("No buying back", f"You have sold {name} in this round.")
    if company.holdings[position.seat] >= HOLDING_LIMIT:
        return Refusal("At most 60% of a company", f"You hold {HOLDING_LIMIT}% of {name} already.")
    if price > player.cash:
        return Refusal(
            "Shares are paid in cash", f"That costs ${price}, and you have ${player.cash}."
        )
    if company.cell not in MARKET.yellow and _room(position) <= 0:
        return Refusal("The certificate limit", f"{_certificates(position)}.")
    return None


def _obstacle_to_buying(position: Position, company: Company, source: str) -> Refusal | None:
    if not (company.ipo if source == IPO else company.pool):
        where = "IPO" if source == IPO else "pool"
        return Refusal("None for sale", f"The {where} has no share of {company.name}.")
    return _obstacle(position, company, cost(company, source))


def _source_meant(position: Position, order: BuyShare) -> str:
    company = position.companies[order.company]
    if not company.par:
        pars = [str(o) for o in legal(position) if isinstance(o, Par) and o.company == company.name]
        problem = f"{company.name} has no par yet."
        raise Refusal("A company starts with its par", problem, tuple(pars[:1]))
    if not order.source and company.ipo and company.pool:
        raise Refusal(
            "Two places to buy",
            f'That could mean "{BuyShare(company.name, IPO)}" for ${company.par}, '
            f'or "{BuyShare(company.name, POOL)}" for ${company.price}.',
        )
    return order.source or (POOL if company.pool else IPO)


def _buy(position: Position, order: BuyShare) -> list[str]:
    seat, company = position.seat, position.companies[order.company]
    if obstacle := _obstacle_to_buying(position, company, order.source):
        raise obstacle
    report = []
    if removes_a_share(position, company, order.source):
        company.pool -= SHARE
        report = [f"One share of {company.name} left the pool, and the game."]
        if not company.pool:
            asked = f"{who(seat)} asked for the pool's last {company.name} and got nothing."
            return [asked, *report]
    price = cost(company, order.source)
    position.pay_in(position.players[seat], price)
    company.holdings[seat] += SHARE
    if order.source == IPO:
        company.ipo -= SHARE
    else:
        company.pool -= SHARE
    where = "IPO" if order.source == IPO else "pool"
    return [
        f"{who(seat)} bought a share of {company.name} from the {where} for ${price}.",
        *report,
        *shares.change_president(position, company),
        *shares.float_if_due(position, company),
    ]


def _par(position: Position, order: Par) -> list[str]:
    seat, company = position.seat, position.companies[order.company]
    if company.par:
        raise Refusal("A par is set once", f"{company.name} has a par of ${company.par}.")
    shares.check_par(company.name, order.price)
    price = par_cost(company, order.price)
    if obstacle := _obstacle(position, company, price):
        raise obstacle
    position.pay_in(position.players[seat], price)
    shares.start(position, company, seat, order.price)
    return [f"{who(seat)} started {company.name} at ${order.price}, paying ${price}."]


def _sell(position: Position, order: Sell) -> tuple[Order, list[str]]:
    if position.stock_rounds == 1:
        raise Refusal("No selling at first", "Shares cannot be sold in the first stock round.")
    seat, company = position.seat, position.companies[order.company]
    number = shares.shares_meant(position, seat, order, _most_for_sale(position, company))
    position.has_sold = True
    if company.name not in position.players[seat].sold:
        position.players[seat].sold.append(company.name)
    return Sell(company.name, number), shares.sell(position, seat, company, number)


def _end_turn(position: Position, *, traded: bool) -> list[str]:
    position.seat, position.has_sold = position.after(position.seat), False
    position.turns += 1
    if traded:
        position.priority, position.passes = position.seat, 0
        return []
    position.passes += 1
    return rounds.end_stock_round(position) if position.passes == len(position.players) else []
