"""Shares: certificates, presidencies, floating, and the limits on any sale."""

from games.rules.chesapeake.components import MARKET, PRIVATES
from games.rules.chesapeake.orders import Sell
from games.rules.chesapeake.position import SHARE, Company, Position
from games.rules.refusal import Refusal
from games.rules.wording import count, listed, who

POOL_LIMIT = 50
UNSOLD_AT_FLOATING = 40


def certificates(position: Position, seat: int) -> int:
    """Counts a seat's certificates towards the limit."""
    total = len(position.players[seat].privates)
    for company in position.companies.values():
        if (held := company.holdings[seat]) and company.cell not in MARKET.yellow:
            if company.par and company.president == seat:
                held -= company.presidents_share - SHARE
            total += held // SHARE
    return total


def worth(position: Position, seat: int) -> int:
    player = position.players[seat]
    stock = sum(c.holdings[seat] // SHARE * c.price for c in position.companies.values() if c.par)
    return player.cash + stock + sum(PRIVATES[private].price for private in player.privates)


def check_par(company: str, par: int) -> None:
    if par not in MARKET.par_cells:
        pars = listed((f"${each}" for each in MARKET.par_cells), "or")
        raise Refusal("Par values", f"{company} may start at {pars}, but not at ${par}.")


def start(position: Position, company: Company, seat: int, par: int) -> None:
    """Give a company its par, and a player its president's certificate."""
    company.par, company.president = par, seat
    company.ipo -= company.presidents_share
    company.holdings[seat] += company.presidents_share
    position.move_marker(company, MARKET.par_cells[par])


def float_if_due(position: Position, company: Company) -> list[str]:
    if company.floated or company.ipo > UNSOLD_AT_FLOATING:
        return []
    company.floated = True
    position.pay_out(company, 10 * company.par)
    if len(position.players) == 2:
        company.pool, company.ipo = company.pool + company.ipo, 0
    return [f"{company.name} floated, with ${company.cash}."]


def change_president(position: Position, company: Company) -> list[str]:
    most, seat = max(company.holdings), company.president
    if company.holdings[seat] == most:
        return []
    while company.holdings[seat] < most:
        seat = position.after(seat)
    company.president = seat
    return [f"{who(seat)} became president of {company.name}."]


def most_for_sale(position: Position, seat: int, company: Company) -> int:
    """How many shares a player could sell in one order."""
    return min(most for most, _, _ in _limits(position, seat, company))


def _limits(position: Position, seat: int, company: Company) -> list[tuple[int, str, str]]:
    """Each limit on a sale: the most shares that it allows, its rule, and the facts."""
    name, held = company.name, company.holdings[seat]
    if not company.par:
        return [(0, "Only a started company's shares are sold", f"{name} has no par yet.")]
    limits = [
        (held // SHARE, "You sell what you hold", f"You hold {held}% of {name}."),
        (
            (POOL_LIMIT - company.pool) // SHARE,
            "The pool holds at most half",
            f"It has {company.pool}% of {name} already.",
        ),
    ]
    if position.sell_after_operating and not company.operated:
        limits.insert(0, (0, "Selling after operating", f"{name} has not operated yet."))
    certificate = company.presidents_share
    if company.president == seat and rival_holding(company, seat) < certificate:
        problem = f"Nobody else holds {certificate}% of {name}, so you must keep that much."
        limits.append(((held - certificate) // SHARE, "The president's certificate", problem))
    return limits


def rival_holding(company: Company, seat: int) -> int:
    return max(company.holdings[:seat] + company.holdings[seat + 1 :])


def shares_meant(position: Position, seat: int, order: Sell, most: int) -> int:
    """Returns how many shares to sell, or refuses. `most` is how many could be sold now."""
    shares = order.shares or 1
    for limit, rule, problem in _limits(position, seat, position.companies[order.company]):
        if shares > limit:
            raise Refusal(rule, problem, (str(Sell(order.company, most)),) if most else ())
    if order.shares is None and most > 1:
        choices = listed((f'"{Sell(order.company, n)}"' for n in range(1, most + 1)), "or")
        raise Refusal("How many shares", f"That could mean {choices}.")
    return shares


def sell(position: Position, seat: int, company: Company, shares: int) -> list[str]:
    proceeds = shares * company.price
    position.pay_out(position.players[seat], proceeds)
    company.holdings[seat] -= shares * SHARE
    company.pool += shares * SHARE
    position.move_marker(company, MARKET.down(company.cell, shares))
    return [
        f"{who(seat)} sold {count(shares, 'share')} of {company.name} for ${proceeds}, "
        f"leaving its price at ${company.price}.",
        *change_president(position, company),
    ]


def terms_of_sale(position: Position, name: str, shares: int) -> str:
    """What a sale would bring the player to move, and cost them, as in "for $150, price to $70"."""
    company, seat = position.companies[name], position.mover
    after = MARKET.price(MARKET.down(company.cell, shares))
    terms = f"for ${shares * company.price}, price to ${after}"
    left = company.holdings[seat] - shares * SHARE
    loses_it = company.president == seat and rival_holding(company, seat) > left
    return f"{terms}, and give up the presidency" if loses_it else terms
