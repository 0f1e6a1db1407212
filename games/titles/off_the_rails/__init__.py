"""18Chesapeake: Off the Rails, by Scott Petersen. The rules as enforced are in rules.md."""

from dataclasses import replace

from games.rules.eighteen.design import Design
from games.rules.eighteen.orders import IPO, POOL
from games.rules.eighteen.position import NO_RANKING, Position
from games.rules.eighteen.steps.stock_round import Buying
from games.rules.eighteen.title import RANKING_OFF
from games.titles import chesapeake


def price_at_the_top(position: Position) -> str | None:
    market = position.design.market
    top = position.money(min(map(market.price, market.closing)))
    return f"A share price has reached {top}" if position.has_topped_out else None


class OffTheRails(chesapeake.Chesapeake):
    slug = "18chesapeake-otr"
    name = site_title = "18Chesapeake: Off the Rails"
    pitch = "The map of 18Chesapeake with fewer trains and a sharper stock market."
    setting_names = (chesapeake.VANDERBILT, NO_RANKING)
    options = (RANKING_OFF,)

    def whole_design(self) -> Design:
        design = replace(chesapeake.design_with(__name__), endings=(price_at_the_top,))
        return design.with_step(Buying, Buying(brown_from=(IPO, POOL)))
