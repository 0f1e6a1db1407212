"""The private auction."""

from games.rules.chesapeake import privates, rounds, shares, trains
from games.rules.chesapeake.components import MARKET, PRIVATES, SHARE_PRIVATE, VANDERBILT
from games.rules.chesapeake.orders import Bid, BuyPrivate, Order, Par, Word
from games.rules.chesapeake.position import SHARE, Position
from games.rules.refusal import Refusal
from games.rules.wording import who

BID_STEP = 5
FIRST = next(iter(PRIVATES))


def price(position: Position, private: str) -> int:
    return PRIVATES[private].price - (position.auction.discount if private == FIRST else 0)


def lowest_bid(position: Position, private: str) -> int:
    return max([price(position, private), *position.auction.bids[private].values()]) + BID_STEP


def free_cash(position: Position, seat: int, apart_from: str = "") -> int:
    """Returns a seat's cash, less its leading bids. Other bids tie up no cash."""
    leading = [
        bids[seat]
        for private, bids in position.auction.bids.items()
        if private != apart_from and bids.get(seat) == max(bids.values(), default=0)
    ]
    return position.players[seat].cash - sum(leading)


def contested(position: Position) -> str | None:
    """Returns the cheapest private if it has bids, which its bidders must then settle."""
    cheapest = position.auction.unsold[0]
    return cheapest if position.auction.bids[cheapest] else None


def biddable(position: Position) -> list[str]:
    """The privates on which the player to move could bid."""
    if position.owes_par:
        return []
    lot = contested(position)
    return [
        private
        for private in ([lot] if lot else position.auction.unsold[1:])
        if lowest_bid(position, private) <= free_cash(position, position.seat, private)
    ]


def legal(position: Position) -> list[Order]:
    if position.owes_par:
        return [Par(position.vanderbilt, par) for par in MARKET.par_cells]
    cheapest = position.auction.unsold[0]
    if contested(position) or price(position, cheapest) > free_cash(position, position.seat):
        return [Word.PASS]
    return [BuyPrivate(cheapest), Word.PASS]


def apply(position: Position, order: Order) -> tuple[Order, list[str]]:
    played = _play(position, order)
    position.turns += 1
    return played


def _play(position: Position, order: Order) -> tuple[Order, list[str]]:
    match order:
        case Par(company, par) if position.owes_par and company == position.vanderbilt:
            shares.check_par(company, par)
            position.owes_par = False
            shares.start(position, position.companies[company], position.seat, par)
            report = [f"{who(position.seat)} set the par of {company} at ${par}."]
            return order, report + rounds.begin_stock_round(position)
        case _ if position.owes_par:
            raise Refusal(
                "The Vanderbilt company", f"The buyer of P6 now sets {position.vanderbilt}'s par."
            )
        case BuyPrivate():
            return BuyPrivate(order.private), _buy(position, order)
        case Bid():
            return order, _bid(position, order)
        case Word.PASS:
            return order, _pass(position)
    raise Refusal("The private auction", "For now you may only buy a private, bid on one, or pass.")


def _check_on_offer(position: Position, private: str) -> None:
    if private not in position.auction.unsold:
        raise Refusal("The private auction", f"{private} has been sold.")
    if (lot := contested(position)) and private != lot:
        raise Refusal("Bids are settled first", f"You may only raise your bid on {lot}, or pass.")


def _check_cash(position: Position, private: str, amount: int) -> None:
    free = free_cash(position, position.seat, private)
    if amount > free:
        raise Refusal(
            "Leading bids tie up cash", f"That takes ${amount}, and you have ${free} free."
        )


def _buy(position: Position, order: BuyPrivate) -> list[str]:
    private, cheapest, seat = order.private, position.auction.unsold[0], position.seat
    _check_on_offer(position, private)
    if private != cheapest or contested(position):
        least = lowest_bid(position, private)
        raise Refusal(
            "Only the cheapest private is bought outright",
            f"{private} can only be bid on, from ${least}.",
            (str(Bid(private, least)),) if private in biddable(position) else (),
        )
    cost = price(position, private)
    if order.price not in (None, cost):
        raise Refusal("The cheapest private has a fixed price", f"{private} costs ${cost}.")
    _check_cash(position, private, cost)
    position.priority, position.passes = position.after(seat), 0
    return _sell(position, seat, cost) + _settle(position)


def _bid(position: Position, order: Bid) -> list[str]:
    private, seat = order.private, position.seat
    _check_on_offer(position, private)
    if private == position.auction.unsold[0] and not contested(position):
        raise Refusal(
            "The cheapest private has a fixed price",
            f"{private} is bought for ${price(position, private)}, and not bid on.",
        )
    least = lowest_bid(position, private)
    if order.amount < least or order.amount % BID_STEP:
        raise Refusal(
            "Bids rise by $5",
            f"A bid on {private} must be ${least}, or more by a multiple of ${BID_STEP}.",
            (str(Bid(private, least)),) if private in biddable(position) else (),
        )
    _check_cash(position, private, order.amount)
    settling = contested(position)
    position.auction.bids[private][seat] = order.amount
    report = [f"{who(seat)} bid ${order.amount} on {private}."]
    if settling:
        return report + _settle(position)
    position.seat, position.passes = position.after(seat), 0
    return report


def _pass(position: Position) -> list[str]:
    seat, auction = position.seat, position.auction
    if lot := contested(position):
        del auction.bids[lot][seat]
        return [f"{who(seat)} dropped out of the bidding for {lot}.", *_settle(position)]
    report = [f"{who(seat)} passed."]
    position.seat = position.after(seat)
    position.passes = (position.passes + 1) % len(position.players)
    if position.passes:
        return report
    auction.stalls += 1
    if auction.unsold[0] != FIRST:
        return report + privates.pay_income(position) + trains.export(position)
    auction.discount += BID_STEP
    report.append(f"Everyone passed, so {FIRST} fell to ${price(position, FIRST)}.")
    if price(position, FIRST):
        return report
    position.priority = position.after(position.seat)
    return report + _sell(position, position.seat, 0) + _settle(position)


def _settle(position: Position) -> list[str]:
    """Sell the cheapest private for as long as it has exactly one bid."""
    report: list[str] = []
    while position.auction.unsold:
        bids = position.auction.bids[position.auction.unsold[0]]
        if len(bids) != 1:
            position.seat = min(bids, key=bids.__getitem__, default=position.priority)
            break
        report += _sell(position, *next(iter(bids.items())))
    return report


def _sell(position: Position, seat: int, amount: int) -> list[str]:
    private = position.auction.unsold.pop(0)
    del position.auction.bids[private]
    position.pay_in(position.players[seat], amount)
    position.players[seat].privates.append(private)
    gift = ""
    if private == SHARE_PRIVATE:
        company = position.companies["B&O"]
        company.ipo -= SHARE
        company.holdings[seat] += SHARE
        gift = f", with a share of {company.name}"
    elif private == VANDERBILT:
        position.seat, position.owes_par = seat, True
        gift = f", with the presidency of {position.vanderbilt}"
    return [f"{who(seat)} bought {private} ({PRIVATES[private].name}) for ${amount}{gift}."]
