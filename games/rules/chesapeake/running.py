"""Running trains, and what becomes of the revenue."""

from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

from games.rules.chesapeake.components import MARKET, TRAINS
from games.rules.chesapeake.orders import RunTrains, WrittenRoute
from games.rules.chesapeake.position import SHARE, Company, Position, Run, Step
from games.rules.chesapeake.track import hex_named
from games.rules.rails.best_routes import Catalogue, best_routes
from games.rules.rails.routes import Route
from games.rules.refusal import Refusal
from games.rules.wording import count, dashed, listed, who

Runs = list[tuple[str, Route]]  # Each route comes with its kind of train.

MAX_WAYS = 30  # At most this many readings are tried of a route that names only its stops.


def must_run(position: Position) -> bool:
    turn, company = position.operating
    return turn.step <= Step.RUN and bool(company.trains) and position.surveyor(company).has_route()


def best(position: Position, company: Company) -> Runs:
    lengths = [TRAINS[kind].stops for kind in company.trains]
    routes = best_routes(position.surveyor(company), lengths)
    return [(kind, route) for kind, route in zip(company.trains, routes, strict=True) if route]


def revenue(runs: Runs) -> int:
    return sum(route.revenue for _, route in runs)


def in_full(runs: Runs) -> RunTrains:
    return RunTrains(tuple(WrittenRoute(kind, route.hexes) for kind, route in runs))


def has_one_route(position: Position, company: Company) -> bool:
    # A three-stop route contains a second, two-stop route, so longer ones need not be listed.
    longest = min(max(TRAINS[kind].stops for kind in company.trains), 3)
    return len(Catalogue(position.surveyor(company), longest)) == 1


def run(position: Position, order: RunTrains) -> tuple[RunTrains, list[str]]:
    turn, company = position.operating
    runs = as_written(position, company, order) if order.routes else best(position, company)
    if not runs:
        lack = "a route" if company.trains else "a train"
        raise Refusal("Nothing to run", f"{company.name} does not have {lack}.")
    turn.step, turn.power = Step.DIVIDEND, ""
    company.revenue = revenue(runs)
    position.last_run = Run(company.name, [route.hexes for _, route in runs])
    each = [f"{dashed(route.stops)} (${route.revenue})" for _, route in runs]
    return in_full(runs), [f"{company.name} earned ${company.revenue}: {listed(each)}."]


def advice(position: Position, order: RunTrains) -> str | None:
    company = position.operating[1]
    earned, most = revenue(as_written(position, company, order)), best(position, company)
    if earned == revenue(most):
        return None
    return (
        f"Your routes earn ${earned}, where ${revenue(most)} was possible, with "
        f'"{in_full(most)}". The word "run" alone always finds the best.'
    )


def as_written(position: Position, company: Company, order: RunTrains) -> Runs:
    try:
        if len(order.routes) > len(company.trains):
            raise _wrong_trains(company)
        routes = _apart([_readings(position, company, each.hexes) for each in order.routes], 0)
        if routes is None:
            raise Refusal("No track twice", "Two of those routes would share a piece of track.")
        return list(zip(_trains_for(company, order, routes), routes, strict=True))
    except Refusal as refusal:
        refusal.instead = (str(RunTrains()),) if must_run(position) else ()
        raise


def _readings(position: Position, company: Company, names: Sequence[str]) -> list[Route]:
    """Returns the route through exactly these hexes, or else every route with these stops."""
    hexes, surveyor = [hex_named(position, name) for name in names], position.surveyor(company)
    try:
        return [surveyor.checked(names)]
    except Refusal as refusal:
        why = refusal
    # A place such as Pittsburgh covers two hexes.
    places = [
        [each.name for each in position.atlas.hexes.values() if each.place == at.place]
        if at.place
        else [at.name]
        for at in hexes
    ]
    if any(b.name not in a.side_to for a, b in pairwise(hexes)):
        problem = f"No track calls at just {listed(names)}, in that order. Name every stop."
        why = Refusal("Routes follow track", problem)
    readings = []
    for way in islice(surveyor.through(places), MAX_WAYS):
        try:
            readings.append(surveyor.checked(way))
        except Refusal as refusal:
            why = refusal
    if not readings:
        raise why
    return sorted(readings, key=lambda route: len(route.hexes))


def _apart(readings: Sequence[list[Route]], used: int) -> list[Route] | None:
    """Picks one reading of each route so that no two share track, or returns None."""
    if not readings:
        return []
    for route in readings[0]:
        if not route.borders & used:
            rest = _apart(readings[1:], used | route.borders)
            if rest is not None:
                return [route, *rest]
    return None


def _trains_for(company: Company, order: RunTrains, routes: Sequence[Route]) -> Iterator[str]:
    """Yields each route's train: the one that it names, or else the shortest that will do."""
    spare = sorted(company.trains)
    for kind in filter(None, (written.train for written in order.routes)):
        if kind not in spare:
            raise _wrong_trains(company)
        spare.remove(kind)
    for written, route in zip(order.routes, routes, strict=True):
        kind = written.train
        if not kind:
            kind = next((k for k in spare if TRAINS[k].stops >= len(route.stops)), spare[-1])
            spare.remove(kind)
        if len(route.stops) > TRAINS[kind].stops:
            raise Refusal(
                "A train's number is its stops",
                f"A {kind}-train cannot call at {count(len(route.stops), 'stop')}, as on "
                f"{dashed(route.stops)}. Towns and red areas count.",
            )
        yield kind


def _wrong_trains(company: Company) -> Refusal:
    owned = listed(company.trains) or "none"
    return Refusal("One route to a train", f"{company.name} has {owned}.")


def dividends(company: Company, earned: int) -> tuple[list[int], int]:
    """What paying out would give each seat, and the company for its shares in the pool."""
    each = earned // 10
    return [held // SHARE * each for held in company.holdings], company.pool // SHARE * each


def pay(position: Position) -> list[str]:
    company = position.operating[1]
    earned = company.revenue or 0
    to_seats, to_company = dividends(company, earned)
    for player, amount in zip(position.players, to_seats, strict=True):
        position.pay_out(player, amount)
    position.pay_out(company, to_company)
    _end_step(position, paid=True)
    shares = [f"${amount} to {who(seat)}" for seat, amount in enumerate(to_seats) if amount]
    if to_company:
        shares.append(f"${to_company} to itself")
    return [f"{company.name} paid {listed(shares)}. Its price is ${company.price}."]


def withhold(position: Position) -> list[str]:
    company = position.operating[1]
    position.pay_out(company, company.revenue or 0)
    _end_step(position, paid=False)
    return [f"{company.name} withheld ${company.revenue}. Its price is ${company.price}."]


def earn_nothing(position: Position) -> list[str]:
    company = position.operating[1]
    company.revenue = 0
    _end_step(position, paid=False)
    return [f"{company.name} had no run. Its price is ${company.price}."]


def _end_step(position: Position, *, paid: bool) -> None:
    turn, company = position.operating
    position.move_marker(company, (MARKET.right if paid else MARKET.left)(company.cell))
    turn.step, turn.power, company.operated = Step.TRAINS, "", True
