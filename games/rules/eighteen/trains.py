"""The supply of trains and what follows from it: phases, rusting and limits."""

from games.rules.eighteen import privates
from games.rules.eighteen.position import Company, Position
from games.rules.wording import listed


def has_begun(position: Position, phase: str) -> bool:
    phases = list(position.design.phases)
    return phases.index(phase) <= phases.index(position.phase)


def in_the_bank(position: Position) -> list[str]:
    """The kinds that the bank will sell now."""
    return position.depot[:1] + [
        kind
        for kind, train in position.design.trains.items()
        if train.on_sale_from and has_begun(position, train.on_sale_from)
    ]


def cheapest(position: Position) -> int:
    on_sale = in_the_bank(position) + position.pool_trains
    return min(position.design.trains[kind].price for kind in on_sale)


def give(position: Position, company: Company, kind: str) -> list[str]:
    company.trains[:] = sorted([*company.trains, kind])
    return privates.close_with_a_train(position, company)


def take_from_bank(position: Position, kind: str) -> list[str]:
    """Takes a train from the bank. The first train of each kind starts a phase."""
    if position.design.trains[kind].count:
        del position.depot[0]
    if has_begun(position, kind):
        return []
    before, position.phase = position.phase_rules, kind
    rules, news = position.phase_rules, []
    if rules.colour != before.colour:
        news.append(f"{rules.colour} tiles may be laid")
    if rules.rusts:
        news.append(f"the {rules.rusts}-trains rusted")
        for owned in (position.pool_trains, *(c.trains for c in position.companies.values())):
            owned[:] = [train for train in owned if train != rules.rusts]
    if rules.limit != before.limit:
        news.append(f"the train limit is {rules.limit}")
    if kind == position.design.privates_close_in:
        news.append(privates.close_all(position))
    note_who_is_over(position)
    return [f"Phase {kind} began: {listed(news)}."]


def note_who_is_over(position: Position) -> None:
    limit = position.phase_rules.limit
    position.over_limit = [name for name, c in position.companies.items() if len(c.trains) > limit]
