"""A few whole turns for the player to move, each with its outcome."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby

from games.rules.view import Choice, Prompt
from games.rules.wording import count, dashed, listed
from games.titles.bus import bot, moves, prompts, rounds
from games.titles.bus.board import STATIONS
from games.titles.bus.orders import Build, Line, Order, Passenger, Ride
from games.titles.bus.position import Action, Position

MOST_TURNS = 4
MOST_SINGLE_ORDERS = 8  # A turn of one order lists them all, up to this many.


def prompt(position: Position) -> Prompt:
    legal, duty = rounds.legal(position), position.duties[0] if position.duties else None
    if duty is None or duty.action is Action.CLOCK:
        choices = [Choice(str(order), prompts.meaning(position, order)) for order in legal]
        return Prompt(prompts.task(position), choices, notes=prompts.notes(position))
    is_whole = duty.action is Action.PASSENGERS or (
        duty.left == 1 and len(legal) <= MOST_SINGLE_ORDERS
    )
    if duty.action is Action.PASSENGERS:
        turns = list(_arrivals(min(duty.left or 0, position.supply)))
    else:
        turns = [[order] for order in legal] if is_whole else list(_different(position, legal))
    choices = [Choice(_written(turn), _outcome(position, turn)) for turn in turns]
    return Prompt(prompts.task(position), choices, is_whole, prompts.notes(position))


def _arrivals(number: int) -> Iterator[list[Order]]:
    one, other = map(Passenger, STATIONS)
    for moved in range(number + 1):
        yield [*[one] * (number - moved), *[other] * moved]


def _different(position: Position, legal: Sequence[Order]) -> Iterator[list[Order]]:
    """Each turn is what the bot would do without the orders of the earlier ones."""
    used: set[Order] = set()
    turns = 0
    for first in sorted(legal, key=lambda order: bot.rating(position, order), reverse=True):
        if first not in used and turns < MOST_TURNS:
            turn, ahead = [first], position.copy()
            duty = ahead.duties[0]
            moves.apply(ahead, first)
            while ahead.duties and ahead.duties[0] is duty:
                ways = rounds.legal(ahead)
                fresh = [order for order in ways if order not in used] or ways
                turn.append(max(fresh, key=partial(bot.rating, ahead)))
                moves.apply(ahead, turn[-1])
            used.update(turn)
            turns += 1
            yield turn


def _written(turn: Sequence[Order]) -> str:
    if not (lines := [order for order in turn if isinstance(order, Line)]):
        return ", ".join(f"{order} x{n}" if n > 1 else str(order) for order, n in _runs(turn))
    chains: list[list[int]] = []
    for line in lines:
        if chains and chains[-1][-1] == line.start:
            chains[-1].append(line.end)
        else:
            chains.append([line.start, line.end])
    return ", ".join(f"line {dashed(chain)}" for chain in chains)


def _runs(turn: Sequence[Order]) -> list[tuple[Order, int]]:
    return [(order, len(list(same))) for order, same in groupby(turn)]


def _outcome(position: Position, turn: Sequence[Order]) -> str:
    served = set(position.players[position.mover].line)
    rivals = {
        c for seat, p in enumerate(position.players) if seat != position.mover for c in p.line
    }
    match turn[0]:
        case Ride():
            return f"for {count(len(turn), 'point')}"
        case Line():
            ends = (
                c for order in turn if isinstance(order, Line) for c in (order.start, order.end)
            )
            return _reach(position, [c for c in dict.fromkeys(ends) if c not in served])
    places = [
        o.crossing if isinstance(o, Build) else o.station
        for o in turn
        if isinstance(o, Build | Passenger)
    ]
    if not (served or rivals):
        return ""
    own, theirs = (sum(place in line for place in places) for line in (served, rivals))
    return f"with {own or 'none'} on your line, and {theirs or 'none'} on another"


def _reach(position: Position, gained: Sequence[int]) -> str:
    found = Counter(
        station=sum(crossing in STATIONS for crossing in gained),
        passenger=sum(map(position.passengers, gained)),
        building=sum(len(position.buildings[crossing]) for crossing in gained),
    )
    things = listed(count(number, noun) for noun, number in found.items() if number)
    if not gained:
        return "to reach no new crossing"
    return f"to reach {things or 'no passenger or building yet'}"
