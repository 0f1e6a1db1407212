"""Random games that also bid and make offers, which `legal` cannot list."""

from collections import Counter
from random import Random

import pytest

from games.rules.chesapeake.components import ATLAS, CHARTERS, TRAINS
from games.rules.registry import TITLES
from tests.support.records import new_match

TITLE = TITLES["18chesapeake"]


def assert_conserved(position):
    companies = position.companies.values()
    owners = [*position.players, *companies]
    assert position.bank + sum(owner.cash for owner in owners) == 8000
    assert all(owner.cash >= 0 for owner in owners)

    privates = [private for owner in owners for private in owner.privates] + position.auction.unsold
    assert len(set(privates)) == len(privates)
    owned = Counter(
        position.depot + position.pool_trains + [t for c in companies for t in c.trains]
    )
    assert all(owned[kind] <= (train.count or 99) for kind, train in TRAINS.items())
    assert all((position.network.supply(tile) or 0) >= 0 for tile in ATLAS.tiles)

    for company in companies:
        shares = company.ipo + company.pool + sum(company.holdings)
        assert shares == 100 or (len(position.players) == 2 and 0 < shares < 100)
        assert min(company.ipo, company.pool, *company.holdings) >= 0
        assert company.pool <= 50
        assert max(company.holdings) <= 60
        if company.par:
            assert company.holdings[company.president] == max(company.holdings)
            assert max(company.holdings) >= company.presidents_share
        placed = len(list(position.network.cities_of(company.name)))
        assert placed == company.stations <= len(CHARTERS[company.name].station_costs)
        assert position.over_limit or len(company.trains) <= position.phase_rules.limit


@pytest.mark.parametrize("seats", TITLE.seat_counts)
def test_money_shares_and_pieces_are_conserved(seats):
    match, rng, verbs = new_match(TITLE, seats, seats), Random(seats), Counter()
    while match.to_move is not None and verbs.total() < 3000:
        # The bot keeps the game on its feet, so that it gets to the late phases.
        order = str(TITLE.bot(match.position))
        if rng.random() < 0.3:
            orders = [choice.order for choice in match.prompt(match.to_move).choices]
            offers = [each for each in orders if " from " in each or each.startswith("buy P")]
            order = rng.choice(orders + offers * 3)
        for move in match.submit(match.to_move, [order]).moves:
            verbs[move.order.split()[0]] += 1
        assert_conserved(match.position)

    assert match.to_move is None
    assert {"run", "sell"} <= verbs.keys()
    assert verbs["accept"] + verbs["decline"]
