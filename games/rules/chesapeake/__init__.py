"""18Chesapeake, by Scott Petersen. The rules as enforced are in rules.md.

Each chapter of the rules has its file: `auction`, `stock_round` and `shares`, `operating_round`
with `track`, `stations`, `running`, `buying_trains` and `emergency`, then `trains`, `privates` and
`rounds`. `guide` gathers what mails show and players plan with. The map, routes and market
that any 18xx title would need are in `games.rules.rails`.
"""

from collections.abc import Sequence

from games.rules.chesapeake import (
    bot,
    clicking,
    glosses,
    moves,
    prompts,
    rounds,
    site_export,
    standing_orders,
    trace,
    views,
)
from games.rules.chesapeake.adjustments import ADJUSTMENTS
from games.rules.chesapeake.grammar import GRAMMAR
from games.rules.chesapeake.guide import ChesapeakeGuide
from games.rules.chesapeake.orders import Order
from games.rules.chesapeake.position import Position
from games.rules.contract import Option, Title
from games.rules.standing import StandingOrder


class Chesapeake(Title[Position, Order]):
    slug = "18chesapeake"
    name = "18Chesapeake"
    pitch = "Start railways, trade their shares and race for better trains. A classic first 18xx."
    credit = "This game is by Scott Petersen, published by All-Aboard Games."
    seat_counts = range(2, 7)
    rules_version = 1
    setting_names = ("vanderbilt", "selling", rounds.NO_RANKING)
    options = (
        Option("selling", rounds.AFTER_OPERATING, "No sales until a company has operated"),
        Option(rounds.NO_RANKING, "yes", "No ranking of tiles and stations"),
    )
    score_name = "Net worth"
    standing_order_examples = standing_orders.EXAMPLES
    never_suggested = ("bankrupt", "accept")
    adjustments = ADJUSTMENTS
    guide = ChesapeakeGuide()
    position_type = Position
    grammar = GRAMMAR

    deal = staticmethod(rounds.deal)
    set_up = staticmethod(rounds.set_up)
    legal = staticmethod(moves.legal)
    apply = staticmethod(moves.apply)
    forced = staticmethod(moves.forced)
    bot = staticmethod(bot.choose)
    result = staticmethod(rounds.result)
    view = staticmethod(views.view)
    prompt = staticmethod(prompts.prompt)
    clicks = staticmethod(clicking.menu)
    names = staticmethod(glosses.names)
    standing_glosses = staticmethod(glosses.standing_glosses)
    glosses = staticmethod(glosses.glosses)
    state = staticmethod(trace.state)
    hints = staticmethod(trace.hints)
    check_run_on = staticmethod(moves.check_run_on)
    as_run_on = staticmethod(moves.as_run_on)
    offered_by = staticmethod(moves.offered_by)
    advice = staticmethod(moves.advice)
    is_interlude = staticmethod(standing_orders.is_interlude)
    suggest_standing_order = staticmethod(standing_orders.suggestion)
    safe_move = staticmethod(standing_orders.safe_move)
    read_export = staticmethod(site_export.read)

    def to_move(self, position: Position) -> int | None:
        return position.to_move

    def turn(self, position: Position) -> object:
        return position.turns

    def stage(self, position: Position) -> object:
        return position.round.value, position.stock_rounds

    def facts(self, position: Position, names: Sequence[str]) -> dict[str, object]:
        return super().facts(position, names) | trace.facts(position)

    def read_standing_order(self, text: str) -> StandingOrder:
        return standing_orders.read(self, text)
