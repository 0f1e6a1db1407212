"""Giving up the trains that a new phase has put above the limit."""

from games.rules.eighteen import trains
from games.rules.eighteen.orders import Discard, Order
from games.rules.eighteen.position import Position
from games.rules.eighteen.steps.step import Interlude, Played
from games.rules.refusal import Refusal
from games.rules.wording import listed


class Discarding(Interlude):
    def is_owed(self, position: Position) -> bool:
        return bool(position.over_limit)

    def task(self, position: Position) -> str:
        return f"{position.over_limit[0]} is above the train limit, and must discard to the pool."

    def legal(self, position: Position) -> list[Order]:
        company = position.companies[position.over_limit[0]]
        return [Discard(company.name, kind) for kind in sorted(set(company.trains))]

    def play(self, position: Position, order: Order) -> Played:
        company = position.companies[position.over_limit[0]]
        if isinstance(order, Discard):
            order = Discard(order.company or company.name, order.train)
        if not isinstance(order, Discard) or order not in self.legal(position):
            raise Refusal(
                "The train limit",
                f"{company.name} may keep {position.phase_rules.limit} of its trains "
                f"({listed(company.trains)}), and must discard before play goes on.",
            )
        company.trains.remove(order.train)
        position.pool_trains.append(order.train)
        trains.note_who_is_over(position)
        return order, [f"{company.name} discarded a {order.train}-train to the pool."]
