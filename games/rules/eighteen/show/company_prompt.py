"""A few whole turns for the operating company, each with its outcome."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from games.rules.contract.menu import grouped
from games.rules.eighteen import trains
from games.rules.eighteen.moves import interlude
from games.rules.eighteen.orders import (
    BuyPrivate,
    BuyTrainFrom,
    Sell,
    Word,
)
from games.rules.eighteen.position import Position, Stage
from games.rules.eighteen.ranking import Build, Ranking
from games.rules.eighteen.shares import terms_of_sale
from games.rules.eighteen.show import pictures
from games.rules.eighteen.show.whole_turn import Turn
from games.rules.eighteen.steps import (
    buying_privates,
    buying_trains,
    dividends,
    emergency,
    running,
    track,
)
from games.rules.view import Choice, Prompt
from games.rules.wording import count, listed

BEST_TILES, BEST_STATIONS, MOST_OFFERS = 3, 2, 2


def prompt(position: Position) -> Prompt:
    turn, company = position.operating
    ranking, start = Ranking(position), Turn(position)
    lays = ranking.lays
    shown = [pictures.tiles(position, lays)] if lays else []
    if track.is_owed(position):
        task = f"{company.name} lays the second tile of {turn.power}."
        return Prompt(task, [choice_of(ranking, position, lay) for lay in lays], pictures=shown)

    own = [lay for lay in lays if not lay.order.private]
    best = _one_to_a_hex(own)[:BEST_TILES] if position.is_ranked else []
    heading = "The best tiles, each with the rest of a turn:"
    choices = [_with_tile(ranking, position, lay, heading) for lay in best]
    if best:
        heading = "Or with the first of those tiles:"
        plain, *others = _variants(start.built(best[0], ""), heading)
        choices += [_as_a_change(plain, other) for other in others]
        choices.append(start.finished("Or with no tile:"))
    else:
        plain, *others = _variants(start, "With no tile:" if own else "")
        choices += [plain, *(_as_a_change(plain, other) for other in others)]
    choices += _steps(position, lays)
    cash = position.money(company.cash)
    task = f"You are to operate {company.name}, which has {cash}.{_warning(position)}"
    choices = [choice for choice in choices if choice.order]
    return Prompt(task, choices, complete=False, notes=[*_notes(position, own)], pictures=shown)


def _one_to_a_hex(builds: Sequence[Build]) -> list[Build]:
    return [same[0] for same in grouped(builds, lambda build: build.at).values()]


def _with_tile(ranking: Ranking, position: Position, build: Build, heading: str = "") -> Choice:
    choice = Turn(position).built(build, _fact(ranking, build, "tile")).finished(heading)
    return replace(choice, picture=pictures.in_place(position, build.at, build.face))


def choice_of(ranking: Ranking, position: Position, build: Build, heading: str = "") -> Choice:
    """The tile alone, after which the turn goes on."""
    fact = _fact(ranking, build, "tile")
    picture = pictures.in_place(position, build.at, build.face)
    return Choice(str(build.order), fact and f"{fact}.", heading, picture)


def _fact(ranking: Ranking, build: Build, noun: str) -> str:
    worth = ranking.worth(build)
    facts = [f"costs {ranking.position.money(build.cost)}"] if build.cost else []
    facts += [f"gives {worth}"] if worth else []
    return f"The {noun} {listed(facts)}" if facts else ""


def _as_a_change(plain: Choice, other: Choice) -> Choice:
    """Leaves out of a turn's label and meaning what the plainest turn has said already."""
    tile = plain.order.partition(", ")[0] if plain.order.startswith("lay") else None
    said = plain.meaning.removesuffix(".").split(". ")
    new = [fact for fact in other.meaning.removesuffix(".").split(". ") if fact not in said]
    short = (
        f"that tile{other.order.removeprefix(tile)}"
        if tile and other.order.startswith(tile)
        else ""
    )
    return replace(other, meaning=f"{'. '.join(new)}." if new else other.meaning, short=short)


def _variants(start: Turn, heading: str) -> Iterator[Choice]:
    """The ways to go on from here, the plainest first."""
    position, ran = start.position, start.ran()
    yield ran.finished(heading)
    ranking = Ranking(position)
    best = ranking.stations[:BEST_STATIONS] if not interlude(position) else []
    for station in best:
        if station is best[0] or station.now or not position.is_ranked:
            fact = _fact(ranking, station, f"station at {station.at.place}")
            fact = fact or f"The station at {station.at.place} is free"
            yield start.then(station.order, fact).finished(heading)
    paid, kept = ran.shared(Word.PAY), ran.shared(Word.WITHHOLD)
    # A company that must buy has its cheapest train in every turn.
    is_owed = emergency.must_buy(paid.position)
    on_sale = sorted(paid.on_sale, key=partial(buying_trains.price, position))
    for train in on_sale[is_owed:][:2]:
        yield paid.bought(train).finished(heading)
    if is_owed and on_sale and (more := paid.bought(on_sale[0])).on_sale:
        yield more.bought(more.on_sale[0]).finished(heading)
    if kept.orders != paid.orders:
        yield kept.finished(heading)
        for train in [each for each in kept.on_sale if each not in on_sale][:1]:
            yield kept.bought(train).finished(heading)


