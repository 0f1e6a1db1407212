"""18Chesapeake, by Scott Petersen. The rules as enforced are in rules.md."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import Any

from games.rules.contract import Option
from games.rules.eighteen.design import Design
from games.rules.eighteen.importer.log import Action, draws
from games.rules.eighteen.position import NO_RANKING
from games.rules.eighteen.powers import FreePresidency, FreeShare
from games.rules.eighteen.steps.auction import Bidding
from games.rules.eighteen.steps.ending_turn import EndingTurn
from games.rules.eighteen.steps.stations import TileAndStation
from games.rules.eighteen.steps.stock_round import Buying, Passing
from games.rules.eighteen.steps.usual import design_in
from games.rules.eighteen.title import RANKING_OFF, RailwayTitle
from games.rules.record import Settings
from games.rules.refusal import BadSetting
from games.rules.wording import listed
from games.titles.chesapeake import steps

VANDERBILT, SELLING = "vanderbilt", "selling"


def design_with(*packages: str) -> Design:
    """What this title shares with those that are played on its map."""
    powers = (
        steps.PairOfTiles("P2", ("H2", "I3")),
        steps.PairOfTiles("P3", ("F4", "G5")),
        TileAndStation("P4", ("D2",)),
        FreeShare("P5", "B&O"),
    )
    design = replace(design_in(__name__, *packages), powers=powers)
    return design.with_step(Bidding, steps.LeadingBids(unit=5))


class Chesapeake(RailwayTitle):
    slug = "18chesapeake"
    name = site_title = "18Chesapeake"
    pitch = "Start railways, trade their shares and race for better trains. A classic first 18xx."
    credit = "This game is by Scott Petersen, published by All-Aboard Games."
    setting_names: tuple[str, ...] = (VANDERBILT, SELLING, NO_RANKING)
    options: tuple[Option, ...] = (
        Option(SELLING, "after-operating", "No sales until a company has operated"),
        RANKING_OFF,
    )

    def whole_design(self) -> Design:
        design = design_with().with_step(Passing, steps.EndingWithAPurchase())
        return design.with_step(EndingTurn, EndingTurn(), steps.Exporting(("2", "3", "4")))

    def design(self, seats: int, settings: Settings) -> Design:
        design, drawn = self.box, settings[VANDERBILT]
        design = replace(design, powers=(*design.powers, FreePresidency("P6", drawn)))
        if SELLING in settings:
            design = replace(design, sale_limits=(steps.only_after_operating,))
        if seats > 2:
            return design
        charters = {
            name: charter if name == drawn else replace(charter, presidents_share=30)
            for name, charter in design.charters.items()
        }
        buying = steps.BuyingWithTwo(design.step(Buying).brown_from)
        return replace(design, charters=charters).with_step(Buying, buying)

    def deal(self, settings: Settings, chance: Random | None) -> Settings:
        names = list(self.box.charters)
        if VANDERBILT not in settings:
            if chance is None:
                problem = 'The header needs a "vanderbilt:" line, with P6\'s company.'
                raise BadSetting(VANDERBILT, problem)
            return {**settings, VANDERBILT: chance.choice(names)}
        written = settings[VANDERBILT].upper().replace(" ", "")
        for name in names:
            if written in (name, name.replace("&", "")):
                return {**settings, VANDERBILT: name}
        raise BadSetting(VANDERBILT, f'"vanderbilt:" takes {listed(names, "or")}.')

    def site_settings(self, game: dict[str, Any], actions: Sequence[Action]) -> Settings:
        """The first company to get a par, or else the one that the site draws from the seed."""
        names = list(self.box.charters)
        pars = (each["corporation"] for each in actions if each["type"] == "par")
        first = next((name for name in pars if name in names), None)
        return {VANDERBILT: first or names[next(draws(game)) % len(names)]}
