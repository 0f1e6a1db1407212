"""A position for programs, as `replay --trace` prints it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from games.rules.eighteen.position import Position
from games.rules.eighteen.steps import running


def state(position: Position, names: Sequence[str]) -> dict[str, Any]:
    companies = position.companies.values()
    return {
        "phase": position.phase,
        "bank": position.bank,
        "players": {
            names[seat]: {
                "cash": player.cash,
                "shares": {c.name: c.holdings[seat] for c in companies if c.holdings[seat]},
                "privates": list(player.privates),
            }
            for seat, player in enumerate(position.players)
        },
        "companies": {
            company.name: {
                "president": names[company.president],
                "cash": company.cash,
                "price": company.price,
                "trains": list(company.trains),
                "stations": [at.name for at, _ in position.network.cities_of(company.name)],
                "privates": list(company.privates),
                "pool": company.pool,
            }
            for company in companies
            if company.par
        },
    }


def hints(position: Position) -> dict[str, Any]:
    if position.turn is None or not running.must_run(position):
        return {}
    return {"best_revenue": running.revenue(running.best(position, position.operating[1]))}


def facts(position: Position) -> dict[str, object]:
    """What a player might want to watch, beyond what `state` has."""
    return {
        **{name: replace(company, arrived=0) for name, company in position.companies.items()},
        **{
            name: (position.tiles.get(name), position.stations.get(name))
            for name in position.atlas.hexes
        },
        **{
            code: (position.auction.bids.get(code), position.owner_of(code))
            for code in position.design.privates
        },
        "map": (position.tiles, position.stations),
        "trains": (position.depot, position.pool_trains),
    }
