"""A company buys trains: from the bank, from the pool, or from another company."""

from games.rules.chesapeake import emergency, privates, trains
from games.rules.chesapeake.components import DIESEL, TRADE_IN_VALUE, TRADED_IN, TRAINS
from games.rules.chesapeake.orders import BuyTrain, BuyTrainFrom
from games.rules.chesapeake.position import Company, Offer, Position
from games.rules.refusal import Refusal
from games.rules.wording import listed, who


def price(order: BuyTrain) -> int:
    return TRAINS[order.train].price - (TRADE_IN_VALUE if order.trade_in else 0)


def options(position: Position) -> list[BuyTrain]:
    company = position.operating[1]
    orders = [BuyTrain(kind) for kind in trains.in_the_bank(position)]
    orders += [BuyTrain(kind, from_pool=True) for kind in sorted(set(position.pool_trains))]
    orders += [BuyTrain(DIESEL, trade_in=kind) for kind in sorted(set(company.trains))]
    return [order for order in orders if not _obstacle(position, order)]


def price_range(position: Position, kind: str) -> range:
    """What the company could pay for another company's train of this kind."""
    turn, company = position.operating
    if not emergency.is_short(position):
        return range(1, company.cash + 1)
    together = company.cash + position.players[company.president].cash
    least = together - turn.last_share_sold + 1 if turn.last_share_sold else 1
    return range(least, max(company.cash, min(together, TRAINS[kind].price)) + 1)


def from_others(position: Position) -> list[tuple[Company, str]]:
    """Other companies' trains that this one could make an offer for."""
    if _no_room(position):
        return []
    others = [c for c in position.companies.values() if c is not position.operating[1]]
    owned = [(other, kind) for other in others for kind in sorted(set(other.trains))]
    return [(other, kind) for other, kind in owned if price_range(position, kind)]


def buy(position: Position, order: BuyTrain) -> tuple[BuyTrain, list[str]]:
    company, order = position.operating[1], _meant(position, order)
    if obstacle := _obstacle(position, order):
        raise obstacle
    kind, cost = order.train, price(order)
    source = " from the pool" if order.from_pool else ""
    trade = f", trading in a {order.trade_in}" if order.trade_in else ""
    report = [f"{company.name} bought a {kind}-train for ${cost}{source}{trade}."]
    report += _take_delivery(position, kind, cost)
    position.pay_in(company, cost)
    if order.trade_in:
        company.trains.remove(order.trade_in)
        position.pool_trains.append(order.trade_in)
    if order.from_pool:
        position.pool_trains.remove(kind)
        return order, report
    return order, report + trains.take_from_bank(position, kind)


def checked_offer(position: Position, order: BuyTrainFrom) -> Offer:
    company, seller = position.operating[1], position.companies[order.seller]
    if seller is company or order.train not in seller.trains:
        problem = f"{seller.name} has no {order.train}-train to sell to {company.name}."
        raise Refusal("Buying from another company", problem)
    if obstacle := _no_room(position):
        raise obstacle
    prices = price_range(position, order.train)
    if order.price not in prices:
        rule = "Trains are paid for"
        if emergency.is_short(position):
            rule = "A president's help goes up to face value, and sells no share needlessly"
        if not prices:
            raise Refusal(rule, f"{company.name} has ${company.cash}, and cannot buy that train.")
        nearest = min(max(order.price, prices[0]), prices[-1])
        raise Refusal(
            rule,
            f"{company.name} can pay from ${prices[0]} to ${prices[-1]} for that train.",
            (str(BuyTrainFrom(order.train, order.seller, nearest)),),
        )
    return Offer(seller.president, order.train, order.price, seller.name)


def sell(position: Position, offer: Offer) -> list[str]:
    company, seller = position.operating[1], position.companies[offer.owner]
    report = [f"{company.name} bought a {offer.goods}-train from {seller.name} for ${offer.price}."]
    report += _take_delivery(position, offer.goods, offer.price)
    seller.trains.remove(offer.goods)
    company.cash -= offer.price
    seller.cash += offer.price
    return report


def _take_delivery(position: Position, kind: str, cost: int) -> list[str]:
    """Gives the company the train. Its president puts in whatever cash the company lacks."""
    company, report = position.operating[1], []
    if (lacking := cost - company.cash) > 0:
        position.players[company.president].cash -= lacking
        company.cash += lacking
        report.append(f"{who(company.president)} put in ${lacking}.")
    company.trains[:] = sorted([*company.trains, kind])
    if company.name == position.vanderbilt:
        report += privates.close_vanderbilt(position)
    return report


def _meant(position: Position, order: BuyTrain) -> BuyTrain:
    bank, pool = trains.in_the_bank(position), position.pool_trains
    if not order.train:
        if len({*bank, *pool}) > 1:
            kinds = listed((f'"{BuyTrain(kind)}"' for kind in sorted({*bank, *pool})), "or")
            raise Refusal("Which train", f"That could mean {kinds}.")
        return BuyTrain(bank[0])
    only_in_pool = order.train in pool and order.train not in bank and not order.trade_in
    return BuyTrain(order.train, from_pool=True) if only_in_pool else order


def _no_room(position: Position) -> Refusal | None:
    company, limit = position.operating[1], position.phase_rules.limit
    if len(company.trains) < limit:
        return None
    return Refusal("The train limit", f"{company.name} has {limit}, the most in this phase.")


def _obstacle(position: Position, order: BuyTrain) -> Refusal | None:
    company, kind = position.operating[1], order.train
    if order.from_pool and kind not in position.pool_trains:
        return Refusal("Trains on sale", f"The pool has no {kind}-train.")
    if not order.from_pool and kind not in (bank := trains.in_the_bank(position)):
        return Refusal("Trains are sold in order", f"The bank is selling the {listed(bank)}.")
    if order.trade_in:
        if order.from_pool or kind != DIESEL or order.trade_in not in TRADED_IN:
            return Refusal("Trading in", f"Only a {listed(TRADED_IN, 'or')} goes towards a new D.")
        if order.trade_in not in company.trains:
            return Refusal("Trading in", f"{company.name} has no {order.trade_in}-train.")
    elif obstacle := _no_room(position):
        return obstacle
    cost = price(order)
    if cost <= company.cash:
        return None
    facts = f"That costs ${cost}, and {company.name} has ${company.cash}."
    if not emergency.is_short(position):
        return Refusal("Trains are paid for", facts)
    if cost > trains.cheapest(position):
        return Refusal("A president helps only with the cheapest train", facts)
    if (shortfall := emergency.shortfall(position)) > 0:
        return Refusal("Raising money", f"{facts} You must first raise ${shortfall} from shares.")
    return None
