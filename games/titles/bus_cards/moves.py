"""The course of a turn, and what each order does. Every check comes before the first change."""

from collections.abc import Sequence
from itertools import combinations

from games.rules.contract import Move, Standing, standings
from games.rules.refusal import Refusal
from games.rules.wording import count, dashed, listed, who
from games.titles.bus_cards import driving
from games.titles.bus_cards.orders import DECK, Done, Drive, DriveTo, Order, Start, Swap, Take
from games.titles.bus_cards.position import DELIVERIES_TO_END, STOP, WORKS, Position, Step, colours
from games.titles.bus_cards.town import ENDS

TASKS = {
    Step.START: "You are to put your bus on a stop, and then take a card.",
    Step.FIRST_TAKE: "You are to take your first passenger card.",
    Step.DRIVE: "You are to drive your bus.",
    Step.TAKE: "You are on a stop, and may take a passenger card.",
    Step.SWAP: "You are at the works, and may swap two streets, once in the game.",
}


def legal(position: Position) -> Sequence[Order]:
    takes = [Take(card) for card in position.shown]
    if position.deck:
        takes.append(Take(DECK))
    match position.step:
        case Step.START:
            return [Start(street) for street in position.streets_of(STOP)]
        case Step.FIRST_TAKE:
            return takes
        case Step.DRIVE:
            return [Drive(route) for route in driving.routes(position)]
        case Step.TAKE:
            return [*takes, Done()]
        case Step.SWAP:
            return [*(Swap(*pair) for pair in combinations(position.empty_streets(), 2)), Done()]


def apply(position: Position, order: Order) -> Move:
    seat, unseen = position.mover, len(position.deck)
    match order, position.step:
        case Start(street), Step.START:
            report = _start(position, street)
        case Take(card), Step.FIRST_TAKE | Step.TAKE:
            order = Take(_card_meant(position, card))
            report = _take(position, order.card) + _end_turn(position)
        case DriveTo() as wish, Step.DRIVE:
            order = driving.chosen_way(position, wish)
            report = _drive(position, order)
        case Drive() as drive, Step.DRIVE:
            driving.check(position, drive)
            report = _drive(position, drive)
        case Swap() as swap, Step.SWAP:
            report = _swap(position, swap) + _end_turn(position)
        case Done(), Step.TAKE | Step.SWAP:
            declined = "took no card" if position.step is Step.TAKE else "swapped nothing"
            report = [f"{who(seat)} {declined}.", *_end_turn(position)]
        case _:
            raise Refusal(
                "Order of a turn", f"That order does not fit this step. {TASKS[position.step]}"
            )
    return Move(seat, str(order), tuple(report), revealed=len(position.deck) < unseen)


def step_after(position: Position, street: int) -> Step | None:
    """What the turn waits for after a drive that ends here."""
    if position.streets[street] == STOP and position.shown:
        return Step.TAKE
    if position.streets[street] == WORKS and not position.player.swapped:
        return Step.SWAP
    return None


def _start(position: Position, street: int) -> list[str]:
    stops = position.streets_of(STOP)
    if street not in stops:
        raise Refusal("A bus starts on a stop", f"The stops are {listed(stops)}, not {street}.")
    position.player.at = street
    position.step = Step.FIRST_TAKE
    return [f"{who(position.mover)} started at the stop on {street}."]


def _card_meant(position: Position, written: str) -> str:
    if written == DECK and position.deck:
        return DECK
    meant = [
        card
        for place, card in enumerate(position.shown, start=1)
        if written == str(place) or set(colours(written)) <= set(colours(card))
    ]
    if len(meant) == 1:
        return meant[0]
    offer = listed(f"{card} ({place})" for place, card in enumerate(position.shown, start=1))
    if meant:
        raise Refusal("More than one card", f"Both face-up cards have {written}: {offer}.")
    deck = "" if position.deck else " The deck is empty."
    raise Refusal("Only cards on offer can be taken", f"Face up: {offer}.{deck}")


def _take(position: Position, card: str) -> list[str]:
    taker = who(position.mover)
    if card == DECK:
        card = position.deck.pop(0)
        report = [f"{taker} drew {card} from the deck."]
    elif position.deck:
        turned_up = position.shown[position.shown.index(card)] = position.deck.pop(0)
        report = [f"{taker} took {card}, and {turned_up} was turned up."]
    else:
        position.shown.remove(card)
        report = [f"{taker} took {card}."]
    position.player.aboard[card] = colours(card)
    return report


def _drive(position: Position, order: Drive) -> list[str]:
    player, driver = position.player, who(position.mover)
    alighting = driving.alighting(position, order.route)
    kept, let_off = f", keeping {listed(alighting)} aboard", f", letting off {listed(alighting)}"
    passengers = (kept if order.keep else let_off) if alighting else ""
    report = [f"{driver} drove from {player.at} along {dashed(order.route)}{passengers}."]
    player.left_from, player.at = player.at, order.route[-1]
    for card, riding in list(player.aboard.items()):
        riding[:] = [colour for colour in riding if order.keep or colour not in alighting]
        if not riding:
            del player.aboard[card]
            player.delivered.append(card)
            points = count(position.cards[card].points, "point")
            report.append(f"{driver} delivered {card} for {points}.")
    if step := step_after(position, player.at):
        position.step = step
        return report
    return report + _end_turn(position)


def _swap(position: Position, order: Swap) -> list[str]:
    one, other, streets = order.one, order.other, position.streets
    if one == other or one not in ENDS or other not in ENDS:
        raise Refusal("A swap takes two streets", f"Name two different ones, 1 to {len(ENDS)}.")
    if busy := [street for street in (one, other) if street not in position.empty_streets()]:
        raise Refusal("Only empty streets are swapped", f"There is a bus on {listed(busy)}.")
    streets[one], streets[other] = streets[other], streets[one]
    position.player.swapped = True
    return [
        f"{who(position.mover)} swapped two streets: "
        f"{one} is now {streets[one]}, and {other} is {streets[other]}."
    ]


def _end_turn(position: Position) -> list[str]:
    report = []
    if position.turns_left is not None:
        position.turns_left -= 1
        if not position.turns_left:
            report = ["That was the last turn, so the game is over."]
    elif len(position.player.delivered) >= DELIVERIES_TO_END:
        position.turns_left = len(position.players)
        delivered = count(len(position.player.delivered), "card")
        report = [f"{who(position.mover)} has delivered {delivered}: everyone has one more turn."]
    position.turns += 1
    position.mover = (position.mover + 1) % len(position.players)
    position.step = Step.DRIVE if position.player.at else Step.START
    return report


def result(position: Position) -> list[Standing]:
    return standings(
        [position.points(player) for player in position.players],
        [(len(player.delivered),) for player in position.players],
    )
