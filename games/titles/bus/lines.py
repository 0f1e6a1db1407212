"""The line rules: where a player's next marker may go."""

from games.rules.refusal import Refusal
from games.rules.wording import listed
from games.titles.bus.board import CROSSINGS, STREETS, street
from games.titles.bus.orders import Line
from games.titles.bus.position import LINE_MARKERS, Player, Position


def extensions(position: Position, seat: int) -> list[Line]:
    player = position.players[seat]
    if not player.line:
        return [Line(low, high) for low, high in STREETS]
    if len(player.streets) == LINE_MARKERS:
        return []
    return [Line(end, to) for end in player.ends for to in _ways_on(position, player, end)]


def _ways_on(position: Position, player: Player, end: int) -> list[int]:
    own = player.streets
    ways = [to for to in CROSSINGS[end].neighbours if street(end, to) not in own]
    taken = {each for anyone in position.players for each in anyone.streets}
    if all(street(end, to) in taken for to in ways):
        return ways
    return [to for to in ways if street(end, to) not in taken or position.may_follow(end, to)]


def checked(position: Position, seat: int, order: Line) -> Line:
    """Returns the order in canonical form, or raises `Refusal` if it breaks a line rule."""
    player, start, end = position.players[seat], order.start, order.end
    if end not in CROSSINGS[start].neighbours:
        raise Refusal(
            "Lines follow streets",
            f"No street joins {start} and {end}. "
            f"From {start}, streets lead to {listed(CROSSINGS[start].neighbours)}.",
        )
    if not player.line:
        return Line(*street(start, end))
    if order.reversible and start not in player.ends and end in player.ends:
        start, end = end, start
    if street(start, end) in player.streets:
        raise Refusal("A line uses a street once", f"Your line already runs along {start}-{end}.")
    if start not in player.ends:
        raise Refusal(
            "A line grows from its ends",
            f"Your line ends at {listed(player.ends)}, not at {start}.",
        )
    ways = _ways_on(position, player, start)
    if end not in ways:
        raise Refusal(
            "Empty streets come first",
            f"Another line runs along {start}-{end}, and a street from {start} is still empty. "
            f"From there you may go to {listed(ways, 'or')}.",
        )
    return Line(start, end)


def extend(player: Player, order: Line) -> None:
    if not player.line:
        player.line.append(order.start)
    elif player.line[-1] != order.start:  # If both ends are here, extend the one that came last.
        player.line.reverse()
    player.line.append(order.end)
