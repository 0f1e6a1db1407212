"""The bot's guesses about what is to come."""

from games.rules.eighteen import privates, shares, trains
from games.rules.eighteen.position import SHARE, Company, Position
from games.rules.eighteen.promise import distance
from games.rules.eighteen.rails.atlas import Hex

LONGEST_VIEW = 6  # Operating rounds.


def rounds_left(position: Position) -> float:
    """How many operating rounds the bank will last, at the present rate."""
    a_round = sum(earnings(position, c) for c in position.companies.values() if c.floated)
    return max(position.bank / max(a_round, 1), position.phase_rules.rounds)


def earnings(position: Position, company: Company) -> float:
    """What its next runs may bring."""
    stops = [min(position.design.trains[kind].stops, 9) for kind in company.trains]
    by_stop = 22 + 4 * list(position.design.phases).index(position.phase)
    guess = by_stop * (sum(stops) or min(position.design.trains[coming(position)].stops, 7))
    return 0.8 * company.revenue + 0.2 * guess if company.revenue and stops else 0.7 * guess


def prospects(position: Position, name: str) -> float:
    """How much there is to earn near a company's home, on a scale of about 0 to 100."""
    network, home = position.network, position.atlas.hexes[position.design.charters[name].home]

    def worth(at: Hex) -> float:
        face = network.face(at)
        stops = [max(stop.pays("yellow"), 20 if stop.slots else 8) for stop in face.stops]
        return max(stops) - face.cost / 8

    others = (at for at in position.atlas.hexes.values() if at.stop_bits and at is not home)
    return worth(home) + sum(worth(at) / distance(home, at) ** 2.5 for at in others)


def own_privates(position: Position, seat: int) -> int:
    """The most that a company could pay this seat for its privates."""
    owned = position.players[seat].privates
    free = (code for code in owned if not privates.power(position, code).obstacle_to_sale(position))
    return sum(2 * position.design.privates[code].price for code in free)


def coming(position: Position) -> str:
    return trains.in_the_bank(position)[0]


def trains_until_rust(position: Position, kind: str) -> int | None:
    """How many must leave the bank before this kind rusts. None if it never does."""
    phases = position.design.phases
    killer = next((name for name, phase in phases.items() if phase.rusts == kind), None)
    if killer is None:
        return None
    if killer in position.depot:
        return position.depot.index(killer) + 1
    # It is dear, and so is bought late.
    return len(position.depot) + 1


def is_doomed(position: Position, company: Company, within: int = 3) -> bool:
    """Whether it has no train, or will have none once this many more are bought."""
    lives = [trains_until_rust(position, kind) for kind in company.trains]
    return all(life is not None and life <= within for life in lives)


def next_price(position: Position, company: Company) -> int:
    """What the train that it needs next will cost."""
    if not company.trains:
        return trains.cheapest(position)
    lives = [trains_until_rust(position, kind) or 0 for kind in company.trains]
    kind = [*position.depot, *trains.in_the_bank(position)[-1:]][
        min(max(lives), len(position.depot))
    ]
    return position.design.trains[kind].price


def liability(position: Position, company: Company, within: int = 3) -> int:
    """What its president may soon have to put in."""
    if not (company.floated and is_doomed(position, company, within)):
        return 0
    return max(next_price(position, company) - company.cash, 0)


def exposure(position: Position, seat: int) -> int:
    """How far what this seat may have to put in is beyond all that it could raise."""
    total = -position.players[seat].cash
    for company in position.on_the_market():
        most = shares.most_for_sale(position, seat, company)
        if company.president == seat:
            lead = company.holdings[seat] - shares.rival_holding(company, seat)
            most, total = min(most, lead // SHARE), total + liability(position, company)
        total -= most * company.price
    return total


def share_gain(position: Position, company: Company) -> float:
    """What a share may gain while it is held: its dividends, and the rise of its price."""
    market, rounds = position.design.market, min(rounds_left(position), LONGEST_VIEW)
    paying = (
        rounds - (not company.trains) - 0.7 * bool(company.trains and liability(position, company))
    )
    if (
        company.trains
        and company.operated
        and company.revenue == 0
        and not position.surveyor(company).has_route()
    ):
        paying /= 3
    cell = company.cell
    for _ in range(round(rounds - paying)):
        cell = market.left(cell)
    for _ in range(round(paying)):
        cell = market.right(cell)
    return paying * earnings(position, company) / 10 + market.price(cell) - company.price
