"""BUS by clicks: on a street or a card."""

from collections.abc import Sequence

from games.rules.contract import Move
from games.rules.contract.menu import Click, Menu, Spot, grouped, one_of
from games.rules.wording import dashed
from games.titles.bus_cards import driving, moves, picture, prompts
from games.titles.bus_cards.orders import DECK, Drive, Order, Start, Swap, Take
from games.titles.bus_cards.position import FACE_UP, Position, Step


def menu(position: Position, latest: Sequence[Move]) -> Menu:
    if position.step is Step.DRIVE:
        return _drives(position)
    if position.step is Step.SWAP:
        return _swaps(position)
    return Menu("", [_single(position, order) for order in moves.legal(position)])


def _drives(position: Position) -> Menu:
    clicks = []
    for street, routes in grouped(driving.distinct_routes(position), lambda r: r[-1]).items():
        ways = [
            Click(f"Along {dashed(r)}", str(Drive(r)), note=prompts.meaning(position, Drive(r)))
            for r in routes
        ]
        if all(driving.alighting(position, route) for route in routes):
            ways.append(Click("Let nobody off", str(Drive(routes[0], keep=True))))
        clicks.append(one_of(_name(position, street), _street(street), "Which way?", ways))
    return Menu("To which street?", clicks)


def _swaps(position: Position) -> Menu:
    empty, clicks = position.empty_streets(), []
    for one in empty:
        others = [
            Click(_name(position, other), str(Swap(*sorted((one, other)))), spot=_street(other))
            for other in empty
            if other != one
        ]
        clicks.append(one_of(_name(position, one), _street(one), "With which?", others))
    return Menu("Swap which street?", [*clicks, Click("Swap nothing", "done")])


def _single(position: Position, order: Order) -> Click:
    match order:
        case Start(street):
            return Click(_name(position, street), str(order), spot=_street(street))
        case Take(card):
            place = FACE_UP if card == DECK else position.shown.index(card)
            spot, note = Spot("board", picture.on_offer(place)), prompts.meaning(position, order)
            return Click(f"Take {card}", str(order), spot=spot, note=note)
    return Click("Take nothing", str(order))


def _name(position: Position, street: int) -> str:
    return f"{street} {position.streets[street]}"


def _street(street: int) -> Spot:
    return Spot("board", picture.stretch(street))
