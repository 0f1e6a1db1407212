"""Hands each order to the round that is being played."""

from collections.abc import Iterable
from itertools import islice

from games.rules.chesapeake import auction, operating_round, running, stock_round, trains
from games.rules.chesapeake.orders import ANSWERS, Discard, For, Order, RunTrains, Word
from games.rules.chesapeake.position import Position, Round
from games.rules.contract import Move
from games.rules.refusal import Refusal

_ROUNDS = {
    Round.AUCTION: (auction.legal, auction.apply),
    Round.STOCK: (stock_round.legal, stock_round.apply),
    Round.OPERATING: (operating_round.legal, operating_round.apply),
}


def _legal(position: Position) -> Iterable[Order]:
    if position.over_limit:
        return trains.discards(position)
    return _ROUNDS[position.round][0](position)


def legal(position: Position) -> list[Order]:
    return list(_legal(position))


def apply(position: Position, order: Order) -> Move:
    order = _unwrapped(position, order)
    seat = position.mover
    if isinstance(order, Word) and order in ANSWERS:
        if (offerer := offered_by(position)) is None:
            raise Refusal("Offers", "No offer is waiting for an answer.")
        seat = offerer if order is Word.WITHDRAW else seat
    play = trains.discard if position.over_limit else _ROUNDS[position.round][1]
    order, report = play(position, order)
    return Move(seat, str(order), tuple(report))


def forced(position: Position) -> Order | None:
    orders = list(islice(_legal(position), 2))
    if len(orders) != 1 or orders[0] is Word.BANKRUPT:
        return None
    if position.over_limit or position.round is Round.STOCK:
        return orders[0]
    if position.round is Round.AUCTION:
        return None if auction.biddable(position) else orders[0]
    if orders[0] == RunTrains() and not running.has_one_route(position, position.operating[1]):
        return None
    return None if operating_round.has_offer_to_make(position) else orders[0]


def offered_by(position: Position) -> int | None:
    return position.operating[1].president if position.turn and position.turn.offer else None


def check_run_on(position: Position, order: Order) -> None:
    if position.turn and not isinstance(order, For | Discard):
        name = position.turn.company
        raise Refusal(
            "Name the company",
            f'Your orders would run on into {name}\'s turn. If you mean that, put "{name}:" '
            "before the first order for it.",
            (str(For(name, order)),) if is_legal(position, order) else (),
        )


def as_run_on(position: Position, order: str) -> str:
    return f"{position.turn.company}: {order}" if position.turn and ":" not in order else order


def is_legal(position: Position, order: Order) -> bool:
    try:
        apply(position.copy(), order)
    except Refusal:
        return False
    return True


def advice(position: Position, order: Order) -> str | None:
    order = _unwrapped(position, order)
    if not (isinstance(order, RunTrains) and order.routes and is_legal(position, order)):
        return None
    return running.advice(position, order)


def _unwrapped(position: Position, order: Order) -> Order:
    if not isinstance(order, For):
        return order
    acting = position.over_limit[:1] or ([position.turn.company] if position.turn else [])
    if order.company not in acting:
        now = f"{acting[0]} is" if acting else "no company is"
        raise Refusal("Whose turn", f"That order is for {order.company}, but {now} operating.")
    return order.order
