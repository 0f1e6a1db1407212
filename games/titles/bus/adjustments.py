"""What a moderator may change in a game of Bus."""

from games.rules.adjusting import Adjustment, Amount, Field, OneOf, check_differs, seat_of, seats
from games.rules.wording import count, who
from games.titles.bus import rounds
from games.titles.bus.board import CROSSINGS
from games.titles.bus.position import MAX_BUSES, Position

SUPPLY = "the supply"
MAX_SCORE = 99


def _player(position: Position) -> OneOf:
    return OneOf("seat", "Player", seats(range(len(position.players))))


def _set_score(position: Position, seat: str, points: int) -> list[str]:
    player = position.players[seat_of(seat)]
    check_differs(player.score, points)
    before, player.score = player.score, points
    player.scored_at = position.last_scored_at + 1
    return [f"{who(seat_of(seat))}'s score went from {before} to {points}."]


def _set_buses(position: Position, seat: str, buses: int) -> list[str]:
    """Sets a player's buses. A marker that is being resolved keeps the power it began with."""
    player = position.players[seat_of(seat)]
    check_differs(player.buses, buses)
    before, player.buses = player.buses, buses
    return [f"{who(seat_of(seat))} went from {count(before, 'bus', 'buses')} to {buses}."]


def _places(position: Position) -> list[Field]:
    origins = {SUPPLY: f"The supply ({position.supply} left)"} if position.supply else {}
    for crossing in CROSSINGS:
        if here := position.passengers(crossing):
            origins[str(crossing)] = f"Crossing {crossing} ({count(here, 'passenger')})"
    goals = {str(crossing): f"Crossing {crossing}" for crossing in CROSSINGS}
    return [OneOf("origin", "From", origins), OneOf("goal", "To", goals | {SUPPLY: "The supply"})]


def _move_passenger(position: Position, origin: str, goal: str) -> list[str]:
    """Moves a passenger, preferring one who is not indoors, to the street at `goal`."""
    check_differs(origin, goal)
    if origin == SUPPLY:
        position.supply -= 1
    else:
        (position.waiting if position.waiting[int(origin)] else position.inside)[int(origin)] -= 1
    if goal == SUPPLY:
        position.supply += 1
    else:
        position.waiting[int(goal)] += 1
    # The marker that is being resolved may now have nobody left to add or to carry.
    after = rounds.resolve(position) if position.duties else []
    return [f"Someone was moved from {origin} to {goal}.", *after]


ADJUSTMENTS = (
    Adjustment(
        "score",
        "Change a score",
        "set the score of {seat} to {points}",
        lambda p: [_player(p), Amount("points", "Score, before time stones", 0, MAX_SCORE)],
        _set_score,
    ),
    Adjustment(
        "passenger",
        "Move a passenger",
        "move a passenger from {origin} to {goal}",
        _places,
        _move_passenger,
    ),
    Adjustment(
        "buses",
        "Change a player's buses",
        "set the buses of {seat} to {buses}",
        lambda p: [_player(p), Amount("buses", "Buses", 1, MAX_BUSES)],
        _set_buses,
    ),
)