def _steps(position: Position, lays: Sequence[Build]) -> Iterator[Choice]:
    """Orders that are no whole turn, as they need another's answer or leave more to decide."""
    turn, company = position.operating
    heading = "Or do this first, and be asked for the rest:"
    powers = grouped((lay for lay in lays if lay.order.private), lambda lay: lay.order.private)
    for private, (lay, *_) in powers.items():
        built = Turn(position).built(lay, "")
        yield Choice(", ".join(map(str, built.orders)), f"to use the power of {private}", heading)
    for_sale = buying_privates.for_sale(position)
    mine = position.players[company.president].privates
    for private in sorted(for_sale, key=lambda code: (code in mine, code), reverse=True)[
        :MOST_OFFERS
    ]:
        prices = for_sale[private]
        terms = "from yourself" if private in mine else "if its owner accepts"
        meaning = f"or as little as {position.money(prices[0])}, {terms}"
        yield Choice(str(BuyPrivate(private, prices[-1])), meaning, heading)
    if turn.stage is not Stage.DIVIDEND and not running.must_run(position):
        ahead = dividends.at_train_step(position)
        skips = ", with no tile" if lays else ""
        yield from _from_others(ahead, f"Or get another company's train{skips}:")
        # A turn that begins with a tile asks about money afterwards.
        if not (lays and position.is_ranked):
            yield from _raising_money(ahead, skips)


def _from_others(position: Position, heading: str) -> Iterator[Choice]:
    money = position.money
    company, others = position.operating[1], buying_trains.from_others(position)
    # List the president's own companies first, since those need nobody's consent.
    others.sort(
        key=lambda other: (
            other[0].president != company.president,
            -position.design.trains[other[1]].price,
        )
    )
    for seller, kind, prices in others[:MOST_OFFERS]:
        fair = min(max(position.design.trains[kind].price, prices[0]), prices[-1])
        offer = BuyTrainFrom(kind, seller.name, fair)
        yours = f"of which {money(fair - company.cash)} is yours, " if fair > company.cash else ""
        yield Choice(
            str(offer),
            f"{yours}or any price from {money(prices[0])} to {money(prices[-1])}",
            heading,
        )


def _raising_money(position: Position, skips: str) -> Iterator[Choice]:
    ways = emergency.options(position)
    for name, sale in {way.company: way for way in ways if isinstance(way, Sell)}.items():
        terms = terms_of_sale(position, name, sale.shares or 0)
        yield Choice(str(sale), terms, f"Raise money by selling up to these{skips}:")
    if Word.BANKRUPT in ways:
        yield Choice("bankrupt", "to end the game", "Even all that you may sell is not enough:")


def _notes(position: Position, lays: Sequence[Build]) -> Iterator[str]:
    for step in position.design.operating_round:
        yield from step.notes(position)
    if hexes := [lay.at.name for lay in _one_to_a_hex(lays)]:
        where = listed(sorted(hexes, key=lambda name: position.atlas.hexes[name].grid))
        yield f"You have {count(len(lays), 'way')} to lay a tile, on {where}."
        yield f'See them with "map {hexes[0]}".'


def dividend_notes(position: Position) -> dict[Word, str]:
    money = position.money
    company, market = position.operating[1], position.design.market
    earned = company.revenue or 0
    to_seats, to_company = dividends.shared_out(company, earned)
    rise, fall = (market.price(move(company.cell)) for move in (market.right, market.left))
    gains = f"{money(earned // 10)} a share, {money(to_seats[company.president])} to you"
    if to_company:
        gains += f", {money(to_company)} to {company.name}"
    return {
        Word.PAY: f"for {gains}, and a price of {money(rise)}",
        Word.WITHHOLD: f"for {money(earned)} to {company.name}, and a price of {money(fall)}",
    }


def _warning(position: Position) -> str:
    money = position.money
    company = position.operating[1]
    if company.trains:
        return ""
    price = trains.cheapest(position)
    yours = f", {money(price - company.cash)} of it from you" if price > company.cash else ""
    if emergency.must_buy(position):
        return f" It MUST buy a train, which takes at least {money(price)} from the bank{yours}."
    return (
        f" It has no train. As soon as it has a route it must buy one, for {money(price)}{yours}."
    )
