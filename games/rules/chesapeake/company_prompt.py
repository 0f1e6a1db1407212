"""What a company can do with the rest of its turn, step by step."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from games.rules.chesapeake import (
    buying_trains,
    emergency,
    operating_round,
    pictures,
    privates,
    running,
    stations,
    track,
    trains,
)
from games.rules.chesapeake.components import MARKET, TRAINS
from games.rules.chesapeake.orders import BuyPrivate, BuyTrain, BuyTrainFrom, Sell, Word
from games.rules.chesapeake.position import Company, Position, Step
from games.rules.rails.atlas import Hex
from games.rules.rails.tiles import Face, side_names
from games.rules.view import Choice, Prompt
from games.rules.wording import dashed, listed

Option = tuple[Hex, Face, str]

MAX_TILE_CHOICES = 12


def prompt(position: Position) -> Prompt:
    turn, company = position.operating
    lays = list(track.options(position)) if turn.step is Step.TRACK else []
    shown = [pictures.tiles(position, lays)] if lays else []
    choices, tile_lists = _track(position, lays)
    notes = []
    if track.owes_second_tile(position):
        task = f"{company.name} lays the second tile of {turn.power}."
        return Prompt(task, choices, pictures=shown)

    task = f"You are to operate {company.name}, which has ${company.cash}."
    if turn.step <= Step.STATION:
        choices += _stations(position)
    if running.must_run(position) or turn.step is Step.DIVIDEND:
        choices += _run(position)
        if len(company.trains) < position.phase_rules.limit:
            kinds = sorted({*trains.in_the_bank(position), *position.pool_trains})
            on_sale = listed((f'"train {kind}" (${TRAINS[kind].price})' for kind in kinds), "or")
            notes.append(f"After the dividend you could add {on_sale}.")
    else:
        ahead = operating_round.at_train_step(position)
        choices += _trains(ahead)
        task += _warning(ahead)
    choices += _privates(position)
    if turn.step < Step.TRAINS:
        notes.append(
            "A whole turn fits in one reply: a tile, a station, the run, the dividend, trains, and "
            'last "done". Leave out any step that you do not want.'
        )
    return Prompt(task, choices, complete=False, notes=notes + tile_lists, pictures=shown)


def _track(position: Position, lays: Sequence[Option]) -> tuple[list[Choice], list[str]]:
    """Offers each tile as a choice if there are few, or else one example and a list by hex."""
    few = len(lays) <= MAX_TILE_CHOICES
    heading = (
        "You can lay a tile:" if few else "You can lay a tile. All are listed below, and one is:"
    )
    choices = []
    for at, face, private in lays if few else lays[:1]:
        cost = track.cost(position, at, private)
        order = track.by_sides(position, at, face, private)
        choices.append(Choice(str(order), f"for ${cost}" if cost else "", heading))
    notes = []
    for (at, private), here in groupby([] if few else lays, lambda lay: (lay[0], lay[2])):
        ways = [
            " ".join([face.tile, *map(side_names, track.by_sides(position, at, face).joins)])
            for _, face, _ in here
        ]
        cost = track.cost(position, at, private)
        power = f", with {private}" if private else ""
        price = f", for ${cost}" if cost else ""
        notes.append(f"Tiles for {at}{power}{price}: {', '.join(ways)}.")
    return choices, notes


def _stations(position: Position) -> Iterator[Choice]:
    price = stations.next_cost(position.operating[1])
    for token in stations.options(position):
        cost = "for nothing" if token.private else f"for ${price}"
        place = position.atlas.hexes[token.hex].place
        yield Choice(str(token), f"{cost}, in {place}", "You can place a station:")


def _run(position: Position) -> Iterator[Choice]:
    turn, company = position.operating
    if turn.step is Step.DIVIDEND:
        earned, first = company.revenue or 0, ""
        heading = f"The run earned ${earned}:"
    else:
        runs = running.best(position, company)
        earned, first = running.revenue(runs), "run, then "
        routes = listed(f"{dashed(route.stops)} with the {kind}" for kind, route in runs)
        heading = f"As the map stands, the best run earns ${earned}, on {routes}:"
    for order, meaning in dividends(company, earned).items():
        yield Choice(f"{first}{order}", meaning, heading)
    yield Choice(f"{first}pay, then done", "to pay, and buy nothing", heading)


def dividends(company: Company, earned: int) -> dict[Word, str]:
    to_seats, to_company = running.dividends(company, earned)
    rise, fall = (MARKET.price(move(company.cell)) for move in (MARKET.right, MARKET.left))
    gains = f"${earned // 10} a share, ${to_seats[company.president]} to you"
    if to_company:
        gains += f", ${to_company} to {company.name}"
    return {
        Word.PAY: f"for {gains}, and a price of ${rise}",
        Word.WITHHOLD: f"for ${earned} to {company.name}, and a price of ${fall}",
    }


def train_price(company: Company, order: BuyTrain) -> str:
    price = buying_trains.price(order)
    yours = f", ${price - company.cash} of it yours" if price > company.cash else ""
    return f"for ${price}{yours}"


def _trains(position: Position) -> Iterator[Choice]:
    company = position.operating[1]
    for order in buying_trains.options(position):
        yield Choice(str(order), train_price(company, order), "You can buy a train:")
    others = buying_trains.from_others(position)
    # List the president's own companies first, since those need nobody's consent.
    others.sort(
        key=lambda other: (other[0].president != company.president, -TRAINS[other[1]].price)
    )
    for seller, kind in others[:3]:
        prices = buying_trains.price_range(position, kind)
        fair = min(max(TRAINS[kind].price, prices[0]), prices[-1])
        offer = BuyTrainFrom(kind, seller.name, fair)
        yield Choice(
            str(offer),
            f"or any price from ${prices[0]} to ${prices[-1]}",
            "You can bid for any other company's train, such as:",
        )
    for way in emergency.options(position):
        if isinstance(way, Sell):
            proceeds = (way.shares or 0) * position.companies[way.company].price
            yield Choice(str(way), f"for ${proceeds}", "You can raise money:")
        else:
            yield Choice(str(way), "to end the game", "Even all that you may sell is not enough:")
    if not emergency.must_buy(position):
        yield Choice("done", "to end the turn", "When you have finished:")


def _warning(position: Position) -> str:
    company = position.operating[1]
    if company.trains:
        return ""
    price = trains.cheapest(position)
    yours = f", ${price - company.cash} of it from you" if price > company.cash else ""
    if emergency.must_buy(position):
        return f" It MUST buy a train, which takes at least ${price} from the bank{yours}."
    return f" It has no train. As soon as it has a route it must buy one, for ${price}{yours}."


def _privates(position: Position) -> Iterator[Choice]:
    company = position.operating[1]
    for private in privates.for_sale(position, company):
        prices = privates.price_range(private, company)
        own = position.owner_of(private) == company.president
        terms = "from yourself" if own else "if its owner accepts"
        yield Choice(
            str(BuyPrivate(private, prices[-1])),
            f"or as little as ${prices[0]}, {terms}",
            "At any point you can buy a private:",
        )
