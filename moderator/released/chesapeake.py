"""The names that 18Chesapeake had before it stood on the engine of its family."""

from dataclasses import dataclass

from games.rules.eighteen import position
from games.rules.eighteen.title import RailwayTitle
from games.rules.registry import TITLES

_TITLE = TITLES["18chesapeake"]
assert isinstance(_TITLE, RailwayTitle)
_BOX = _TITLE.box

ATLAS, MARKET, GRAMMAR, BANK = _BOX.atlas, _BOX.market, _TITLE.grammar, _BOX.bank
CHARTERS, PRIVATES, TRAINS = _BOX.charters, _BOX.privates, _BOX.trains
STARTING_CASH, CERTIFICATE_LIMIT = _BOX.starting_cash, _BOX.certificate_limit


@dataclass
class _FirstFields:
    players: list[position.Player]
    companies: dict[str, position.Company]
    vanderbilt: str
    sell_after_operating: bool


@dataclass
class Position(position.Position, _FirstFields):
    design_for = staticmethod(_TITLE.position_type.design_for)

    def __post_init__(self) -> None:
        self.settings["vanderbilt"] = self.vanderbilt
        if self.sell_after_operating:
            self.settings["selling"] = "after-operating"
