"""The course of the game: setting up, one round after another, and the end."""

from random import Random

from games.rules.chesapeake import privates, shares, trains
from games.rules.chesapeake.components import (
    BANK,
    CHARTERS,
    MARKET,
    PRIVATES,
    STARTING_CASH,
    TRAINS,
)
from games.rules.chesapeake.position import Auction, Company, CompanyTurn, Player, Position, Round
from games.rules.contract import Setup, Standing, standings
from games.rules.rails.network import Station
from games.rules.record import Settings
from games.rules.refusal import BadSetting
from games.rules.wording import listed, who

AFTER_OPERATING = "after-operating"
NO_RANKING = "no-ranking"


def deal(settings: Settings, chance: Random | None) -> Settings:
    if "vanderbilt" in settings:
        codes = {code.replace("&", ""): code for code in CHARTERS}
        written = settings["vanderbilt"].upper().replace(" ", "")
        return {**settings, "vanderbilt": codes.get(written, written)}
    if chance is None:
        raise BadSetting("vanderbilt", 'The header needs a "vanderbilt:" line, with P6\'s company.')
    return {**settings, "vanderbilt": chance.choice(list(CHARTERS))}


def set_up(setup: Setup) -> Position:
    seats, vanderbilt = setup.seats, setup.settings["vanderbilt"]
    if vanderbilt not in CHARTERS:
        raise BadSetting("vanderbilt", f'"vanderbilt:" takes {listed(CHARTERS, "or")}.')
    if setup.settings.get("selling", AFTER_OPERATING).lower() != AFTER_OPERATING:
        raise BadSetting("selling", f'Write "selling: {AFTER_OPERATING}", or leave the line out.')
    if setup.settings.get(NO_RANKING, "yes").lower() != "yes":
        raise BadSetting(NO_RANKING, f'Write "{NO_RANKING}: yes", or leave the line out.')
    return Position(
        players=[Player(STARTING_CASH[seats]) for _ in range(seats)],
        companies={
            name: Company(name, [0] * seats, 30 if seats == 2 and name != vanderbilt else 20)
            for name in CHARTERS
        },
        vanderbilt=vanderbilt,
        sell_after_operating="selling" in setup.settings,
        is_ranked=NO_RANKING not in setup.settings,
        bank=BANK - seats * STARTING_CASH[seats],
        auction=Auction(list(PRIVATES), {private: {} for private in PRIVATES}),
        depot=[kind for kind, train in TRAINS.items() for _ in range(train.count or 0)],
    )


def begin_stock_round(position: Position) -> list[str]:
    position.round, position.turn = Round.STOCK, None
    position.stock_rounds += 1
    position.turns += 1
    position.seat, position.passes = position.priority, 0
    return [f"Stock round {position.stock_rounds} began, with {who(position.seat)} first."]


def end_stock_round(position: Position) -> list[str]:
    report = []
    for company in position.on_the_market():
        if company.floated and not company.pool and not company.ipo:
            position.move_marker(company, MARKET.up(company.cell))
            report.append(f"{company.name} is sold out, and now stands at ${company.price}.")
    for player in position.players:
        player.sold.clear()
    position.round = Round.OPERATING
    position.operating_rounds, position.rounds_in_set = 0, position.phase_rules.rounds
    return report + next_company(position)


def next_company(position: Position) -> list[str]:
    """Begin the next company's turn, going on to the next round if none is left in this one."""
    report: list[str] = []
    while not position.still_to_operate:
        if position.operating_rounds == position.rounds_in_set:
            return report + _end_set(position)
        position.operating_rounds += 1
        report.append(f"Operating round {position.stock_rounds}.{position.operating_rounds} began.")
        report += privates.pay_income(position)
        position.still_to_operate = [c.name for c in position.on_the_market() if c.floated]
    company = position.companies[position.still_to_operate.pop(0)]
    position.turn = CompanyTurn(company.name)
    position.turns += 1
    if not company.stations:
        charter = CHARTERS[company.name]
        company.stations = 1
        home = position.stations.setdefault(charter.home, [])
        home.append(Station(company.name, charter.home_side))
        report.append(f"{company.name} placed its home station on {charter.home}.")
    return report


def _end_set(position: Position) -> list[str]:
    if position.bank_is_broken:
        return end(position, "The bank is broken")
    return trains.export(position) + begin_stock_round(position)


def end(position: Position, reason: str) -> list[str]:
    position.round, position.turn = Round.OVER, None
    return [f"{reason}, so the game is over."]


def result(position: Position) -> list[Standing]:
    seats = range(len(position.players))
    return standings([shares.worth(position, seat) for seat in seats], [() for _ in seats])
