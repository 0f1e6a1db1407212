"""Purchases from another player, or from their company, which wait for their answer."""

from games.rules.eighteen.orders import ANSWERS, Order, Word
from games.rules.eighteen.position import Offer, Position, Round
from games.rules.eighteen.steps.step import Interlude, Played, Step
from games.rules.refusal import Refusal
from games.rules.view import Choice
from games.rules.wording import who


class Offering(Step):
    def propose(self, position: Position, offer: Offer) -> list[str]:
        if offer.seller == position.turn_holder:
            return self.close(position, offer)
        position.offer, price = offer, position.money(offer.price)
        return [f"{buyer(position)} offered {who(offer.seller)} {price} for {goods(offer)}."]

    def is_for(self, offer: Offer) -> bool:
        raise NotImplementedError

    def close(self, position: Position, offer: Offer) -> list[str]:
        raise NotImplementedError


def buyer(position: Position) -> str:
    return position.turn.company if position.turn else who(position.seat)


def goods(offer: Offer) -> str:
    return f"{offer.owner}'s {offer.goods}-train" if offer.owner else offer.goods


def face_value(position: Position, offer: Offer) -> int:
    design = position.design
    return (design.trains if offer.owner else design.privates)[offer.goods].price


class Answering(Interlude):
    def is_owed(self, position: Position) -> bool:
        return position.offer is not None

    def task(self, position: Position) -> str:
        offer = position.offer
        assert offer
        return (
            f"{buyer(position)} offers {position.money(offer.price)} for {goods(offer)}, "
            f"whose face value is {position.money(face_value(position, offer))}."
        )

    def choices(self, position: Position) -> list[Choice]:
        assert position.offer
        accept = Choice(
            "accept", f"to sell, with the money going to {position.offer.owner or 'you'}"
        )
        return [accept, Choice("decline", "to keep it")]

    def legal(self, position: Position) -> list[Order]:
        return [Word.ACCEPT, Word.DECLINE]

    def play(self, position: Position, order: Order) -> Played:
        offer, design = position.offer, position.design
        assert offer
        if order not in ANSWERS:
            terms = f"{buyer(position)} offers {position.money(offer.price)} for {goods(offer)}"
            raise Refusal("Offers", f"{terms}. Accept or decline.")
        position.offer = None
        if order is Word.WITHDRAW:
            return order, [f"{who(position.turn_holder)} withdrew the offer."]
        if order is Word.DECLINE:
            return order, [f"{who(offer.seller)} declined."]
        steps = design.stock_round if position.round is Round.STOCK else design.operating_round
        (maker,) = (step for step in steps if isinstance(step, Offering) and step.is_for(offer))
        return order, [f"{who(offer.seller)} accepted.", *maker.close(position, offer)]
