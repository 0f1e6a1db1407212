"""Standing orders for the auction and for stock rounds."""

from collections.abc import Sequence
from dataclasses import dataclass

from games.rules.contract import Move
from games.rules.contract.standing import Post, StandingOrder, Stopped
from games.rules.eighteen import shares
from games.rules.eighteen.moves import is_interlude, legal
from games.rules.eighteen.orders import IPO, Bid, BuyPrivate, BuyShare, Exchange, Par, Sell, Word
from games.rules.eighteen.position import Position, Round
from games.rules.eighteen.steps import auction, stock_round
from games.rules.eighteen.steps.stock_round import Buying
from games.rules.refusal import Refusal
from games.rules.wording import who

_RULE = "Standing orders"


def _next_stock_round(position: Position) -> int:
    """Returns the number of the current stock round, or else of the next."""
    return position.stock_rounds + (position.round is not Round.STOCK)


def _round_meant(post: Post) -> int:
    """Returns the stock round that the player saw, even if their own pass has just ended it."""
    return _next_stock_round(post.seen if post.seen.round is Round.STOCK else post.position)


def _is_trading(position: Position) -> bool:
    return position.round is Round.STOCK and not is_interlude(position)


def _threat(post: Post, moves: Sequence[Move]) -> str | None:
    """Describes a rival's purchase that matches this seat's holding in a company it leads."""
    position: Position = post.position
    for move in moves:
        order = post.title.grammar.parse(move.order)[0]
        if move.seat != post.seat and isinstance(order, BuyShare):
            company = position.companies[order.company]
            mine = company.holdings[post.seat]
            if company.name in post.memory["leads"] and company.holdings[move.seat] >= mine:
                return f"{who(move.seat)} now holds as much of {company.name} as you, or more"
    post.memory["leads"] = _led_by(post)
    return None


def _led_by(post: Post) -> list[str]:
    position: Position = post.position
    return [c.name for c in position.companies.values() if c.par and c.president == post.seat]


@dataclass(frozen=True)
class BidUpTo(StandingOrder):
    private: str
    most: int

    kind = "trade"

    def __str__(self) -> str:
        return f"bid {self.private} up to {self.most}"

    @property
    def subject(self) -> str:
        return f"bid {self.private}"

    def begin(self, post: Post) -> str:
        if self.private not in post.position.auction.unsold:
            raise Refusal(_RULE, f"{self.private} has been sold.")
        return (
            f"It bids the least that it can, and drops out above {post.position.money(self.most)}."
        )

    def review(self, post: Post, moves: Sequence[Move]) -> None:
        position: Position = post.position
        if self.private not in position.auction.unsold:
            won = position.owner_of(self.private) == post.seat
            raise Stopped(f"you won {self.private}" if won else f"{self.private} was sold")

    def orders(self, post: Post) -> Sequence[str]:
        position: Position = post.position
        lot, private = auction.contested(position), self.private
        if lot not in (None, private) or (not lot and post.seat in position.auction.bids[private]):
            return ()
        if BuyPrivate(private) in legal(position):
            if auction.price(position, private) > self.most:
                raise Stopped(f"{private} costs more than that")
            return [str(BuyPrivate(private))]
        bid = auction.lowest_bid(position, private)
        if bid > self.most:
            raise Stopped(
                f"the bidding went above {position.money(self.most)}", [Word.PASS] if lot else ()
            )
        if private not in auction.biddable(position):
            raise Stopped("you have too little free cash", is_surprise=True)
        return [str(Bid(private, bid))]


