"""A company's turn, built up order by order, with what each order comes to."""

from dataclasses import dataclass, replace
from functools import partial

from games.rules.eighteen import moves
from games.rules.eighteen.orders import (
    BuyTrain,
    Order,
    RunTrains,
    Word,
)
from games.rules.eighteen.position import Position, Stage
from games.rules.eighteen.ranking import Build, Ranking
from games.rules.eighteen.steps import buying_trains, dividends, emergency, running, track
from games.rules.view import Choice
from games.rules.wording import listed


@dataclass(frozen=True)
class Turn:
    """Orders, played on a copy of the position, and what came of them."""

    position: Position
    orders: tuple[Order, ...] = ()
    facts: tuple[str, ...] = ()

    def then(self, order: Order, fact: str = "") -> "Turn":
        position = self.position.copy()
        moves.apply(position, order)
        return Turn(position, (*self.orders, order), (*self.facts, *filter(None, [fact])))

    def built(self, build: Build, fact: str) -> "Turn":
        """A private's first tile brings its second."""
        turn = self.then(build.order, fact)
        if track.is_owed(turn.position):
            return turn.then(Ranking(turn.position).lays[0].order)
        return turn

    @property
    def _goes_on(self) -> bool:
        return moves.interlude(self.position) is None

    def ran(self) -> "Turn":
        return self.then(RunTrains()) if self._goes_on and running.must_run(self.position) else self

    def shared(self, dividend: Word) -> "Turn":
        money = self.position.money
        turn, company = self.position.operating
        if turn.stage is Stage.TRAINS or not self._goes_on:
            return self
        if turn.stage is not Stage.DIVIDEND:
            price = dividends.at_train_step(self.position).operating[1].price
            fact = f"With no run, the price is {money(price)}"
            return self if fact in self.facts else replace(self, facts=(*self.facts, fact))
        earned = company.revenue or 0
        yours = dividends.shared_out(company, earned)[0][company.president]
        turn_on = self.then(dividend)
        share = f"pays you {money(yours)}" if dividend is Word.PAY else "is kept"
        price = turn_on.position.operating[1].price
        return replace(
            turn_on, facts=(*self.facts, f"The {money(earned)} run {share}, price {money(price)}")
        )

    @property
    def on_sale(self) -> list[BuyTrain]:
        """The trains that the company can pay for, or must have."""
        if not self._goes_on:
            return []
        return buying_trains.options(dividends.at_train_step(self.position))

    def bought(self, train: BuyTrain) -> "Turn":
        company, turn = self.position.operating[1], self.then(train)
        after, price = turn.position, train_price(self.position, train).removeprefix("for ")
        is_second = any(isinstance(order, BuyTrain) for order in self.orders)
        news = [f"costs {price}"]
        if after.phase != self.position.phase:
            news.append(f"starts phase {after.phase}")
            news += [f"rusts the {rusts}s"] if (rusts := after.phase_rules.rusts) else []
        if company.name in after.over_limit:
            news.append(f"makes {company.name} discard")
        fact = f"{'A further' if is_second else 'The'} {train.train}-train {listed(news)}"
        return replace(turn, facts=(*self.facts, fact))

    def finished(self, heading: str, dividend: Word = Word.PAY) -> Choice:
        """Adds the steps that are left. It stops short where the president must find money."""
        turn = self.ran().shared(dividend)
        if emergency.must_buy(turn.position) and turn.on_sale:
            turn = turn.bought(min(turn.on_sale, key=partial(buying_trains.price, turn.position)))
        orders, facts = [*turn.orders], [*turn.facts]
        if not turn._goes_on:
            facts += [] if turn.position.over_limit else ["You are then asked for the rest"]
        elif emergency.must_buy(turn.position):
            facts.append("You are then asked how to get a train")
        else:
            orders.append(Word.DONE)
            facts += [] if turn.position.operating[1].trains else ["It stays without a train"]
        meaning = "".join(f"{fact}. " for fact in facts).strip() or "to end the turn"
        return Choice(", ".join(map(str, orders)), meaning, heading)


def train_price(position: Position, order: BuyTrain) -> str:
    money = position.money
    company, price = position.operating[1], buying_trains.price(position, order)
    yours = f", {money(price - company.cash)} of it yours" if price > company.cash else ""
    return f"for {money(price)}{yours}"
