"""The bot's turn in a stock round."""

from collections.abc import Sequence

from games.rules.eighteen import moves, shares
from games.rules.eighteen.bot import outlook
from games.rules.eighteen.orders import IPO, POOL, BuyShare, Order, Par, Sell, Word
from games.rules.eighteen.position import SHARE, Company, Position
from games.rules.eighteen.steps import stock_round

WORTH_A_SWAP = 5
MOST_COMPANIES = 3
HELP = 0.2  # Of the others' cash.


def choose(position: Position) -> Order:
    return _Trader(position).choose()


class _Trader:
    def __init__(self, position: Position) -> None:
        self.position, self.seat, self.legal = position, position.seat, moves.legal(position)
        started = position.on_the_market()
        self.mine = [company for company in started if company.president == self.seat]
        self.gain = {company.name: outlook.share_gain(position, company) for company in started}
        self.cash = position.players[self.seat].cash
        self.owed = sum(outlook.liability(position, company) for company in self.mine)
        buying = position.design.step(stock_round.Buying)
        self.offers = [
            order
            for order in self.legal
            if isinstance(order, BuyShare)
            and not buying.is_empty_handed(
                position, position.companies[order.company], order.source
            )
        ]

    def choose(self) -> Order:
        sales = [order for order in self.legal if isinstance(order, Sell)]
        if not isinstance(self.legal[-1], Word):
            return min(sales, key=self._loss)
        return (
            self._escape(sales)
            or self._defend_or_float()
            or self._start()
            or self._swap(sales)
            or self._invest()
            or self.legal[-1]
        )

    def _escape(self, sales: Sequence[Sell]) -> Sell | None:
        """Gives up a company whose next train would be beyond all its means."""
        worst = max(self.mine, key=lambda c: outlook.liability(self.position, c), default=None)
        if worst is None or not outlook.is_doomed(self.position, worst, within=1):
            return None
        if outlook.exposure(self.position, self.seat) <= 0:
            return None
        ways = [sale for sale in sales if sale.company == worst.name and self._gives_it_up(sale)]
        return ways[-1] if ways else None

    def _defend_or_float(self) -> Order | None:
        for order in sorted(self.offers, key=lambda order: order.source != IPO):
            company = self.position.companies[order.company]
            is_level = shares.rival_holding(company, self.seat) == company.holdings[self.seat]
            is_sound = not outlook.liability(self.position, company)
            if company in self.mine and ((is_level and is_sound) or not company.floated):
                return order
        return None

    def _start(self) -> Order | None:
        """A presidency is two shares for one certificate, and a buyer for its privates."""
        position, pars = self.position, [order for order in self.legal if isinstance(order, Par)]
        if not pars or len(self.mine) >= MOST_COMPANIES or any(not c.floated for c in self.mine):
            return None
        needed = position.design.float_percent // SHARE
        train = position.design.trains[outlook.coming(position)].price
        rivals = sum(player.cash for player in position.players) - self.cash
        # It counts on a little help with floating, and on more for its first company.
        own = self.cash - self.owed
        means = own + min(rivals * (HELP if self.mine else 2 * HELP), own)
        sound = [par for par in pars if train <= 10 * par.price and needed * par.price <= means]
        if sound and outlook.rounds_left(position) > 3:
            # A low par leaves cash for more shares, while there is room for them.
            wanted = 3 * train + outlook.own_privates(position, self.seat)
            return max(sound, key=lambda par: (self._site(par), -abs(10 * par.price - wanted)))
        if not self.mine and all(c.floated and not c.ipo for c in position.on_the_market()):
            return max(
                pars, key=lambda par: (-par.price, self._site(par))
            )  # Or nothing would move.
        return None

    def _site(self, par: Par) -> float:
        return outlook.prospects(self.position, par.company)

    def _profit(self, company: Company, source: str) -> float:
        if not company.floated:
            lacking = company.ipo - 100 + self.position.design.float_percent
            return self.gain[company.name] * (0.8 if lacking <= 2 * SHARE else 0.4)
        profit = self.gain[company.name] + company.price - stock_round.cost(company, source)
        if company not in self.mine and company.holdings[self.seat] == max(company.holdings):
            # This share would bring the presidency.
            profit += 0 if self.mine else outlook.own_privates(self.position, self.seat) / 2
            profit -= outlook.liability(self.position, company, within=6) / 4
        # With two shares, it could be left with the presidency and the next train to pay for.
        is_exposed = company not in self.mine and company.holdings[self.seat] >= SHARE
        return profit - is_exposed * outlook.liability(self.position, company) / 12

    def _invest(self) -> Order | None:
        position = self.position
        is_room_short = stock_round.room(position) * 90 < self.cash

        def merit(order: BuyShare) -> float:
            company = position.companies[order.company]
            outlay = 100 if is_room_short else stock_round.cost(company, order.source)
            return self._profit(company, order.source) / outlay

        best = max(self.offers, key=merit, default=None)
        return best if best and merit(best) > 0 else None

    def _swap(self, sales: Sequence[Sell]) -> Sell | None:
        """Sells a share if the room or the cash that it frees would bring much more."""
        position = self.position
        singles = [sale for sale in sales if sale.shares == 1 and not self._weakens(sale)]
        if position.bought or position.sold or self._invest():
            return None

        def merit(sale: Sell) -> float:
            company = position.companies[sale.company]
            room = stock_round.room(position) + shares.is_counted(position, company)
            return self._best_buys(self.cash + company.price, room, company) - self._loss(sale)

        best = max(singles, key=merit, default=None)
        return best if best and merit(best) > WORTH_A_SWAP else None

    def _best_buys(self, cash: int, room: int, sold: Company) -> float:
        """What this cash and room could gain. As others buy too, that is two shares at most."""
        position, gains = self.position, [0.0]
        for company in position.on_the_market():
            is_barred = company is sold or company.name in position.players[self.seat].sold
            for source in () if is_barred else (IPO, POOL):
                if not (
                    shares.lacking(company, source)
                    or shares.at_holding_limit(position, self.seat, company)
                ):
                    number = min(cash // stock_round.cost(company, source), room, 2)
                    gains.append(number * self._profit(company, source))
        return max(gains)

    def _loss(self, sale: Sell) -> float:
        """The fall in price costs it only as far as it holds more than its rivals."""
        company, number = self.position.companies[sale.company], sale.shares or 1
        market = self.position.design.market
        drop = company.price - market.price(market.down(company.cell, number))
        exposure = self._lead_after(sale) / SHARE
        return number * self.gain[company.name] + exposure * drop + 500 * self._gives_it_up(sale)

    def _gives_it_up(self, sale: Sell) -> bool:
        return self._lead_after(sale) < 0 and self.position.companies[sale.company] in self.mine

    def _weakens(self, sale: Sell) -> bool:
        company = self.position.companies[sale.company]
        return company in self.mine and (self._lead_after(sale) <= SHARE or not company.floated)

    def _lead_after(self, sale: Sell) -> int:
        company = self.position.companies[sale.company]
        left = company.holdings[self.seat] - (sale.shares or 1) * SHARE
        return left - shares.rival_holding(company, self.seat)
