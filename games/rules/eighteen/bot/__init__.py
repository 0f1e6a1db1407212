"""The bot of the family. It sees only the position, and so no standing order.

It also stands in for a player who has left. So it makes no offers, sells a presidency only to
escape ruin, and goes bankrupt only when nothing else can be done.
"""

from games.rules.eighteen import moves
from games.rules.eighteen.bot import bidding, operating, trading
from games.rules.eighteen.orders import Order
from games.rules.eighteen.position import Position, Round


def choose(position: Position) -> Order:
    if position.offer:
        return bidding.answer(position, position.offer)
    if position.round is Round.AUCTION:
        return bidding.choose(position)
    if moves.interlude(position):
        return operating.in_an_interlude(position)
    own_turn = operating.choose if position.turn else trading.choose
    return bidding.exchange(position) or own_turn(position)
