"""A company's turn, built up order by order, with what each order comes to."""

from dataclasses import dataclass, replace

from games.rules.chesapeake import (
    buying_trains,
    emergency,
    operating_round,
    running,
    track,
)
from games.rules.chesapeake.orders import (
    BuyTrain,
    Order,
    RunTrains,
    Word,
)
from games.rules.chesapeake.position import Company, Position, Step
from games.rules.chesapeake.ranking import Build, Ranking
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
        operating_round.apply(position, order)
        return Turn(position, (*self.orders, order), (*self.facts, *filter(None, [fact])))

    def built(self, build: Build, fact: str) -> "Turn":
        """A private's first tile brings its second."""
        turn = self.then(build.order, fact)
        if track.owes_second_tile(turn.position):
            return turn.then(Ranking(turn.position).lays[0].order)
        return turn

    def ran(self) -> "Turn":
        return self.then(RunTrains()) if running.must_run(self.position) else self

    def shared(self, dividend: Word) -> "Turn":
        turn, company = self.position.operating
        if turn.step is Step.TRAINS:
            return self
        if turn.step is not Step.DIVIDEND:
            price = operating_round.at_train_step(self.position).operating[1].price
            fact = f"With no run, the price is ${price}"
            return self if fact in self.facts else replace(self, facts=(*self.facts, fact))
        earned = company.revenue or 0
        yours = running.dividends(company, earned)[0][company.president]
        turn_on = self.then(dividend)
        share = f"pays you ${yours}" if dividend is Word.PAY else "is kept"
        price = turn_on.position.operating[1].price
        return replace(turn_on, facts=(*self.facts, f"The ${earned} run {share}, price ${price}"))

    @property
    def on_sale(self) -> list[BuyTrain]:
        """The trains that the company can pay for, or must have."""
        if self.position.over_limit:
            return []
        return buying_trains.options(operating_round.at_train_step(self.position))

    def bought(self, train: BuyTrain) -> "Turn":
        company, turn = self.position.operating[1], self.then(train)
        after, price = turn.position, train_price(company, train).removeprefix("for ")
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
            turn = turn.bought(min(turn.on_sale, key=buying_trains.price))
        orders, facts = [*turn.orders], [*turn.facts]
        if emergency.must_buy(turn.position):
            facts.append("You are then asked how to get a train")
        elif not turn.position.over_limit:
            orders.append(Word.DONE)
            facts += [] if turn.position.operating[1].trains else ["It stays without a train"]
        meaning = "".join(f"{fact}. " for fact in facts).strip() or "to end the turn"
        return Choice(", ".join(map(str, orders)), meaning, heading)


def train_price(company: Company, order: BuyTrain) -> str:
    price = buying_trains.price(order)
    yours = f", ${price - company.cash} of it yours" if price > company.cash else ""
    return f"for ${price}{yours}"
