"""The practice bot: it floats what it can afford, builds towards revenue, and keeps a train."""

from games.rules.chesapeake import (
    auction,
    buying_trains,
    emergency,
    operating_round,
    privates,
    ranking,
    running,
    stations,
    stock_round,
    track,
    trains,
)
from games.rules.chesapeake.components import PRIVATES, TRAINS
from games.rules.chesapeake.orders import (
    Bid,
    BuyPrivate,
    BuyShare,
    Order,
    Par,
    RunTrains,
    Sell,
    Word,
)
from games.rules.chesapeake.position import SHARE, Company, Offer, Position, Round, Step

# The companies with the shortest way to a second stop come first.
FAVOURITES = ("B&O", "C&A", "LV", "PRR", "N&W", "SRR", "C&O", "PLE")
PERMANENT = ("5", "6", "D")


def choose(position: Position) -> Order:
    if position.over_limit:
        return trains.discards(position)[0]
    if position.round is Round.AUCTION:
        return _in_the_auction(position)
    if position.round is Round.STOCK:
        return max(stock_round.legal(position), key=lambda order: _trade_rating(position, order))
    offer = position.operating[0].offer
    return _answer(offer) if offer else _operate(position)


def _in_the_auction(position: Position) -> Order:
    lot = None if position.owes_par else auction.contested(position)
    if lot and lot in auction.biddable(position):
        bid = auction.lowest_bid(position, lot)
        if bid <= 1.25 * PRIVATES[lot].price:
            return Bid(lot, bid)
    return auction.legal(position)[0]


def _answer(offer: Offer) -> Order:
    fair = TRAINS[offer.goods].price if offer.owner else 1.5 * PRIVATES[offer.goods].price
    return Word.ACCEPT if offer.price >= fair else Word.DECLINE


def _trade_rating(position: Position, order: Order) -> float:
    """Rates a stock round order. Ending the turn rates 0."""
    seat, started = position.seat, position.on_the_market()
    mine = [company for company in started if company.president == seat]
    match order:
        case Par(name, par):
            alone = position.players[seat].cash >= 6 * par
            first = not mine and all(c.floated for c in started) and par == 70
            if not (alone or first) or len(mine) > 1 or any(not c.floated for c in mine):
                return -9
            return 3 + par / 100 - FAVOURITES.index(name) / 50
        case BuyShare(name, source):
            company = position.companies[name]
            if stock_round.removes_a_share(position, company, source) and company.pool == SHARE:
                return -9
            if not company.floated:
                return (5 if company in mine else 1.5) - company.ipo / 100
            outlook = (company.revenue or 60) if company.trains or not company.operated else 10
            return outlook / stock_round.cost(company, source) + (0.3 if company in mine else 0)
        case Sell(name, shares):  # The bot sells only when above the certificate limit.
            company = position.companies[name]
            return -(shares or 0) - company.price / 100 - (5 if company in mine else 0)
    return 0


def _operate(position: Position) -> Order:
    turn, company = position.operating
    if turn.step is Step.TRACK and (lays := list(track.options(position))):
        reached = ranking.stops_reached(position, company)
        best = max(lays, key=lambda lay: ranking.promise(position, reached, *lay))
        if track.owes_second_tile(position) or ranking.promise(position, reached, *best) > 0:
            return track.canonical(*best)
    if turn.step <= Step.STATION and company.trains:
        for token in stations.options(position):
            if position.network.face(position.atlas.hexes[token.hex]).stops[0].pays("gray") >= 30:
                return token
    if running.must_run(position):
        return RunTrains()
    if turn.step is Step.DIVIDEND:
        return Word.WITHHOLD if _must_save(position, company) else Word.PAY
    return _shop(operating_round.at_train_step(position), company)


def _must_save(position: Position, company: Company) -> bool:
    coming = TRAINS[trains.in_the_bank(position)[-1]]
    doomed = position.phase >= "4" and not set(company.trains) & set(PERMANENT)
    return doomed and company.cash < coming.price


def _shop(position: Position, company: Company) -> Order:
    on_sale = buying_trains.options(position)
    has_permanent = bool(set(company.trains) & set(PERMANENT))
    wants = len(company.trains) < 2 or (position.phase >= "4" and not has_permanent)
    if on_sale and (not company.trains or (wants and not on_sale[0].trade_in)):
        return on_sale[0]
    if ways := emergency.options(position):
        sales = [way for way in ways if isinstance(way, Sell)]
        if Word.BANKRUPT in ways:
            return Word.BANKRUPT
        return max(sales, key=lambda sale: (sale.company != company.name, sale.shares))
    for private in privates.for_sale(position, company):
        if position.owner_of(private) == company.president:
            return BuyPrivate(private, privates.price_range(private, company)[-1])
    return Word.DONE
