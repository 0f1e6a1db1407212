"""The private auction."""

from dataclasses import dataclass

from games.rules.eighteen import privates, rounds, shares
from games.rules.eighteen.orders import Bid, BuyPrivate, Order, Par, Word
from games.rules.eighteen.position import Position
from games.rules.eighteen.steps.step import Interlude, Played, Step
from games.rules.refusal import Refusal
from games.rules.wording import who

BID_STEP = 5


def price(position: Position, private: str) -> int:
    is_first = private == next(iter(position.design.privates))
    return position.design.privates[private].price - (position.auction.discount if is_first else 0)


def lowest_bid(position: Position, private: str) -> int:
    return max([price(position, private), *position.auction.bids[private].values()]) + BID_STEP


def free_cash(position: Position, seat: int, apart_from: str = "") -> int:
    """Returns a seat's cash, less what its bids tie up."""
    bidding, lots = position.design.step(Bidding), position.auction.bids.items()
    tied = [bidding.tied_up(bids, seat) for private, bids in lots if private != apart_from]
    return position.players[seat].cash - sum(tied)


def contested(position: Position) -> str | None:
    """Returns the cheapest private if it has bids, which its bidders must then settle."""
    cheapest = position.auction.unsold[0]
    return cheapest if position.auction.bids[cheapest] else None


def biddable(position: Position) -> dict[str, range]:
    """The privates on which the player to move could bid, and how much."""
    if position.owes_par:
        return {}
    lot, unit = contested(position), position.design.step(Bidding).unit
    amounts = {
        each: range(lowest_bid(position, each), free_cash(position, position.seat, each) + 1, unit)
        for each in ([lot] if lot else position.auction.unsold[1:])
    }
    return {private: each for private, each in amounts.items() if each}


@dataclass(frozen=True)
class Bidding(Step):
    unit: int = 1  # Every bid is a multiple of this.

    kinds = (BuyPrivate, Bid, Word.PASS)
    binding = "bids"  # Those that tie up cash.

    def tied_up(self, bids: dict[int, int], seat: int) -> int:
        return bids.get(seat, 0)

    def legal(self, position: Position) -> list[Order]:
        cheapest = position.auction.unsold[0]
        if contested(position) or price(position, cheapest) > free_cash(position, position.seat):
            return [Word.PASS]
        return [BuyPrivate(cheapest), Word.PASS]

    def takes_an_amount(self, position: Position) -> bool:
        return bool(biddable(position))

    def notes(self, position: Position) -> list[str]:
        rise = "in steps of" if self.unit == BID_STEP else "by at least"
        return [f"A bid goes up {rise} {position.money(BID_STEP)}."]

    def play(self, position: Position, order: Order) -> Played:
        if isinstance(order, BuyPrivate):
            order, report = BuyPrivate(order.private), self._buy(position, order)
        else:
            report = self._bid(position, order) if isinstance(order, Bid) else _pass(position)
        return order, report + _end_turn(position)

    def _buy(self, position: Position, order: BuyPrivate) -> list[str]:
        private, cheapest, seat = order.private, position.auction.unsold[0], position.seat
        _check_on_offer(position, private)
        if private != cheapest or contested(position):
            least = position.money(lowest_bid(position, private))
            raise Refusal(
                "Only the cheapest private is bought outright",
                f"{private} can only be bid on, from {least}.",
                _least_bid(position, private),
            )
        cost = price(position, private)
        if order.price not in (None, cost):
            problem = f"{private} costs {position.money(cost)}."
            raise Refusal("The cheapest private has a fixed price", problem)
        self._check_cash(position, private, cost)
        position.priority, position.passes = position.after(seat), 0
        return _sell(position, seat, cost) + _settle(position)

    def _bid(self, position: Position, order: Bid) -> list[str]:
        private, seat, money = order.private, position.seat, position.money
        _check_on_offer(position, private)
        if private == position.auction.unsold[0] and not contested(position):
            raise Refusal(
                "The cheapest private has a fixed price",
                f"{private} is bought for {money(price(position, private))}, and not bid on.",
            )
        least = lowest_bid(position, private)
        if order.amount < least or order.amount % self.unit:
            more = f", or more by a multiple of {money(self.unit)}" if self.unit > 1 else " or more"
            problem = f"A bid on {private} must be {money(least)}{more}."
            raise Refusal(f"Bids rise by {money(BID_STEP)}", problem, _least_bid(position, private))
        self._check_cash(position, private, order.amount)
        settling = contested(position)
        position.auction.bids[private][seat] = order.amount
        report = [f"{who(seat)} bid {money(order.amount)} on {private}."]
        if settling:
            return report + _settle(position)
        position.seat, position.passes = position.after(seat), 0
        return report

    def _check_cash(self, position: Position, private: str, amount: int) -> None:
        if amount > (free := free_cash(position, position.seat, private)):
            raise Refusal(
                f"{self.binding.capitalize()} tie up cash",
                f"That takes {position.money(amount)}, and you have {position.money(free)} free.",
            )


class SettingPar(Interlude):
    """For a company whose presidency came with a private."""

    def is_owed(self, position: Position) -> bool:
        return bool(position.owes_par)

    def task(self, position: Position) -> str:
        private = position.players[position.seat].privates[-1]
        return f"With {private} you preside over {position.owes_par}, and are to set its par."

    def legal(self, position: Position) -> list[Order]:
        return [Par(position.owes_par, par) for par in position.design.market.par_cells]

    def play(self, position: Position, order: Order) -> Played:
        name, seat = position.owes_par, position.seat
        if not (isinstance(order, Par) and order.company == name):
            private = position.players[seat].privates[-1]
            raise Refusal("A free presidency", f"The buyer of {private} now sets {name}'s par.")
        shares.check_par(position, name, order.price)
        position.owes_par = ""
        shares.start(position, position.companies[name], seat, order.price)
        report = [f"{who(seat)} set the par of {name} at {position.money(order.price)}."]
        return order, report + _settle(position) + _end_turn(position)


def _end_turn(position: Position) -> list[str]:
    position.turns += 1
    is_over = not (position.auction.unsold or position.owes_par)
    return rounds.begin_stock_round(position) if is_over else []


def _least_bid(position: Position, private: str) -> tuple[str, ...]:
    amounts = biddable(position).get(private)
    return (str(Bid(private, amounts[0])),) if amounts else ()


def _check_on_offer(position: Position, private: str) -> None:
    if private not in position.auction.unsold:
        raise Refusal("The private auction", f"{private} has been sold.")
    if (lot := contested(position)) and private != lot:
        raise Refusal("Bids are settled first", f"You may only raise your bid on {lot}, or pass.")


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
    first = next(iter(position.design.privates))
    if auction.unsold[0] != first:  # It is like a set of operating rounds with no company in it.
        return report + privates.pay_income(position) + rounds.end_set(position)
    auction.discount += BID_STEP
    report.append(f"Everyone passed, so {first} fell to {position.money(price(position, first))}.")
    if price(position, first):
        return report
    position.priority = position.after(position.seat)
    return report + _sell(position, position.seat, 0) + _settle(position)


def _settle(position: Position) -> list[str]:
    """Sell the cheapest private for as long as it has exactly one bid."""
    report: list[str] = []
    while position.auction.unsold and not position.owes_par:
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
    gift = privates.power(position, private).at_auction(position, seat)
    name, paid = position.design.privates[private].name, position.money(amount)
    return [f"{who(seat)} bought {private} ({name}) for {paid}{gift and f', with {gift}'}."]
