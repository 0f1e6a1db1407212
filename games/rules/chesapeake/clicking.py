"""18Chesapeake by clicks, in the auction and a stock round: on a private or a company."""

from collections.abc import Sequence

from games.rules import drawing
from games.rules.chesapeake import (
    auction,
    company_clicking,
    holdings_picture,
    moves,
    prompts,
    stock_round,
)
from games.rules.chesapeake.components import CHARTERS, PRIVATES
from games.rules.chesapeake.orders import BuyPrivate, BuyShare, Order, Par, Sell, Word
from games.rules.chesapeake.pictures import BADGES
from games.rules.chesapeake.position import Position, Round
from games.rules.chesapeake.shares import terms_of_sale
from games.rules.contract import Move
from games.rules.menu import Click, Menu, Spot, grouped
from games.rules.rails import tile_picture
from games.rules.wording import count


def menu(position: Position, latest: Sequence[Move]) -> Menu:
    if position.over_limit or position.owes_par or (position.turn and position.turn.offer):
        choices = prompts.prompt(position).choices
        labels = [choice.order[0].upper() + choice.order[1:] for choice in choices]
        pairs = zip(labels, choices, strict=True)
        return Menu("", [Click(label, c.order, note=c.meaning) for label, c in pairs])
    if position.round is Round.OPERATING:
        return company_clicking.menu(position, latest)
    spots = {name: Spot("holdings", row) for name, row in holdings_picture.rows(position).items()}
    legal = moves.legal(position)
    offered = _auction if position.round is Round.AUCTION else _stock_round
    words = [Click(order.title(), str(order)) for order in legal if isinstance(order, Word)]
    return Menu("", [*offered(position, legal, spots), *words])


def _auction(position: Position, legal: Sequence[Order], spots: dict[str, Spot]) -> list[Click]:
    clicks = []
    for code in (order.private for order in legal if isinstance(order, BuyPrivate)):
        note = f"{PRIVATES[code].name}, for ${auction.price(position, code)}"
        clicks.append(Click(f"Buy {code}", f"buy {code}", spot=spots[code], note=note))
    for code in auction.biddable(position):
        most = auction.free_cash(position, position.seat, code)
        amounts = range(auction.lowest_bid(position, code), most + 1, auction.BID_STEP)
        note = f"{PRIVATES[code].name}, from ${amounts[0]}"
        label, order = f"Bid on {code}", f"bid {code}"
        clicks.append(Click(label, order, amounts=amounts, spot=spots[code], note=note))
    return clicks


def _stock_round(position: Position, legal: Sequence[Order], spots: dict[str, Spot]) -> list[Click]:
    trades = [order for order in legal if isinstance(order, BuyShare | Par | Sell)]
    clicks = []
    for name, orders in grouped(trades, lambda order: order.company).items():
        company = position.companies[name]
        clicks.append(
            Click(
                name,
                then=Menu(CHARTERS[name].name, [_trade(position, order) for order in orders]),
                spot=spots.get(name),
                image=drawing.icon(32, tile_picture.badge((0, 0), BADGES[name], 30)),
                note=f"${company.price}" if company.par else "",
                heading="Trade" if company.par else "Start a company",
            )
        )
    return sorted(clicks, key=lambda click: click.heading, reverse=True)


def _trade(position: Position, order: BuyShare | Par | Sell) -> Click:
    match order:
        case BuyShare(_, source):
            label = f"Buy from the {'IPO' if source == 'ipo' else source}"
            note = prompts.purchase(position, order)
        case Par(name, par):
            label = f"Par at ${par}"
            note = f"for ${stock_round.par_cost(position.companies[name], par)}"
        case Sell(name, shares):
            label = f"Sell {count(shares or 0, 'share')}"
            note = terms_of_sale(position, name, shares or 0)
    return Click(label, str(order), note=note)
