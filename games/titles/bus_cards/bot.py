"""The practice bot. It plans two drives ahead, and never looks into the deck."""

from statistics import mean

from games.titles.bus_cards import driving, moves, town
from games.titles.bus_cards.orders import DECK, Drive, Order, Start, Swap, Take
from games.titles.bus_cards.position import STOP, Position, Step, colours
from games.titles.bus_cards.town import Route

Load = dict[str, set[str]]  # Who still rides, by card.

FULL_LOAD = 3
PICK_UP = 2.0  # What ending on a stop is worth, in points, to a bus with room.
LATER = 0.6  # What a point next turn is worth now.


def choose(position: Position) -> Order:
    orders = moves.legal(position)
    if position.step is Step.DRIVE:
        orders = [Drive(route) for route in driving.distinct_routes(position)]
    return max(orders, key=lambda order: rating(position, order))


def rating(position: Position, order: Order) -> float:
    player, streets = position.player, position.streets
    load = {card: set(riding) for card, riding in player.aboard.items()}
    at = player.at or 0
    match order:
        case Start(street):
            return max(_prospect(position, streets, street, _with({}, c)) for c in position.shown)
        case Take(card):
            if len(load) > FULL_LOAD:
                return -1
            cards = _unseen(position) if card == DECK else [card]
            return 1 + mean(_prospect(position, streets, at, _with(load, c)) for c in cards)
        case Drive(route):
            gain, left = _after(position, streets, load, route)
            if position.turns_left is not None:  # Only whole deliveries count now.
                return sum(position.cards[card].points for card in load if card not in left)
            return gain + LATER * _prospect(position, streets, route[-1], left)
        case Swap(one, other):
            swapped = streets | {one: streets[other], other: streets[one]}
            return _prospect(position, swapped, at, load) - 0.5
    return _prospect(position, streets, at, load)


def _with(load: Load, card: str) -> Load:
    return load | {card: set(colours(card))}


def _unseen(position: Position) -> list[str]:
    """Returns the cards in the deck, as any player could work them out from those seen."""
    seen = {*position.shown, *(c for p in position.players for c in (*p.aboard, *p.delivered))}
    return [card for card in position.cards if card not in seen]


def _after(
    position: Position, streets: dict[int, str], load: Load, route: Route
) -> tuple[float, Load]:
    """What a drive gains, at half a card's points for each passenger, and who is left aboard."""
    passed = {streets[street] for street in route}
    gain = sum(position.cards[c].points * len(riding & passed) / 2 for c, riding in load.items())
    left = {card: riding - passed for card, riding in load.items() if riding - passed}
    if streets[route[-1]] == STOP and position.shown and len(left) < FULL_LOAD:
        gain += PICK_UP
    return gain, left


def _prospect(position: Position, streets: dict[int, str], at: int, load: Load) -> float:
    """Rates the best next drive, less a little for the distance to the nearest goal."""
    speed = min((position.cards[card].speed for card in load), default=position.empty_speed)
    wanted = {colour for riding in load.values() for colour in riding} or {STOP}
    nearest = next(len(r) for r in town.routes(at, 4) if streets[r[-1]] in wanted)
    best = max(_after(position, streets, load, route)[0] for route in town.routes(at, speed))
    return best - 0.1 * nearest
