"""The bot's turn with a company."""

from dataclasses import replace
from heapq import nlargest

from games.rules.eighteen import moves, shares, trains
from games.rules.eighteen.bot import outlook
from games.rules.eighteen.orders import (
    BuyPrivate,
    BuyTrain,
    BuyTrainFrom,
    Lay,
    Order,
    RunTrains,
    Sell,
    Token,
    Word,
)
from games.rules.eighteen.position import Company, Position, Stage
from games.rules.eighteen.ranking import Build, Ranking
from games.rules.eighteen.steps import (
    buying_privates,
    buying_trains,
    emergency,
    running,
    stations,
    track,
)

# Only the most promising tiles and stations have their runs worked out. A diesel's take longest.
TRIED, TRIED_WITH_DIESELS = 5, 1


def in_an_interlude(position: Position) -> Order:
    """The oldest train, the first city, or the tile with most track."""

    def track_on(order: Order) -> int:
        return len(track.face_of(position, order).exits) if isinstance(order, Lay) else 0

    return max(moves.legal(position), key=track_on)


def choose(position: Position) -> Order:
    turn, company = position.operating
    if build := _tile(position) or _station(position):
        return build
    if running.must_run(position):
        return RunTrains()
    if turn.stage is Stage.DIVIDEND:
        return Word.WITHHOLD if _must_save(position, company) else Word.PAY
    needed = None if company.trains else _first_train(position, company)
    return needed or _private(position, company) or _another_train(position, company) or Word.DONE


def _spare(position: Position, company: Company) -> int:
    """Its cash, less that for a train which it must buy in this turn."""
    return company.cash - (0 if company.trains else trains.cheapest(position))


def _tried(position: Position) -> int:
    kinds = [*position.operating[1].trains, outlook.coming(position)]
    is_slow = any(position.design.trains[kind].count is None for kind in kinds)
    return TRIED_WITH_DIESELS if is_slow else TRIED


def _tile(position: Position) -> Order | None:
    company, ranking = position.operating[1], Ranking(position, regardless=True)
    options = list(track.options(position))
    if not options:
        return None
    likeliest = nlargest(_tried(position), options, key=lambda option: ranking.promise(*option))

    def merit(lay: Build) -> float:
        strain = lay.cost / 4 if lay.cost > _spare(position, company) else 0
        return lay.now + lay.later + ranking.promise(lay.at, lay.face, lay.order.private) - strain

    best = max(ranking.ranked_lays(likeliest), key=merit)
    return best.order if merit(best) > 0 or track.is_owed(position) else None


def _station(position: Position) -> Order | None:
    company = position.operating[1]

    def pays(token: Token) -> int:
        return position.network.face(position.atlas.hexes[token.hex]).stops[0].pays("gray")

    likeliest = nlargest(_tried(position), stations.options(position), key=pays)
    for station in Ranking(position, regardless=True).ranked_stations(likeliest)[:1]:
        is_useful = station.now + station.later > station.cost / 3
        if is_useful and station.cost <= max(_spare(position, company), 0):
            return station.order
    return None


def _must_save(position: Position, company: Company) -> bool:
    """Withholds if that brings a needed train within reach, or its president cannot pay."""
    if not outlook.liability(position, company, within=2) or outlook.rounds_left(position) <= 3:
        return False
    price, kept = position.design.trains[outlook.coming(position)].price, company.revenue or 0
    return (
        company.cash < price <= company.cash + kept
        or outlook.exposure(position, company.president) > -200
    )


def _another_train(position: Position, company: Company) -> Order | None:
    # Some cash is kept for its president's privates, unless this train lets them be sold.
    kept = outlook.own_privates(position, company.president)
    on_sale = [
        order
        for order in buying_trains.options(position)
        if buying_trains.price(position, order) <= company.cash - kept
        or (
            order.train in position.design.privates_sell_in
            and not trains.has_begun(position, order.train)
        )
    ]
    if not (on_sale and company.trains):
        return None
    now = running.revenue(running.best(position, company))

    def merit(order: BuyTrain) -> float:
        after, life = position.copy(), outlook.trains_until_rust(position, order.train)
        moves.apply(after, order)
        if after.phase != position.phase and _is_ruinous(after, company.president):
            return 0
        if order.train not in company.trains and outlook.is_doomed(position, company):
            return 1 + (life is None)  # It is bought ahead of the rust.
        if any(position.design.trains[kind].count is None for kind in company.trains):
            return 0
        rusting = position.design.phases[order.train].rusts
        fleet = [kind for kind in company.trains if kind != rusting]
        if order.trade_in in fleet:
            fleet.remove(order.trade_in)
        then = running.revenue(
            running.best(position, replace(company, trains=[*fleet, order.train]))
        )
        runs = min(outlook.rounds_left(position), 99 if life is None else life / 2.5)
        return (then - now + 20) * runs / buying_trains.price(position, order) - 0.5

    best = max(on_sale, key=merit)
    return best if merit(best) > 0 else None


def _is_ruinous(position: Position, seat: int) -> bool:
    """Whether a company of this seat has lost its last train, and another would be a strain."""
    own = [company for company in position.on_the_market() if company.president == seat]
    is_bare = any(company.operated and not company.trains for company in own)
    return is_bare and outlook.exposure(position, seat) > -position.players[seat].cash - 300


def _first_train(position: Position, company: Company) -> Order | None:
    on_sale = buying_trains.options(position)
    if on_sale and not emergency.is_short(position):
        return max(on_sale, key=lambda order: buying_trains.price(position, order))
    if not emergency.must_buy(position):
        return None
    for seller, kind, prices in buying_trains.from_others(position):
        if seller.president == company.president and len(seller.trains) > 1:
            return BuyTrainFrom(kind, seller.name, prices[0])
    ways = emergency.options(position)
    if on_sale or Word.BANKRUPT in ways:
        return on_sale[0] if on_sale else Word.BANKRUPT

    def harm(sale: Sell) -> tuple[bool, float, int]:
        sold = position.companies[sale.company]
        is_own = (
            sold.president == company.president and shares.rival_holding(sold, sold.president) > 0
        )
        return is_own, outlook.share_gain(position, sold) / sold.price, -(sale.shares or 0)

    return min((way for way in ways if isinstance(way, Sell)), key=harm)


def _private(position: Position, company: Company) -> Order | None:
    """Sells its president's privates to the company, as dearly as the rules allow."""
    own = position.players[company.president].privates
    is_late = position.design.privates_close_in in position.depot[:2]
    for code, prices in reversed(buying_privates.for_sale(position).items()):
        if code in own and (is_late or prices[-1] >= 1.5 * position.design.privates[code].price):
            return BuyPrivate(code, prices[-1])
    return None
