"""Private companies after the auction: their income, their sale to a company, their closing."""

from games.rules.chesapeake.components import PHASES_FOR_BUYING_PRIVATES, PRIVATES, VANDERBILT
from games.rules.chesapeake.orders import BuyPrivate
from games.rules.chesapeake.position import Company, Offer, Player, Position
from games.rules.refusal import Refusal
from games.rules.wording import listed, who


def pay_income(position: Position) -> list[str]:
    owners: list[tuple[str, Player | Company]] = [
        *((who(seat), player) for seat, player in enumerate(position.players)),
        *position.companies.items(),
    ]
    paid = []
    for name, owner in owners:
        if owner.privates and (income := sum(PRIVATES[each].income for each in owner.privates)):
            position.pay_out(owner, income)
            paid.append(f"${income} to {name}")
    return [f"The privates paid {listed(paid)}."] if paid else []


def price_range(private: str, company: Company) -> range:
    face = PRIVATES[private].price
    return range(face // 2, min(2 * face, company.cash) + 1)


def for_sale(position: Position, company: Company) -> list[str]:
    """Returns the privates that this company could buy now."""
    if position.phase not in PHASES_FOR_BUYING_PRIVATES:
        return []
    owned = sorted(private for player in position.players for private in player.privates)
    return [each for each in owned if each != VANDERBILT and price_range(each, company)]


def checked_offer(position: Position, company: Company, order: BuyPrivate) -> Offer:
    private, seller = order.private, position.owner_of(order.private)
    if position.phase not in PHASES_FOR_BUYING_PRIVATES:
        raise Refusal("Companies buy privates in phases 3 and 4", f"It is phase {position.phase}.")
    if private == VANDERBILT:
        raise Refusal("Vanderbilt stays with a player", f"{private} is never sold to a company.")
    if seller is None:
        raise Refusal("Privates are bought from players", f"No player owns {private}.")
    prices, face = price_range(private, company), PRIVATES[private].price
    if order.price is None or order.price not in prices:
        nearest = [min(max(order.price or face, prices[0]), prices[-1])] if prices else []
        raise Refusal(
            "Half to twice the price",
            f"Name a price for {private} from ${face // 2} to ${2 * face}. "
            f"{company.name} has ${company.cash}.",
            tuple(str(BuyPrivate(private, price)) for price in nearest),
        )
    return Offer(seller, private, order.price)


def sell(position: Position, company: Company, offer: Offer) -> list[str]:
    seller = position.players[offer.seller]
    seller.privates.remove(offer.goods)
    company.privates.append(offer.goods)
    company.cash -= offer.price
    seller.cash += offer.price
    return [f"{company.name} bought {offer.goods} from {who(offer.seller)} for ${offer.price}."]


def close_vanderbilt(position: Position) -> list[str]:
    owner = position.owner_of(VANDERBILT)
    if owner is None:
        return []
    position.players[owner].privates.remove(VANDERBILT)
    return [f"With that, {VANDERBILT} closed."]


def close_all(position: Position) -> None:
    for player in position.players:
        player.privates.clear()
    for company in position.companies.values():
        company.privates.clear()
