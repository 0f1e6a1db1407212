"""What a moderator may change in a game of BUS. None of it touches the deck."""

from games.rules.adjusting import (
    RULE,
    Adjustment,
    Amount,
    Field,
    OneOf,
    check_differs,
    seat_of,
    seats,
)
from games.rules.refusal import Refusal
from games.rules.wording import count, who
from games.titles.bus_cards.position import Position, Step, colours

MAX_SCORE = 99


def _scores(position: Position) -> list[Field]:
    players = seats(range(len(position.players)))
    return [OneOf("seat", "Player", players), Amount("points", "Score", 0, MAX_SCORE)]


def _set_score(position: Position, seat: str, points: int) -> list[str]:
    player = position.players[seat_of(seat)]
    before = position.points(player)
    check_differs(before, points)
    player.awarded += points - before
    return [f"{who(seat_of(seat))}'s score went from {before} to {points}."]


def _buses(position: Position) -> list[Field]:
    started = [seat for seat, player in enumerate(position.players) if player.at]
    streets = {str(number): f"{number} ({kind})" for number, kind in position.streets.items()}
    return [OneOf("seat", "Whose bus", seats(started)), OneOf("street", "To street", streets)]


def _move_bus(position: Position, seat: str, street: str) -> list[str]:
    number = seat_of(seat)
    player = position.players[number]
    check_differs(player.at, int(street))
    if number == position.mover and position.step is not Step.DRIVE:
        raise Refusal(RULE, f"{who(number)} is in the middle of a turn there. Let it end first.")
    before, player.at, player.left_from = player.at, int(street), None
    return [f"{who(number)}'s bus was moved from {before} to {street}."]


def _passengers(position: Position, *, are_riding: bool) -> list[Field]:
    """Offers the passengers on the cards aboard who are still riding, or else who got off."""
    options = {
        f"{colour} of {card}": f"The {colour} of {card}, on {who(seat)}'s bus"
        for seat, player in enumerate(position.players)
        for card, riding in player.aboard.items()
        for colour in colours(card)
        if (colour in riding) == are_riding
    }
    return [OneOf("passenger", "Passenger", options)]


def _find(position: Position, passenger: str) -> tuple[int, str, str]:
    colour, card = passenger.split(" of ")
    seat = next(seat for seat, player in enumerate(position.players) if card in player.aboard)
    return seat, card, colour


def _let_off(position: Position, passenger: str) -> list[str]:
    seat, card, colour = _find(position, passenger)
    player = position.players[seat]
    player.aboard[card].remove(colour)
    report = [f"The {colour} passenger of {card} was let off {who(seat)}'s bus."]
    if not player.aboard[card]:
        del player.aboard[card]
        player.delivered.append(card)
        report.append(f"That delivered it, for {count(position.cards[card].points, 'point')}.")
    return report


def _put_back(position: Position, passenger: str) -> list[str]:
    seat, card, colour = _find(position, passenger)
    position.players[seat].aboard[card] = colours(card)
    return [f"The {colour} passenger of {card} was put back on {who(seat)}'s bus."]


ADJUSTMENTS = (
    Adjustment(
        "score", "Change a score", "set the score of {seat} to {points}", _scores, _set_score
    ),
    Adjustment("bus", "Move a bus", "move the bus of {seat} to {street}", _buses, _move_bus),
    Adjustment(
        "let-off",
        "Let a passenger off",
        "let off the {passenger}",
        lambda position: _passengers(position, are_riding=True),
        _let_off,
    ),
    Adjustment(
        "put-back",
        "Put a passenger back on the bus",
        "put back the {passenger}",
        lambda position: _passengers(position, are_riding=False),
        _put_back,
    ),
)