@dataclass(frozen=True)
class PassOn(StandingOrder):
    regardless: bool = False

    kind = "trade"
    subject = "pass"
    is_last_resort = True

    def __str__(self) -> str:
        return "pass regardless" if self.regardless else "pass"

    def begin(self, post: Post) -> str:
        position: Position = post.position
        in_auction = bool(position.auction.unsold)
        post.memory.update(round=0 if in_auction else _round_meant(post), leads=_led_by(post))
        post.memory["stalls"] = position.auction.stalls
        this = "the auction" if in_auction else f"stock round {post.memory['round']}"
        if self.regardless:
            return f"It passes for you through {this}, whatever happens."
        if in_auction:
            return "It passes for you until a private is sold, or a bid of yours is beaten."
        return (
            f"It passes for you in {this} until someone sells, starts a company, "
            "or threatens a presidency of yours."
        )

    def review(self, post: Post, moves: Sequence[Move]) -> None:
        position: Position = post.position
        if post.memory["round"] == 0:
            self._review_auction(post, moves)
        elif _next_stock_round(position) != post.memory["round"]:
            raise Stopped("the stock round ended")
        elif not self.regardless and (news := self._news(post, moves)):
            raise Stopped(news)

    def _review_auction(self, post: Post, moves: Sequence[Move]) -> None:
        position: Position = post.position
        if not position.auction.unsold:
            raise Stopped("the auction ended")
        if position.auction.stalls > post.memory["stalls"]:  # Otherwise it could go on for ever.
            raise Stopped("everyone passed")
        for move in moves:
            order = post.title.grammar.parse(move.order)[0]
            if self.regardless or move.seat == post.seat:
                continue
            if isinstance(order, BuyPrivate):
                raise Stopped(f"{who(move.seat)} bought {order.private}")
            if isinstance(order, Bid) and post.seat in position.auction.bids.get(order.private, ()):
                raise Stopped(f"{who(move.seat)} outbid you on {order.private}")

    def _news(self, post: Post, moves: Sequence[Move]) -> str | None:
        for move in moves:
            match post.title.grammar.parse(move.order)[0] if move.seat != post.seat else None:
                case Sell(company):
                    return f"{who(move.seat)} sold {company}"
                case Par(company):
                    return f"{who(move.seat)} started {company}"
                case Exchange(private):
                    return f"{who(move.seat)} exchanged {private}"
        return _threat(post, moves)

    def orders(self, post: Post) -> Sequence[str]:
        position: Position = post.position
        if position.auction.unsold:
            # Only "pass regardless" drops out of the bidding for a contested private.
            return () if auction.contested(position) and not self.regardless else [Word.PASS]
        return [Word.PASS] if _is_trading(position) else ()


@dataclass(frozen=True)
class KeepBuying(StandingOrder):
    company: str
    percent: int | None = None  # None means until the company floats.
    source: str = IPO

    kind = "trade"

    def __str__(self) -> str:
        goal = f"up to {self.percent}%" if self.percent else "until it floats"
        return f"buy {self.company} {self.source} {goal}"

    @property
    def subject(self) -> str:
        return f"buy {self.company} {self.source}"

    def begin(self, post: Post) -> str:
        position: Position = post.position
        company = position.companies[self.company]
        if not company.par:
            raise Refusal(_RULE, f"{company.name} has no par yet, so its price is unknown.")
        if (self.percent or 0) > shares.HOLDING_LIMIT and shares.has_holding_limit(
            position, company
        ):
            raise Refusal(_RULE, f"Nobody may hold more than {shares.HOLDING_LIMIT}%.")
        if goal := self._goal_met(post):
            raise Refusal(_RULE, f'There is nothing to do, as {goal}. Add a goal like "up to 60%".')
        number, price = _round_meant(post), stock_round.cost(company, self.source)
        post.memory.update(round=number, leads=_led_by(post), phase=position.phase)
        post.memory.update(president=company.president, price=price)
        return f"It buys a share each turn of stock round {number}, for {position.money(price)}."

    def _goal_met(self, post: Post) -> str | None:
        company = post.position.companies[self.company]
        if self.percent is None:
            return f"{company.name} has floated" if company.floated else None
        held = company.holdings[post.seat]
        return f"you hold {held}% of {company.name}" if held >= self.percent else None

    def review(self, post: Post, moves: Sequence[Move]) -> None:
        position: Position = post.position
        company, memory = position.companies[self.company], post.memory
        if goal := self._goal_met(post):
            raise Stopped(goal)
        if _next_stock_round(position) != memory["round"]:
            raise Stopped("the stock round ended")
        sales = [m for m in moves if m.order.startswith(f"sell {company.name} ")]
        surprises = [
            sales and f"{who(sales[0].seat)} sold {company.name}",
            position.phase != memory["phase"] and f"phase {position.phase} began",
            stock_round.cost(company, self.source) != memory["price"] and "the price changed",
            company.president not in (memory["president"], post.seat) and "the president changed",
            _threat(post, moves),
        ]
        if why := next(filter(None, surprises), None):
            raise Stopped(str(why), is_surprise=True)

    def orders(self, post: Post) -> Sequence[str]:
        position: Position = post.position
        if not _is_trading(position) or position.bought:
            return ()
        company = position.companies[self.company]
        if position.design.step(Buying).is_empty_handed(position, company, self.source):
            raise Stopped("the pool's last share would leave the game", is_surprise=True)
        return [str(BuyShare(self.company, self.source)), Word.DONE]  # A needless one is dropped.
