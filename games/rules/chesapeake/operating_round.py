"""A company's turn: its steps in order, and the offers that wait for another player."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy

from games.rules.chesapeake import (
    buying_trains,
    emergency,
    privates,
    rounds,
    running,
    stations,
    track,
)
from games.rules.chesapeake.orders import (
    ANSWERS,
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
from games.rules.chesapeake.position import Offer, Position, Step
from games.rules.refusal import Refusal
from games.rules.wording import who


def legal(position: Position) -> Iterator[Order]:
    """Yields the legal orders, including those of later steps, which skip optional ones."""
    turn = position.operating[0]
    if turn.offer:
        yield from (Word.ACCEPT, Word.DECLINE)
        return
    if turn.step is Step.TRACK:
        yield from (track.canonical(*option) for option in track.options(position))
        if track.owes_second_tile(position):
            return
    if turn.step <= Step.STATION:
        yield from stations.options(position)
    if running.must_run(position):
        yield RunTrains()
    elif turn.step is Step.DIVIDEND:
        yield from (Word.PAY, Word.WITHHOLD)
    else:
        ahead = at_train_step(position)
        yield from buying_trains.options(ahead)
        yield from emergency.options(ahead) if emergency.must_buy(ahead) else [Word.DONE]


def has_offer_to_make(position: Position) -> bool:
    """Whether there is an order with a free amount, which `legal` cannot list."""
    turn, company = position.operating
    if turn.offer or track.owes_second_tile(position):
        return False
    buys_trains = turn.step is not Step.DIVIDEND and not running.must_run(position)
    return bool(privates.for_sale(position, company)) or (
        buys_trains and bool(buying_trains.from_others(position))
    )


def at_train_step(position: Position) -> Position:
    """Previews the position at the train step of a company with no run. Do not modify it."""
    turn, company = position.operating
    if turn.step is Step.TRAINS:
        return position
    ahead = copy(position)
    ahead.turn, ahead.companies = copy(turn), position.companies | {company.name: copy(company)}
    running.earn_nothing(ahead)
    return ahead


def apply(position: Position, order: Order) -> tuple[Order, list[str]]:
    turn, company = position.operating
    if turn.offer:
        return order, _answer(position, turn.offer, order)
    if track.owes_second_tile(position) and not isinstance(order, Lay):
        raise track.second_tile_first(position)
    match order:
        case Lay():
            _check_not_past(position, Step.TRACK)
            return track.lay(position, order)
        case Token():
            _check_not_past(position, Step.STATION)
            return stations.place(position, order)
        case RunTrains():
            _check_not_past(position, Step.RUN)
            return running.run(position, order)
        case Word.PAY | Word.WITHHOLD:
            _check_not_past(position, Step.DIVIDEND)
            if turn.step is not Step.DIVIDEND:
                instead = ("run", str(order)) if running.must_run(position) else ()
                raise Refusal("Dividends follow a run", f"{company.name} has not run.", instead)
            return order, running.pay(position) if order is Word.PAY else running.withhold(position)
        case BuyPrivate():
            return order, _propose(position, privates.checked_offer(position, company, order))
        case BuyTrainFrom():
            _check_has_run(position)
            return order, _propose(position, buying_trains.checked_offer(position, order))
        case BuyTrain() | Sell() | Word.BANKRUPT | Word.DONE:
            _check_has_run(position)
            with _passing_to_trains(position) as report:
                order, more = _at_trains(position, order)
            return order, report + more
        case Word.PASS:
            raise Refusal(
                'A company ends its turn with "done"',
                'To skip a step, just give the order for a later one. "pass" could mean either.',
                ("done",) if Word.DONE in legal(position) else (),
            )
    raise Refusal(
        "An operating round", f"It is {company.name}'s turn, and that is no order for it."
    )


def _at_trains(position: Position, order: Order) -> tuple[Order, list[str]]:
    company = position.operating[1]
    match order:
        case BuyTrain():
            return buying_trains.buy(position, order)
        case Sell():
            return emergency.sell(position, order)
        case Word.BANKRUPT:
            return order, emergency.go_bankrupt(position)
    if emergency.must_buy(position):
        raise Refusal("A company with a route needs a train", f"{company.name} must buy one.")
    report = [f"{company.name} ended its turn with ${company.cash}."]
    return order, report + rounds.next_company(position)


def _check_not_past(position: Position, step: Step) -> None:
    turn = position.operating[0]
    if turn.step > step:
        raise Refusal(
            "The steps of a turn",
            f"They are track, station, run, dividend and trains, and {turn.company} is past "
            f"the {step.name.lower()} step.",
        )


def _check_has_run(position: Position) -> None:
    turn, company = position.operating
    if turn.step is Step.DIVIDEND:
        problem = f"{company.name} must first pay out or withhold its ${company.revenue}."
        raise Refusal("Dividends follow a run", problem)
    if running.must_run(position):
        problem = f"{company.name} has a train and a route, so it runs first."
        raise Refusal("Trains must run", problem)


@contextmanager
def _passing_to_trains(position: Position) -> Iterator[list[str]]:
    """Drops the price of a company with no run before it trades. A refusal undoes the drop."""
    turn, company = position.operating
    if turn.step is Step.TRAINS:
        yield []
        return
    before = copy(turn), copy(company), position.marker_moves
    try:
        yield running.earn_nothing(position)
    except Refusal:
        position.turn, position.companies[company.name], position.marker_moves = before
        raise


def _propose(position: Position, offer: Offer) -> list[str]:
    turn, company = position.operating
    if offer.seller == company.president:
        return _close(position, offer)
    turn.offer = offer
    return [f"{company.name} offered {who(offer.seller)} ${offer.price} for {goods(offer)}."]


def goods(offer: Offer) -> str:
    return f"{offer.owner}'s {offer.goods}-train" if offer.owner else offer.goods


def _answer(position: Position, offer: Offer, order: Order) -> list[str]:
    turn, company = position.operating
    if order not in ANSWERS:
        problem = f"{company.name} offers ${offer.price} for {goods(offer)}. Accept or decline."
        raise Refusal("Offers", problem)
    turn.offer = None
    if order is Word.WITHDRAW:
        return [f"{who(company.president)} withdrew the offer."]
    if order is Word.DECLINE:
        return [f"{who(offer.seller)} declined."]
    return [f"{who(offer.seller)} accepted.", *_close(position, offer)]


def _close(position: Position, offer: Offer) -> list[str]:
    turn, company = position.operating
    if not offer.owner:
        turn.power = ""
        return privates.sell(position, company, offer)
    with _passing_to_trains(position) as report:
        return report + buying_trains.sell(position, offer)
