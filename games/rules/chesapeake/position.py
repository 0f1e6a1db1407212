"""The full state of a game of 18Chesapeake."""

from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from typing import ClassVar, Self

from games.rules.chesapeake.components import ATLAS, MARKET, TRAINS, Train
from games.rules.copying import copied
from games.rules.rails.atlas import Atlas
from games.rules.rails.market import Cell
from games.rules.rails.network import Network, Station
from games.rules.rails.routes import Surveyor

SHARE = 10  # Per cent.


class Round(StrEnum):
    AUCTION = "auction"
    STOCK = "stock"
    OPERATING = "operating"
    OVER = "over"


class Step(IntEnum):
    """How far a company's turn has got."""

    TRACK = 1
    STATION = 2
    RUN = 3
    DIVIDEND = 4
    TRAINS = 5


@dataclass
class Player:
    cash: int
    privates: list[str] = field(default_factory=list)
    sold: list[str] = field(default_factory=list)  # Companies sold in this stock round.


@dataclass
class Company:
    name: str
    holdings: list[int]  # Per cent, by seat.
    presidents_share: int
    ipo: int = 100
    pool: int = 0
    par: int = 0
    president: int = 0  # This and `cell` mean nothing until there is a par.
    cell: Cell = (0, 0)
    arrived: int = 0  # This orders the markers in one cell. The earliest lies on top.
    floated: bool = False
    operated: bool = False
    cash: int = 0
    trains: list[str] = field(default_factory=list)
    privates: list[str] = field(default_factory=list)
    stations: int = 0
    revenue: int | None = None  # This is what it earned in its last turn.

    @property
    def price(self) -> int:
        return MARKET.price(self.cell)


@dataclass
class Auction:
    unsold: list[str]  # The cheapest first.
    bids: dict[str, dict[int, int]]  # By private and seat.
    discount: int = 0  # Only the first private is discounted.
    stalls: int = 0  # This counts the times that all the players have passed.


@dataclass
class Offer:
    seller: int
    goods: str  # A private, or a kind of train.
    price: int
    owner: str = ""  # The company whose train it is.


@dataclass
class CompanyTurn:
    company: str
    step: Step = Step.TRACK
    has_laid: bool = False
    has_placed: bool = False
    power: str = ""  # A private whose second tile, or station, would come next.
    last_share_sold: int = 0  # This is the share price of the president's last emergency sale.
    offer: Offer | None = None


@dataclass
class Run:
    company: str
    routes: list[tuple[str, ...]]


@dataclass
class Position:
    atlas: ClassVar[Atlas] = ATLAS  # An earlier version of the rules can have its own.

    players: list[Player]
    companies: dict[str, Company]
    vanderbilt: str
    sell_after_operating: bool
    bank: int
    auction: Auction
    depot: list[str]  # The bank's trains, in order of sale. Diesels never run out.
    pool_trains: list[str] = field(default_factory=list)
    tiles: dict[str, tuple[str, int]] = field(default_factory=dict)
    stations: dict[str, list[Station]] = field(default_factory=dict)
    last_run: Run | None = None
    phase: str = "2"
    bank_is_broken: bool = False
    marker_moves: int = 0

    round: Round = Round.AUCTION
    stock_rounds: int = 0
    operating_rounds: int = 0  # This counts the rounds begun in this set.
    rounds_in_set: int = 0
    turns: int = 0
    priority: int = 0
    # In the auction and a stock round.
    seat: int = 0
    passes: int = 0
    has_sold: bool = False
    owes_par: bool = False
    # In an operating round.
    turn: CompanyTurn | None = None
    still_to_operate: list[str] = field(default_factory=list)
    # At any time.
    over_limit: list[str] = field(default_factory=list)
    is_ranked: bool = True  # Whether players are told which tiles and stations add most.

    @property
    def to_move(self) -> int | None:
        return None if self.round is Round.OVER else self.mover

    @property
    def mover(self) -> int:
        if self.over_limit:
            return self.companies[self.over_limit[0]].president
        if self.turn is None:
            return self.seat
        if self.turn.offer:
            return self.turn.offer.seller
        return self.companies[self.turn.company].president

    @property
    def operating(self) -> tuple[CompanyTurn, Company]:
        assert self.turn
        return self.turn, self.companies[self.turn.company]

    @property
    def phase_rules(self) -> Train:
        return TRAINS[self.phase]

    @property
    def network(self) -> Network:
        return Network(self.atlas, self.tiles, self.stations)

    def copy(self) -> Self:
        return copied(self)

    def surveyor(self, company: Company) -> Surveyor:
        return Surveyor(self.network, company.name, self.phase_rules.colour)

    def after(self, seat: int) -> int:
        return (seat + 1) % len(self.players)

    def on_the_market(self) -> list[Company]:
        """The companies that have a par, in the order in which they would operate."""
        started = [company for company in self.companies.values() if company.par]
        return sorted(started, key=lambda company: (MARKET.rank(company.cell), company.arrived))

    def move_marker(self, company: Company, cell: Cell) -> None:
        if cell != company.cell:
            self.marker_moves += 1
            company.cell, company.arrived = cell, self.marker_moves

    def pay_out(self, payee: Player | Company, amount: int) -> None:
        """Pays from the bank, which goes into debt once it is broken."""
        payee.cash += amount
        self.bank -= amount
        self.bank_is_broken |= self.bank < 0

    def pay_in(self, payer: Player | Company, amount: int) -> None:
        payer.cash -= amount
        self.bank += amount

    def owner_of(self, private: str) -> int | None:
        """Returns the seat that owns a private, or None if no player does."""
        owners = (seat for seat, player in enumerate(self.players) if private in player.privates)
        return next(owners, None)
