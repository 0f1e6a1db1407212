"""Where Shikoku 1889 departs from the usual rules."""

from games.rules.eighteen.position import Company, Position
from games.rules.eighteen.shares import Limit
from games.rules.eighteen.steps.buying_trains import BuyingFromCompanies
from games.rules.eighteen.steps.emergency import RaisingMoney
from games.rules.eighteen.steps.stations import HomeStation


def one_sale_of_each(position: Position, seat: int, company: Company) -> Limit | None:
    if company.name not in position.sold:
        return None
    return Limit(0, "One sale of a company in a turn", f"You have just sold {company.name}.")


def all_on_one_side(position: Position, seat: int, company: Company) -> Limit | None:
    if not (position.has_sold and position.bought):
        return None
    return Limit(0, "Sales come all before a purchase, or all after", "You sold before you bought.")


class HomesAtOnce(HomeStation):
    def at_round_start(self, position: Position) -> list[str]:
        companies = map(position.companies.__getitem__, position.still_to_operate)
        return [line for company in companies for line in self.place(position, company)]


class BuyingUnaided(BuyingFromCompanies):
    rule_when_short = "Another company's train is bought with no help, and before any share is sold"

    def prices(self, position: Position, kind: str) -> range:
        return range(0) if position.sold else range(1, position.operating[1].cash + 1)


class KeepingEveryPresidency(RaisingMoney):
    def must_keep(self, position: Position, company: Company) -> bool:
        return company.president == position.turn_holder
