"""The bot's turn in a stock round."""

from collections.abc import Sequence

from games.rules.eighteen import moves, shares
from games.rules.eighteen.bot import outlook
from games.rules.eighteen.orders import IPO, BuyShare, Order, Par, Sell, Word
from games.rules.eighteen.position import SHARE, Company, Position
from games.rules.eighteen.steps import stock_round
from games.rules.rails.atlas import Hex

WORTH_A_SWAP = 25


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
        means = self.cash + sum(
            shares.most_for_sale(self.position, self.seat, company) * company.price
            for company in self.position.on_the_market()
            if company not in self.mine
        )
        worst = max(self.mine, key=lambda c: outlook.liability(self.position, c), default=None)
        if worst is None or self.owed <= means + 2 * worst.price:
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
        """Only if it can float the company alone, unless the game would otherwise stand still."""
        position, pars = self.position, [order for order in self.legal if isinstance(order, Par)]
        if not pars or any(not company.floated for company in self.mine):
            return None
        needed = position.design.float_percent // SHARE
        train = position.design.trains[outlook.coming(position)].price
        if len(self.mine) < 2 and stock_round.room(position) >= needed - 1:
            alone = [
                p
                for p in pars
                if train <= 10 * p.price and needed * p.price <= self.cash - self.owed
            ]
            if alone and outlook.rounds_left(position) > 4:
                return max(alone, key=lambda par: (par.price, self._site(par.company)))
        if (
            all(company.floated and not company.ipo for company in position.on_the_market())
            and not self.mine
        ):
            return max(pars, key=lambda par: (-par.price, self._site(par.company)))
        return None

    def _site(self, name: str) -> float:
        """How much there is to earn near a company's home."""
        network = self.position.network
        home = self.position.atlas.hexes[self.position.design.charters[name].home]
        near = {far for at in home.neighbours.values() for far in at.neighbours.values()}

        def worth(at: Hex) -> float:
            face = network.face(at)
            stops = [max(stop.pays("green"), 20 if stop.slots else 5) for stop in face.stops]
            return max(stops, default=0) - face.cost / 10

        return sum(map(worth, near)) + sum(map(worth, home.neighbours.values())) + 2 * worth(home)

    def _profit(self, company: Company, source: str) -> float:
        if not company.floated:
            lacking = company.ipo - 100 + self.position.design.float_percent
            return self.gain[company.name] * (0.8 if lacking <= 2 * SHARE else 0.4)
        profit = self.gain[company.name] + company.price - stock_round.cost(company, source)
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
        """Sells its poorest share, to make room or find the cash for a much better one."""
        position = self.position
        singles = [sale for sale in sales if sale.shares == 1 and not self._weakens(sale)]
        if not singles or position.bought or position.sold:
            return None
        sale = min(singles, key=self._loss)
        after = position.copy()
        moves.apply(after, sale)
        freed = [o for o in moves.legal(after) if isinstance(o, BuyShare) and o not in self.legal]
        profits = [self._profit(position.companies[o.company], o.source) for o in freed]
        at_hand = [self._profit(position.companies[o.company], o.source) for o in self.offers]
        is_worth_it = max(profits, default=0) > max([self._loss(sale) + WORTH_A_SWAP, *at_hand])
        return sale if is_worth_it else None

    def _loss(self, sale: Sell) -> float:
        company, number = self.position.companies[sale.company], sale.shares or 1
        market = self.position.design.market
        drop = company.price - market.price(market.down(company.cell, number))
        kept = company.holdings[self.seat] // SHARE - number
        return number * self.gain[company.name] + kept * drop + 500 * self._gives_it_up(sale)

    def _gives_it_up(self, sale: Sell) -> bool:
        return self._lead_after(sale) < 0 and self.position.companies[sale.company] in self.mine

    def _weakens(self, sale: Sell) -> bool:
        company = self.position.companies[sale.company]
        return company in self.mine and (self._lead_after(sale) <= SHARE or not company.floated)

    def _lead_after(self, sale: Sell) -> int:
        company = self.position.companies[sale.company]
        left = company.holdings[self.seat] - (sale.shares or 1) * SHARE
        return left - shares.rival_holding(company, self.seat)
