"""What the player to move is asked to do in the auction and a stock round, or with an offer."""

from games.rules.chesapeake import auction, company_prompt, operating_round, stock_round, trains
from games.rules.chesapeake.components import MARKET, PRIVATES, TRAINS
from games.rules.chesapeake.orders import Bid, BuyPrivate, BuyShare, Par, Sell, Word
from games.rules.chesapeake.position import SHARE, Offer, Position, Round
from games.rules.chesapeake.shares import terms_of_sale
from games.rules.view import Choice, Prompt
from games.rules.wording import listed


def prompt(position: Position) -> Prompt:
    if position.over_limit:
        task = f"{position.over_limit[0]} is above the train limit, and must discard to the pool."
        return Prompt(task, [Choice(str(order)) for order in trains.discards(position)])
    if position.round is Round.AUCTION:
        return _auction(position)
    if position.round is Round.STOCK:
        return _stock_round(position)
    offer = position.operating[0].offer
    return _offer(position, offer) if offer else company_prompt.prompt(position)


def _offer(position: Position, offer: Offer) -> Prompt:
    face = (TRAINS if offer.owner else PRIVATES)[offer.goods].price
    task = (
        f"{position.operating[1].name} offers ${offer.price} for {operating_round.goods(offer)}, "
        f"whose face value is ${face}."
    )
    accept = Choice("accept", f"to sell, with the money going to {offer.owner or 'you'}")
    return Prompt(task, [accept, Choice("decline", "to keep it")])


def _auction(position: Position) -> Prompt:
    legal = auction.legal(position)
    if position.owes_par:
        task = f"With P6 you preside over {position.vanderbilt}, and are to set its par."
        return Prompt(task, [Choice(str(order)) for order in legal])
    choices = []
    for order in legal:
        if isinstance(order, BuyPrivate):
            name, price = PRIVATES[order.private].name, auction.price(position, order.private)
            choices.append(Choice(str(order), f"to take {name} for ${price}"))
    for code in auction.biddable(position):
        bid = Bid(code, auction.lowest_bid(position, code))
        choices.append(Choice(str(bid), f"or more, for {PRIVATES[code].name}"))
    if lot := auction.contested(position):
        task = f"You are to raise your bid on {lot}, or drop out."
        choices.append(Choice("pass", "to drop out of this bidding"))
    else:
        task = "You may buy the cheapest private, or bid on another."
        choices.append(Choice("pass", "to wait"))
    task += f" You have ${auction.free_cash(position, position.seat)} free."
    return Prompt(task, choices, notes=["A bid goes up in steps of $5."])


def _stock_round(position: Position) -> Prompt:
    legal = stock_round.legal(position)
    choices, sales, pars = [], {}, {}
    for order in legal:
        match order:
            case Sell(name, shares):
                sales[name] = shares or 0  # The most that can be sold comes last.
            case Par(name):
                pars[name] = order
            case BuyShare():
                heading = "You can buy one share:"
                choices.append(Choice(str(order), purchase(position, order), heading))
    for name, order in pars.items():
        affordable = listed((f"${par}" for par in MARKET.par_cells if par <= order.price), "or")
        cost = stock_round.par_cost(position.companies[name], 1)
        heading = f"You can start a company at a par of {affordable}, paying for {cost} shares:"
        choices.append(Choice(str(order), heading=heading))
    for name, most in sales.items():
        choices += (_selling(position, name, shares) for shares in sorted({1, most}))
    cash = position.players[position.seat].cash
    if not isinstance(legal[-1], Word):
        task = "You are above the certificate limit, and must sell."
        return Prompt(task, choices, complete=False)
    choices.append(Choice(str(legal[-1]), "to end your turn", "Or:" if choices else ""))
    notes = []
    if sales:
        notes.append('To buy after a sale, put your purchase in place of "done".')
    return Prompt(f"It is your turn to trade, with ${cash}.", choices, not (sales or pars), notes)


def _selling(position: Position, name: str, shares: int) -> Choice:
    order, after = Sell(name, shares), position.copy()
    stock_round.apply(after, order)
    end = "" if stock_round.must_sell(after) else f", {Word.DONE}"
    heading = "You can sell one share, or up to the most shown:"
    return Choice(f"{order}{end}", terms_of_sale(position, name, shares), heading)


def purchase(position: Position, order: BuyShare) -> str:
    company = position.companies[order.company]
    meaning = f"for ${stock_round.cost(company, order.source)}"
    if not stock_round.removes_a_share(position, company, order.source):
        return meaning
    if company.pool == SHARE:
        return "to pay nothing and get NOTHING: the pool's last share leaves the game"
    return f"{meaning}, and another pool share leaves the game"
