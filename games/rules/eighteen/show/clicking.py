"""Playing by clicks, in the auction and a stock round: on a private or a company."""

from collections.abc import Sequence

from games.rules import drawing
from games.rules.contract import Move
from games.rules.contract.menu import Click, Menu, Spot, grouped
from games.rules.eighteen import moves, shares
from games.rules.eighteen.orders import BuyPrivate, BuyShare, Order, Par, Sell, Word
from games.rules.eighteen.position import Position, Round
from games.rules.eighteen.rails import tile_picture
from games.rules.eighteen.show import company_clicking, holdings_picture, pictures, prompts
from games.rules.eighteen.steps import auction, stock_round
from games.rules.view import Choice
from games.rules.wording import count


def menu(position: Position, latest: Sequence[Move]) -> Menu:
    if moves.interlude(position):
        return Menu("", [_click(choice) for choice in prompts.prompt(position).choices])
    if position.round is Round.OPERATING:
        return company_clicking.menu(position, latest)
    spots = {name: Spot("holdings", row) for name, row in holdings_picture.rows(position).items()}
    legal = moves.legal(position)
    offered = _auction if position.round is Round.AUCTION else _stock_round
    words = [Click(order.title(), str(order)) for order in legal if isinstance(order, Word)]
    return Menu("", [*offered(position, legal, spots), *words])


def _click(choice: Choice) -> Click:
    label, image = choice.order[0].upper() + choice.order[1:], choice.picture
    return Click(label, choice.order, note=choice.meaning, image=image.svg if image else "")


def _auction(position: Position, legal: Sequence[Order], spots: dict[str, Spot]) -> list[Click]:
    money = position.money
    clicks = []
    for code in (order.private for order in legal if isinstance(order, BuyPrivate)):
        note = f"{position.design.privates[code].name}, for {money(auction.price(position, code))}"
        clicks.append(Click(f"Buy {code}", f"buy {code}", spot=spots[code], note=note))
    for code, amounts in auction.biddable(position).items():
        note = f"{position.design.privates[code].name}, from {money(amounts[0])}"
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
                then=Menu(
                    position.design.charters[name].name,
                    [_trade(position, order) for order in orders],
                ),
                spot=spots.get(name),
                image=drawing.icon(
                    32, tile_picture.badge((0, 0), pictures.badge(position, name), 30)
                ),
                note=position.money(company.price) if company.par else "",
                heading="Trade" if company.par else "Start a company",
            )
        )
    clicks.sort(key=lambda click: click.heading, reverse=True)
    return [
        *clicks,
        *(company_clicking.privates(position) if moves.takes_an_amount(position) else ()),
    ]


def _trade(position: Position, order: BuyShare | Par | Sell) -> Click:
    money = position.money
    match order:
        case BuyShare(_, source):
            label = f"Buy from the {shares.place_name(source)}"
            note = prompts.purchase(position, order)
        case Par(name, par):
            label = f"Par at {money(par)}"
            note = f"for {money(stock_round.par_cost(position.companies[name], par))}"
        case Sell(name, number):
            label = f"Sell {count(number or 0, 'share')}"
            note = shares.terms_of_sale(position, name, number or 0)
    return Click(label, str(order), note=note)
