"""What is in the box: companies, privates, trains, phases, the market and the map."""

import json
from dataclasses import dataclass
from importlib.resources import files

from games.rules.rails.atlas import Atlas
from games.rules.rails.market import Market
from games.rules.rails.tiles import SIDES

BANK = 8000
STARTING_CASH = {2: 1200, 3: 800, 4: 600, 5: 480, 6: 400}
CERTIFICATE_LIMIT = {2: 20, 3: 20, 4: 16, 5: 13, 6: 11}

ATLAS = Atlas(json.loads(files(__package__).joinpath("map.json").read_bytes()))

MARKET = Market(
    rows=[
        [80, 85, 90, 100, 110, 125, 140, 160, 180, 200, 225, 250, 275, 300, 325, 350, 375],
        [75, 80, 85, 90, 100, 110, 125, 140, 160, 180, 200, 225, 250, 275, 300, 325, 350],
        [70, 75, 80, 85, 95, 105, 115, 130, 145, 160, 180, 200],
        [65, 70, 75, 80, 85, 95, 105, 115, 130, 145],
        [60, 65, 70, 75, 80, 85, 95, 105],
        [55, 60, 65, 70, 75, 80],
        [50, 55, 60, 65],
        [40, 45, 50],
    ],
    par_cells={70: (4, 2), 80: (3, 3), 95: (2, 4)},
    yellow=frozenset({(5, 0), (6, 0), (6, 1), (7, 0), (7, 1), (7, 2)}),
)


@dataclass(frozen=True)
class Charter:
    name: str
    home: str
    station_costs: tuple[int, ...]
    home_side: int | None = None  # This picks the city, where the hex has two.


CHARTERS = {
    "PRR": Charter("Pennsylvania Railroad", "F2", (0, 40, 60, 80)),
    "PLE": Charter("Pittsburgh and Lake Erie Railroad", "A3", (0, 40, 60)),
    "SRR": Charter("Strasburg Rail Road", "H4", (0, 40)),
    "B&O": Charter("Baltimore & Ohio Railroad", "H6", (0, 40, 60), SIDES.index("SW")),
    "C&O": Charter("Chesapeake & Ohio Railroad", "G13", (0, 40, 60, 80)),
    "LV": Charter("Lehigh Valley Railroad", "J2", (0, 40)),
    "C&A": Charter("Camden & Amboy Railroad", "J6", (0, 40)),
    "N&W": Charter("Norfolk & Western Railway", "C13", (0, 40, 60)),
}


@dataclass(frozen=True)
class Private:
    name: str
    short_name: str
    price: int
    income: int
    blocks: tuple[str, ...] = ()  # These hexes are closed while a player owns the private.
    power: str = ""


PRIVATES = {
    "P1": Private("Delaware and Raritan Canal", "D&R", 20, 5, ("K3",)),
    "P2": Private(
        "Columbia - Philadelphia Railroad", "C-P", 40, 10, ("H2", "I3"), "two free tiles there"
    ),
    "P3": Private(
        "Baltimore and Susquehanna Railroad", "B&S", 50, 10, ("F4", "G5"), "two free tiles there"
    ),
    "P4": Private(
        "Chesapeake and Ohio Canal", "C&OC", 80, 15, ("D2",), "a tile and a free station there"
    ),
    "P5": Private("Baltimore & Ohio Railroad", "B&OR", 100, 0, power="a share of B&O"),
    "P6": Private("Cornelius Vanderbilt", "CV", 200, 30, power="a free presidency"),
}
TWO_TILE_PRIVATES, CANAL, SHARE_PRIVATE, VANDERBILT = ("P2", "P3"), "P4", "P5", "P6"


@dataclass(frozen=True)
class Train:
    """A kind of train, and the phase that the first of them starts."""

    stops: int
    price: int
    count: int | None
    rusts: str
    limit: int
    colour: str
    rounds: int  # Operating rounds in a set.


DIESEL = "D"
TRAINS = {
    "2": Train(2, 80, 7, "", 4, "yellow", 1),
    "3": Train(3, 180, 6, "", 4, "green", 2),
    "4": Train(4, 300, 5, "2", 3, "green", 2),
    "5": Train(5, 500, 3, "", 2, "brown", 3),
    "6": Train(6, 630, 2, "3", 2, "brown", 3),
    DIESEL: Train(99, 900, None, "4", 2, "gray", 3),
}
EXPORTED = ("2", "3", "4")
TRADED_IN, TRADE_IN_VALUE = ("4", "5", "6"), 200
PHASES_FOR_BUYING_PRIVATES = ("3", "4")
PHASE_THAT_CLOSES_PRIVATES = "5"
PHASES_WITH_DIESELS = ("6", DIESEL)
