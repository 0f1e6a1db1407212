"""What a moderator may change in a game of an 18xx game. No money or train is made or lost."""

from games.rules.adjusting import (
    RULE,
    Adjustment,
    Amount,
    Field,
    OneOf,
    check_differs,
    seat_in,
    seats,
)
from games.rules.eighteen import trains
from games.rules.eighteen.design import Design
from games.rules.eighteen.position import Company, Player, Position, Round
from games.rules.eighteen.steps import auction
from games.rules.refusal import Refusal
from games.rules.wording import who

THE_BANK, THE_POOL = "the bank", "the pool"


def _floated(position: Position) -> dict[str, Company]:
    return {name: company for name, company in position.companies.items() if company.floated}


def _check_no_offer(position: Position) -> None:
    """Refuses while an offer waits, as `accept` assumes that cash and goods have not moved."""
    if position.offer:
        raise Refusal(RULE, "An offer is waiting. It must be answered or withdrawn first.")


def _purse(position: Position, party: str) -> Player | Company:
    seat = seat_in(party)
    return position.companies[party] if seat is None else position.players[seat]


def _named(party: str) -> str:
    seat = seat_in(party)
    return party if seat is None else who(seat)


def _payments(position: Position) -> list[Field]:
    money = position.money
    parties = {THE_BANK: f"The bank ({money(position.bank)})"} | {
        party: f"{_named(party)} ({money(_purse(position, party).cash)})"
        for party in [*seats(range(len(position.players))), *_floated(position)]
    }
    return [
        Amount("amount", f"Amount in {position.design.currency}", 1, position.design.bank),
        OneOf("payer", "From", parties),
        OneOf("payee", "To", parties),
    ]


def _move_cash(position: Position, amount: int, payer: str, payee: str) -> list[str]:
    money = position.money
    check_differs(payer, payee)
    _check_no_offer(position)
    seat, proviso = seat_in(payer), ""
    if payer == THE_BANK:
        most, proviso = max(position.bank, 0), " without breaking"
    elif seat is not None and position.round is Round.AUCTION:
        most, proviso = (
            auction.free_cash(position, seat),
            f", as {position.design.step(auction.Bidding).binding} tie up cash",
        )
    else:
        most = _purse(position, payer).cash
    if amount > most:
        raise Refusal(RULE, f"At most {money(most)} can come from {_named(payer)}{proviso}.")
    for party, change in ((payer, -amount), (payee, amount)):
        if party == THE_BANK:
            position.bank += change
        else:
            _purse(position, party).cash += change
    return [f"{money(amount)} was moved from {_named(payer)} to {_named(payee)}."]


def _train_moves(position: Position) -> list[Field]:
    companies = _floated(position)
    owners = {THE_BANK: trains.in_the_bank(position), THE_POOL: position.pool_trains}
    owners |= {name: company.trains for name, company in companies.items()}
    there = {
        f"{kind}-train from {owner}": f"A {kind}-train from {owner}"
        for owner, kinds in owners.items()
        for kind in sorted(kinds)
    }
    takers = {name: name for name in companies} | ({THE_POOL: "The pool"} if companies else {})
    return [OneOf("train", "Train", there), OneOf("taker", "To", takers)]


def _give_train(position: Position, train: str, taker: str) -> list[str]:
    """Moves a train for free. A train from the bank starts its phase, as if it were bought."""
    kind, owner = train.split("-train from ")
    check_differs(owner, taker)
    _check_no_offer(position)
    if position.over_limit:
        raise Refusal(RULE, f"{position.over_limit[0]} must first discard a train.")
    turn = position.turn
    if owner == THE_BANK and turn and (turn.power or turn.waits_for is not None):
        problem = f"{turn.company} is using {turn.power or 'a private'}, which could close."
        raise Refusal(RULE, f"{problem} Let it finish first.")
    company, limit = position.companies.get(taker), position.phase_rules.limit
    if company and len(company.trains) >= limit:
        raise Refusal(RULE, f"{taker} has {limit} trains, the most in this phase.")

    report = [f"A {kind}-train went from {owner} to {taker}, with nothing paid."]
    if company:
        report += trains.give(position, company, kind)
    else:
        position.pool_trains[:] = sorted([*position.pool_trains, kind])
    if owner == THE_BANK:
        return report + trains.take_from_bank(position, kind)
    (position.pool_trains if owner == THE_POOL else position.companies[owner].trains).remove(kind)
    return report


def adjustments_of(design: Design) -> list[Adjustment]:
    cash = f"move {design.currency}{{amount}} from {{payer}} to {{payee}}"
    return [
        Adjustment("cash", "Move cash", cash, _payments, _move_cash),
        Adjustment("train", "Give a train", "give a {train} to {taker}", _train_moves, _give_train),
    ]
