"""A position of 18Chesapeake in words and figures, which must be complete without the pictures."""

from collections.abc import Container, Sequence
from itertools import groupby

from games.rules.chesapeake import auction, holdings_picture, pictures, shares, stations, trains
from games.rules.chesapeake.components import CERTIFICATE_LIMIT, CHARTERS, PRIVATES, TRAINS
from games.rules.chesapeake.grammar import GRAMMAR
from games.rules.chesapeake.orders import BuyShare, Lay, Par, Sell, Token
from games.rules.chesapeake.position import Company, Position, Round
from games.rules.contract import Move
from games.rules.rails.tiles import side_names
from games.rules.view import Section, Table, View
from games.rules.wording import count, listed


def view(position: Position, names: Sequence[str], latest: Sequence[Move]) -> View:
    orders = [order for move in latest for order in GRAMMAR.parse(move.order)]
    traded = {order.company for order in orders if isinstance(order, BuyShare | Par | Sell)}
    stage, started = _stage(position), position.on_the_market()

    shown = [holdings_picture.draw(position, names, stage, traded)]
    shown += [pictures.the_market(position, traded)] if started else []
    # The map comes first in an operating round, and last otherwise.
    shown.insert(0 if position.turn else len(shown), pictures.the_map(position, hexes_of(latest)))

    tables = [_players(position, names), _companies(started)]
    holders = [_holders(c, names) for c in position.companies.values() if c.ipo < 100]
    sections = [
        Section("The auction", _auction(position, names)),
        Section("Who holds what", holders),
        Section("The privates", _privates(position, names)),
        Section("The bank", _bank(position, names)),
        on_the_map(position),
    ]
    return View(stage, shown, [t for t in tables if t.rows], [s for s in sections if s.lines])


def hexes_of(moves: Sequence[Move]) -> list[str]:
    orders = (order for move in moves for order in GRAMMAR.parse(move.order))
    return sorted({order.hex for order in orders if isinstance(order, Lay | Token)})


def _stage(position: Position) -> str:
    match position.round:
        case Round.AUCTION:
            return "Private auction"
        case Round.STOCK:
            return f"Stock round {position.stock_rounds}"
        case Round.OPERATING:
            this = f"{position.stock_rounds}.{position.operating_rounds}"
            return f"Operating round {this}: {position.operating[1].name}"
    return "Game over"


def _players(position: Position, names: Sequence[str]) -> Table:
    limit = CERTIFICATE_LIMIT[len(names)]
    rows = []
    for seat, name in enumerate(names):
        cash, worth = position.players[seat].cash, shares.worth(position, seat)
        if position.auction.unsold:
            rows.append([name, f"${cash}", f"${auction.free_cash(position, seat)}"])
        else:
            certificates = f"{shares.certificates(position, seat)} of {limit}"
            rows.append([name, f"${cash}", certificates, f"${worth}"])
    rest = ["Free of bids"] if position.auction.unsold else ["Certificates", "Worth"]
    return Table("Players", ["Player", "Cash", *rest], rows)


def _companies(started: Sequence[Company]) -> Table:
    rows = [
        [
            company.name,
            f"${company.price}",
            f"${company.cash}" if company.floated else "not yet",
            "+".join(company.trains) or "none",
            "none" if company.revenue is None else f"${company.revenue}",
        ]
        for company in started
    ]
    return Table("Companies", ["Company", "Price", "Cash", "Owns", "Last run"], rows)


def _auction(position: Position, names: Sequence[str]) -> list[str]:
    lines = []
    for code in position.auction.unsold:
        private = PRIVATES[code]
        bids = sorted(position.auction.bids[code].items(), key=lambda bid: -bid[1])
        facts = [f"pays ${private.income} a round"]
        facts += [f"blocks {listed(private.blocks)}"] if private.blocks else []
        facts += [f"gives {private.power}"] if private.power else []
        line = f"For ${auction.price(position, code)}, {code} ({private.name}) {listed(facts)}."
        offers = listed(f"{names[seat]} ${amount}" for seat, amount in bids)
        lines.append(f"{line} Standing: {offers}." if bids else line)
    if lines:
        lines.append(f"The presidency with P6 is {position.vanderbilt}'s.")
    return lines


def _holders(company: Company, names: Sequence[str]) -> str:
    seats = sorted(
        range(len(names)), key=lambda seat: (-company.holdings[seat], seat != company.president)
    )
    parts = []
    for seat in seats:
        if held := company.holdings[seat]:
            role = " (president)" if company.par and seat == company.president else ""
            parts.append(f"{names[seat]} {held}%{role}")
    if company.ipo and company.par:
        parts.append(f"the IPO {company.ipo}% at ${company.par}")
    if company.pool:
        parts.append(f"the pool {company.pool}%")
    return f"{company.name} is held by {listed(parts)}."


def _privates(position: Position, names: Sequence[str]) -> list[str]:
    owners = [(names[seat], player.privates) for seat, player in enumerate(position.players)]
    owners += [(company.name, company.privates) for company in position.companies.values()]
    return [f"{name} owns {listed(sorted(owned))}." for name, owned in owners if owned]


def _bank(position: Position, names: Sequence[str]) -> list[str]:
    rules = position.phase_rules
    on_sale = [
        f"the {kind} at ${TRAINS[kind].price} ({position.depot.count(kind) or 'plenty'} left)"
        for kind in trains.in_the_bank(position)
    ]
    lines = [
        f"It has ${position.bank}" + (", and is broken." if position.bank_is_broken else "."),
        f"This is phase {position.phase}: {rules.colour} tiles, {rules.limit} trains at most.",
        f"On sale: {listed(on_sale)}.",
    ]
    if discarded := listed(sorted(position.pool_trains)):
        lines.append(f"Discarded and on sale at face value: {discarded}.")
    if position.turn:
        lines.append(f"This set has {count(position.rounds_in_set, 'operating round')}.")
    if position.turn and position.still_to_operate:
        lines.append(f"Still to operate: {listed(position.still_to_operate)}.")
    return [*lines, f"The priority is {names[position.priority]}'s."]


def on_the_map(position: Position, hexes: Container[str] | None = None) -> Section:
    """The stations and tiles, of these hexes or of all."""
    network, lines = position.network, []
    for company in position.on_the_market():
        cities = [at.name for at, _ in network.cities_of(company.name)]
        if any(hexes is None or name in hexes for name in cities):
            price = stations.next_cost(company)
            spare = len(CHARTERS[company.name].station_costs) - company.stations
            more = f"{spare} more, the next at ${price}" if price else "no more"
            lines.append(f"{company.name} has stations on {listed(cities)}, with {more}.")
    tiled = [at for at in position.atlas.hexes.values() if at.name in position.tiles]
    tiled = [at for at in tiled if hexes is None or at.name in hexes]
    for column, some in groupby(tiled, lambda at: at.name[0]):
        faces = [(at.name, network.face(at)) for at in some]
        laid = [
            f"{name} has {f.tile} ({' '.join(sorted(map(side_names, f.joins)))})"
            for name, f in faces
        ]
        lines.append(f"Column {column}: {', '.join(laid)}.")
    return Section("On the map", lines)
