"""How each legal order of BUS can be put into words. `lexicon.toml` has the words."""

from collections.abc import Iterator, Set
from dataclasses import replace

from games.rules.contract.gloss import Gloss
from games.titles.bus_cards import driving, moves
from games.titles.bus_cards.orders import DECK, Drive, Order, Start, Swap, Take
from games.titles.bus_cards.position import Position, Step, colours
from games.titles.bus_cards.town import ENDS, Route


def glosses(position: Position, said: Set[str]) -> Iterator[Gloss]:
    if position.step is not Step.DRIVE:
        yield from (_gloss(position, order) for order in moves.legal(position))
        return
    distinct = driving.distinct_routes(position)
    for route in driving.routes(position):
        if not said.isdisjoint([str(route[-1]), position.streets[route[-1]], "deliver"]):
            yield from _drives(position, route, distinct)


def _gloss(position: Position, order: Order) -> Gloss:
    match order:
        case Start(street):
            company = [f"seat:{n}" for n, each in enumerate(position.players) if each.at == street]
            where = _where(street)
            likely = f"start|stop {'|'.join([*company, *where.split(), 'x'])}"
            return Gloss(order, str(street), likely, f"start stop street x1 {where}")
        case Take(card) if card == DECK:
            return Gloss(order, "deck", "take card", "take card top x1 1 #1", prior=0.01)
        case Take(card):
            place, facts = position.shown.index(card) + 1, position.cards[card]
            one, other = colours(card)
            named = f"{one}|{other}|{place}|#{place}|points:{facts.points}|speed:{facts.speed}"
            is_best = facts.points == max(position.cards[each].points for each in position.shown)
            likely = f"{named}, shown|other" + (", max" if is_best else "")
            sure = f"{one} {other}, take|card {named}, points:{facts.points}"
            return Gloss(order, sure, likely, "take card shown x1 point")
        case Swap(one, other):
            first, second = (f"{street}|{position.streets[street]}" for street in (one, other))
            is_alike = position.streets[one] == position.streets[other]
            pair = f"{one} {other}" if is_alike else f"{first} {second}"
            return Gloss(
                order,
                f"swap {pair}",
                pair,
                f"street x1 {first.replace('|', ' ')} {second.replace('|', ' ')}",
            )
    denials = "no:take no:card no:swap no:x1 no:another no:street no:more no:nothing"
    return Gloss(order, "done|passing|no:take|no:card|no:swap", "pass|nothing|skip|no", denials)


def _drives(position: Position, route: Route, distinct: list[Route]) -> Iterator[Gloss]:
    end, kinds = route[-1], [position.streets[street] for street in route]
    off = driving.alighting(position, route)
    is_shortest = all(len(way) >= len(route) for way in distinct if way[-1] == end)
    done = [card for card, riding in position.player.aboard.items() if {*riding} <= {*off}]
    facts = [
        *("drive", "street", "stop", "x1", "left", "right", "top", "bottom"),
        *(f"length:{len(route)}", f"from:{position.player.at}", *kinds),
        *(["length:ONE"] if len(route) == 1 else []),
        *(["short"] if is_shortest else []),
        *(["long"] if len(route) > 2 or not is_shortest else []),
    ]
    alighting = ["deliver", "card", "x2", "all", "last", "point"] if off else ["no:deliver"]
    alighting += [colour for card in done for colour in colours(card)]
    alighting.append(f"points:{sum(position.cards[card].points for card in done)}")
    streets = " ".join(map(str, route))
    if len(route) == 1:  # "Move 2" may count the streets.
        streets = f"drive to:{end}" if end <= position.empty_speed else f"drive {end}"
    is_only_way = [way for way in distinct if way[-1] == end] == [route]
    named = [f"{street}|{kind}" for street, kind in zip(route, kinds, strict=True)]
    if route in distinct:
        likely = f"{end}, drive|deliver {kinds[-1]}, {'|'.join(map(str, route))} {named[-1]}"
        likely += f", length:{len(route)} {kinds[-1]}"
    else:
        likely = f"{'|'.join(map(str, route[:-1]))} {named[-1]}"
    if not is_shortest:
        likely += f", long {end}"
    gloss = Gloss(
        Drive(route),
        f"{streets}, drive to:{end}" if is_only_way else streets,
        likely,
        " ".join([*facts, *alighting]),
        str(position.player.at),
        "" if end in route[:-1] else f"via:{end}",
        route=[str(street) for street in route],
        prior=0.05 * len(route) - 0.1 * len(off),
    )
    yield gloss
    if off:
        kept = f"{' '.join(map(str, route))} keep|no:deliver"
        yield replace(
            gloss,
            order=Drive(route, keep=True),
            sure="",
            likely=kept,
            facts=" ".join([*facts, "card take all no:nothing"]),
        )


def _where(street: int) -> str:
    (left, top), (right, bottom) = ENDS[street]
    sides = {"left": left + right < 2, "right": left + right > 2}
    sides |= {"top": top + bottom < 2, "bottom": top + bottom > 2}
    return " ".join(side for side, is_there in sides.items() if is_there)
