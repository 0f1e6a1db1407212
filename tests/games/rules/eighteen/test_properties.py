"""Random games that also bid and make offers, which `legal` cannot list."""

from collections import Counter
from random import Random

import pytest

from tests.support.railways import RAILWAYS
from tests.support.records import new_match


def assert_conserved(position):
    design, companies = position.design, position.companies.values()
    owners = [*position.players, *companies]
    assert position.bank + sum(owner.cash for owner in owners) == design.bank
    assert all(owner.cash >= 0 for owner in owners)

    privates = [private for owner in owners for private in owner.privates] + position.auction.unsold
    assert len(set(privates)) == len(privates)
    owned = Counter(
        position.depot + position.pool_trains + [t for c in companies for t in c.trains]
    )
    assert all(owned[kind] <= (train.count or 99) for kind, train in design.trains.items())
    assert all((position.network.supply(tile) or 0) >= 0 for tile in design.atlas.tiles)

    for company in companies:
        shares = company.ipo + company.pool + sum(company.holdings)
        assert shares == 100 or (len(position.players) == 2 and 0 < shares < 100)
        assert min(company.ipo, company.pool, *company.holdings) >= 0
        assert company.pool <= 50 or len(position.players) == 2
        assert max(company.holdings) <= 60 or design.market.orange
        if company.par:
            assert company.holdings[company.president] == max(company.holdings)
            assert max(company.holdings) >= company.presidents_share
        placed = len(list(position.network.cities_of(company.name)))
        assert placed == company.stations <= len(design.charters[company.name].station_costs)
        assert position.over_limit or len(company.trains) <= position.phase_rules.limit


@pytest.mark.parametrize(
    "seats", [2, *(pytest.param(n, marks=pytest.mark.slow) for n in (3, 4, 5, 6))]
)
@pytest.mark.parametrize("slug", RAILWAYS)
def test_money_shares_and_pieces_are_conserved(slug, seats):
    title = RAILWAYS[slug]
    match, rng, verbs = new_match(title, seats, seats), Random(seats), Counter()
    while (seat := match.to_move) is not None and verbs.total() < 4000:
        # The bot keeps the game on its feet, so that it gets to the late phases.
        order, other = str(title.bot(match.position)), rng.randrange(seats)
        if rng.random() < 0.02 and (choices := match.out_of_turn(other)):
            seat, order = other, rng.choice(choices).order
        elif rng.random() < 0.3:
            clicks = list(title.clicks(match.position, ()).leaves())
            click = rng.choice(clicks + 9 * [each for each in clicks if each.amounts])
            order = (
                f"{click.order} {rng.choice(click.amounts[:50])}" if click.amounts else click.order
            )
        for move in match.submit(seat, [order]).moves:
            verbs[move.order.split()[0]] += 1
        assert_conserved(match.position)

    assert match.to_move is None
    assert {"run", "sell"} <= verbs.keys()
    assert verbs["accept"] + verbs["decline"]
