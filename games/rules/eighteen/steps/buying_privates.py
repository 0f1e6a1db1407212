"""Buying a player's private."""

from games.rules.eighteen import privates
from games.rules.eighteen.orders import BuyPrivate, Order
from games.rules.eighteen.position import Offer, Position
from games.rules.eighteen.steps.offers import Offering, buyer
from games.rules.eighteen.steps.step import Played
from games.rules.refusal import Refusal
from games.rules.wording import listed, who


class PrivateSale(Offering):
    kinds = (BuyPrivate,)

    def obstacle(self, position: Position) -> Refusal | None:
        """What stops any private from being bought now."""
        raise NotImplementedError

    def prices(self, position: Position, private: str) -> range:
        raise NotImplementedError

    def wrong_price(self, position: Position, private: str) -> Refusal:
        raise NotImplementedError

    def for_sale(self, position: Position) -> dict[str, range]:
        """The privates that could be bought now, with the prices that could be paid."""
        if self.obstacle(position):
            return {}
        owned = sorted(private for player in position.players for private in player.privates)
        free = (p for p in owned if not privates.power(position, p).obstacle_to_sale(position))
        return {private: prices for private in free if (prices := self.prices(position, private))}

    def takes_an_amount(self, position: Position) -> bool:
        return bool(self.for_sale(position))

    def play(self, position: Position, order: Order) -> Played:
        assert isinstance(order, BuyPrivate)
        private, seller = order.private, position.owner_of(order.private)
        power = privates.power(position, private)
        if obstacle := self.obstacle(position) or power.obstacle_to_sale(position):
            raise obstacle
        if seller is None:
            raise Refusal("Privates are bought from players", f"No player owns {private}.")
        prices = self.prices(position, private)
        if order.price is None or order.price not in prices:
            refusal = self.wrong_price(position, private)
            if prices:
                wanted = order.price or position.design.privates[private].price
                refusal.instead = (
                    str(BuyPrivate(private, min(max(wanted, prices[0]), prices[-1]))),
                )
            raise refusal
        return order, self.propose(position, Offer(seller, private, order.price))

    def is_for(self, offer: Offer) -> bool:
        return not offer.owner

    def close(self, position: Position, offer: Offer) -> list[str]:
        seller, price = position.players[offer.seller], position.money(offer.price)
        taker = position.operating[1] if position.turn else position.players[position.seat]
        seller.privates.remove(offer.goods)
        taker.privates.append(offer.goods)
        taker.cash -= offer.price
        seller.cash += offer.price
        return [f"{buyer(position)} bought {offer.goods} from {who(offer.seller)} for {price}."]


class BuyingPrivates(PrivateSale):
    """A company may do this at any point of its turn, so no step before it is ever owed."""

    def obstacle(self, position: Position) -> Refusal | None:
        if position.phase in (phases := position.design.privates_sell_in):
            return None
        rule = f"Companies buy privates in phases {listed(phases)}"
        return Refusal(rule, f"It is phase {position.phase}.")

    def prices(self, position: Position, private: str) -> range:
        face = position.design.privates[private].price
        return range(face // 2, min(2 * face, position.operating[1].cash) + 1)

    def wrong_price(self, position: Position, private: str) -> Refusal:
        face, money = position.design.privates[private].price, position.money
        company = position.operating[1]
        return Refusal(
            "Half to twice the price",
            f"Name a price for {private} from {money(face // 2)} to {money(2 * face)}. "
            f"{company.name} has {money(company.cash)}.",
        )

    def close(self, position: Position, offer: Offer) -> list[str]:
        position.operating[0].power = ""
        report = super().close(position, offer)
        privates.power(position, offer.goods).at_sale(position, offer.seller)
        return report


def for_sale(position: Position) -> dict[str, range]:
    """What the company or player whose turn it is could buy."""
    design = position.design
    steps = design.operating_round if position.turn else design.stock_round
    sales = (step.for_sale(position) for step in steps if isinstance(step, PrivateSale))
    return next(sales, {})
