"""What the player to move is asked to do, and the words to do it in."""

from games.rules.wording import count, listed
from games.titles.bus import rounds
from games.titles.bus.orders import Choose, Clock, Order, Pass
from games.titles.bus.position import MAX_BUSES, SPACE_LETTERS, Action, Position

_SEVERAL = "Send them all in one reply."


def task(position: Position) -> str:
    if not position.duties:
        or_pass = " or pass" if Pass() in rounds.legal(position) else ""
        left = position.players[position.mover].markers
        return f"You are to place an action marker{or_pass}, and have {left} left."
    duty = position.duties[0]
    owed = duty.left or 0
    match duty.action:
        case Action.LINES:
            ends = position.players[position.mover].ends
            where = f"from an end of your line ({listed(ends, 'or')})" if ends else "on any street"
            return f"You are to lay {count(owed, 'line marker')}, {where}."
        case Action.PASSENGERS:
            passengers = count(min(owed, position.supply), "passenger")
            return f"You are to add {passengers} at the stations."
        case Action.BUILDINGS:
            return f"You are to put up {count(owed, 'building')}."
        case Action.CLOCK:
            return "You hold the clock, and may let it advance or stop it."
        case _:
            return f"You are to carry up to {count(owed, 'passenger')}, to a free {position.clock}."


def meaning(position: Position, order: Order) -> str:
    match order:
        case Choose(action):
            return _worth(position, action)
        case Pass():
            return "to place no more this round"
        case Clock(stop=True):
            ending = ". It is the last, and ends the game" if position.stones == 1 else ""
            return f"to stay at {position.clock} and take a stone, which costs a point{ending}"
        case Clock():
            return f"to move on to {position.clock.following}"
    return ""


def _worth(position: Position, action: Action) -> str:
    """What the next free space of an action would do."""
    seat, space = position.mover, len(position.spaces[action])
    power = position.power(action, seat, space)
    match action:
        case Action.BUS:
            return "to gain a bus" if position.players[seat].buses < MAX_BUSES else "for nothing"
        case Action.CLOCK:
            return "to decide whether time stops"
        case Action.START:
            return "to choose first next round"
        case Action.LINES:
            task = f"lay {count(power, 'line marker')}"
        case Action.PASSENGERS:
            task = f"add {count(min(power, position.supply), 'passenger')}"
        case Action.BUILDINGS:
            task = f"put up {count(power, 'building')}"
        case Action.VROOM:
            task = f"carry up to {count(power, 'passenger')}"
    return f"to {task} (space {SPACE_LETTERS[space]})"


def notes(position: Position) -> list[str]:
    if not position.duties:
        return ["The figures for passengers, buildings and vroom can rise when a bus is gained."]
    duty = position.duties[0]
    several = [_SEVERAL] if (duty.left or 0) > 1 else []
    served = sorted(set(position.players[position.mover].line))
    match duty.action:
        case Action.LINES if not served:
            return ["Name the street by the crossings at its two ends."]
        case Action.LINES if several:
            return ["Name several crossings in a row, joined by dashes, to lay several markers."]
        case Action.BUILDINGS:
            sites = listed(position.open_sites(), "or")
            return [f"You may put a home, an office or a pub at {sites}.", *several]
        case Action.VROOM:
            starts = listed(crossing for crossing in served if position.waiting[crossing])
            ends = listed(crossing for crossing in served if position.vacancies(crossing))
            return [f"They wait at {starts}. There is room at {ends}.", *several]
    return []
