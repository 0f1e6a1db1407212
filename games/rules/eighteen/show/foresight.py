"""A player's coming turns, set up on the position as it stands."""

from games.rules.contract.guide import Ahead
from games.rules.eighteen import moves, rounds
from games.rules.eighteen.position import Position, Round
from games.rules.eighteen.steps import auction
from games.rules.eighteen.steps.stations import HomeStation

_OPERATING = ("lay", "token", "run", "pay", "withhold", "train")
_TRADING = ("buy", "sell", "par", "bid", "pass")


def turns_ahead(position: Position, seat: int) -> list[Ahead]:
    is_operating = bool(position.turn) and position.operating[1].president == seat
    companies = [
        Ahead(
            f"the next turn of {name}",
            operating(position, name),
            f"auto plan {name}:",
            # Orders that name no company are for the one that operates first.
            () if index or is_operating else _OPERATING,
            name,
        )
        for index, name in enumerate(_companies(position, seat))
    ]
    trading = _trading(position, seat)
    return [*companies, *trading] if position.turn else [*trading, *companies]


def own_company(position: Position, seat: int | None) -> Position | None:
    """The position in which the seat's company operates: this one, or else its next."""
    if position.turn and position.to_move == seat == position.operating[1].president:
        return None if moves.interlude(position) else position
    names = [] if seat is None or position.to_move is None else _companies(position, seat)
    return operating(position, names[0]) if names else None


def operating(position: Position, name: str) -> Position:
    ahead = position.copy()
    # The company is listed twice, so that ending its turn sets off nothing else.
    ahead.round, ahead.still_to_operate = Round.OPERATING, [name, name]
    ahead.over_limit, ahead.offer = [], None
    rounds.next_company(ahead)
    position.design.step(HomeStation).place(ahead, ahead.companies[name])
    return ahead


def _companies(position: Position, seat: int) -> list[str]:
    """The seat's companies, in the order of their next turns. One that is operating is left out."""
    floated = [c.name for c in position.on_the_market() if c.floated and c.president == seat]
    now = position.turn.company if position.turn else ""
    soonest = dict.fromkeys([*position.still_to_operate, *floated])
    return [name for name in soonest if name in floated and name != now]


def _trading(position: Position, seat: int) -> list[Ahead]:
    is_settling = position.round is Round.AUCTION and (
        position.owes_par or auction.contested(position)
    )
    if is_settling or (position.bank_is_broken if position.turn else position.seat == seat):
        return []
    ahead = position.copy()
    ahead.over_limit, ahead.offer = [], None
    if ahead.turn:
        rounds.begin_stock_round(ahead)
    ahead.seat, ahead.passes = seat, 0
    ahead.begin_turn()
    if position.turn:
        return [
            Ahead(
                "your next stock round",
                ahead,
                "",
                _TRADING,
                unless=(*_OPERATING, *position.design.privates),
            )
        ]
    return [Ahead("your next turn", ahead, "auto next", _TRADING, unless=_OPERATING)]
