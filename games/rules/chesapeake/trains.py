"""The supply of trains and what follows from it: phases, rusting, limits and exports."""

from games.rules.chesapeake import privates
from games.rules.chesapeake.components import (
    DIESEL,
    EXPORTED,
    PHASE_THAT_CLOSES_PRIVATES,
    PHASES_WITH_DIESELS,
    TRAINS,
)
from games.rules.chesapeake.orders import Discard, Order
from games.rules.chesapeake.position import Position
from games.rules.refusal import Refusal
from games.rules.wording import listed


def in_the_bank(position: Position) -> list[str]:
    """The kinds that the bank will sell now."""
    diesels = [DIESEL] if position.phase in PHASES_WITH_DIESELS else []
    return position.depot[:1] + diesels


def cheapest(position: Position) -> int:
    return min(TRAINS[kind].price for kind in in_the_bank(position) + position.pool_trains)


def take_from_bank(position: Position, kind: str) -> list[str]:
    """Takes a train from the bank. The first train of each kind starts a phase."""
    if kind != DIESEL:
        del position.depot[0]
    if TRAINS[kind].price <= position.phase_rules.price:
        return []
    before, position.phase = position.phase_rules, kind
    rules, news = position.phase_rules, []
    if rules.colour != before.colour:
        news.append(f"{rules.colour} tiles may be laid")
    if rules.rusts:
        news.append(f"the {rules.rusts}-trains rusted")
        for owned in (position.pool_trains, *(c.trains for c in position.companies.values())):
            owned[:] = [train for train in owned if train != rules.rusts]
    if rules.limit != before.limit:
        news.append(f"the train limit is {rules.limit}")
    if kind == PHASE_THAT_CLOSES_PRIVATES:
        news.append("the privates closed")
        privates.close_all(position)
    _note_who_is_over(position)
    return [f"Phase {kind} began: {listed(news)}."]


def export(position: Position) -> list[str]:
    if not position.depot or (kind := position.depot[0]) not in EXPORTED:
        return []
    return [f"The bank exported a {kind}-train.", *take_from_bank(position, kind)]


def _note_who_is_over(position: Position) -> None:
    limit = position.phase_rules.limit
    position.over_limit = [name for name, c in position.companies.items() if len(c.trains) > limit]


def discards(position: Position) -> list[Order]:
    company = position.companies[position.over_limit[0]]
    return [Discard(company.name, kind) for kind in sorted(set(company.trains))]


def discard(position: Position, order: Order) -> tuple[Order, list[str]]:
    company = position.companies[position.over_limit[0]]
    if isinstance(order, Discard):
        order = Discard(order.company or company.name, order.train)
    if not isinstance(order, Discard) or order not in discards(position):
        raise Refusal(
            "The train limit",
            f"{company.name} may keep {position.phase_rules.limit} of its trains "
            f"({listed(company.trains)}), and must discard before play goes on.",
        )
    company.trains.remove(order.train)
    position.pool_trains.append(order.train)
    _note_who_is_over(position)
    return order, [f"{company.name} discarded a {order.train}-train to the pool."]
