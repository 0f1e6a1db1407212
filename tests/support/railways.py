"""Positions of 18Chesapeake that several tests start from."""

from itertools import cycle

from games.rules.eighteen import rounds
from games.rules.eighteen.position import CompanyTurn, Round
from games.rules.eighteen.rails.network import Station
from games.rules.eighteen.title import RailwayTitle
from games.rules.registry import TITLES
from tests.support.records import Table

RAILWAYS = {slug: title for slug, title in TITLES.items() if isinstance(title, RailwayTitle)}

HEADER = "title: 18chesapeake\nplayers: Ann, Ben, Cy\nvanderbilt: C&A\n\n"

AUCTION = """\
Ann: buy P1
Ben: buy P2
Cy: buy P3
Ann: buy P4
Ben: buy P5
Cy: buy P6; par C&A 70
"""

# Ann floats B&O and Ben LV. B&O is then to operate.
FIRST_STOCK_ROUND = (
    "Ann: par B&O 95\nBen: par LV 80\nCy: pass\n"
    + "Ann: buy B&O\nBen: buy LV\nCy: pass\n" * 3
    + "Ann: pass\nBen: buy LV\nCy: pass\nAnn: pass\nBen: pass\n"
)

# It is phase 3, and B&O is to operate with two 2s. Ann owns P1 and P4, Ben P2 and P5, Cy P3.
SECOND_SET = """\
Ann: lay G7 9 NE-SW; train 2 x2; done
Ben: lay J2 57 NE-SW; train 2 x4; done
Cy: pass
Ann: pass
Ben: pass
Ann: lay F8 X1 NE-NW; run; pay; train 3; done
Ben: run; pay; done
Cy: pass
Ann: pass
Ben: pass
"""

OPERATING = HEADER + AUCTION + FIRST_STOCK_ROUND
PHASE_3 = OPERATING + SECOND_SET


def operating(name, seat=0, *, cash=0, trains=(), **facts):
    """A table at which this company is to operate, with whatever else is set on the position."""
    table = Table(OPERATING)
    position, company = table.position, table.position.companies[name]
    position.round, position.turn = Round.OPERATING, CompanyTurn(name)
    company.president, company.cash, company.trains = seat, cash, list(trains)
    for fact, value in facts.items():
        setattr(position, fact, value)
    return table


def stations(**hexes):
    return {
        name: [Station(company) for company in companies.split()]
        for name, companies in hexes.items()
    }


def random_standing_order(rng, match, seat):
    """Any kind, whether or not it makes sense for the seat."""
    position = match.position
    company = rng.choice(position.on_the_market() or [position.companies["PRR"]]).name
    return rng.choice(
        [
            f"bid P{rng.randint(1, 6)} up to {rng.randrange(20, 240, 5)}",
            rng.choice(["pass", "pass", "pass", "pass regardless"])
            if position.stock_rounds != 1
            else "next done",
            f"buy {company}",
            f"buy {company} {rng.choice(['ipo', 'pool'])} up to {rng.randint(1, 6)}0%",
            f"run {company} and {rng.choice(['pay', 'withhold'])}",
            f"plan {company}: run; pay; train {rng.choice('23456D')}",
            f"accept P{rng.randint(1, 6)} at {rng.randint(1, 200)}",
            f"next {rng.choice(match.legal())} unless {rng.choice(['anything', company])} changes",
        ]
    )


def bought_in_turn(slug, privates, header=""):
    """Ann, Ben and Cy each take the cheapest private in turn."""
    buyers = zip(cycle(("Ann", "Ben", "Cy")), range(1, privates + 1))
    lines = "".join(f"{name}: buy P{number}\n" for name, number in buyers)
    return f"title: {slug}\nplayers: Ann, Ben, Cy\n{header}\n{lines}"


# In each it is Ann's turn in the first stock round. She owns P1 and P4, Ben P2 and P5, Cy the rest.
SHIKOKU = bought_in_turn("1889", 6)
BARONS = bought_in_turn("1830", 6) + "Cy: par B&O 100\n"
OFF_THE_RAILS = bought_in_turn("18chesapeake-otr", 6, "vanderbilt: C&A\n") + "Cy: par C&A 100\n"


def started(table, name, holdings, *, cell=None, pool=0, cash=0, trains=()):
    """Floats a company by decree. Whoever holds most is its president."""
    position, company = table.position, table.position.companies[name]
    company.par, company.floated, company.cash, company.trains = 100, True, cash, list(trains)
    company.holdings, company.pool, company.ipo = list(holdings), pool, 100 - sum(holdings) - pool
    company.president = holdings.index(max(holdings))
    position.move_marker(company, cell or position.design.market.par_cells[100])
    position.stock_rounds = 2
    return table


def to_operate(table, *names, phase="2"):
    position = table.position
    position.round, position.still_to_operate, position.phase = Round.OPERATING, list(names), phase
    position.operating_rounds, position.rounds_in_set = 1, 2
    position.depot = [kind for kind in position.depot if kind >= phase]
    for step in position.design.operating_round:
        step.at_round_start(position)
    rounds.next_company(position)
    return table
