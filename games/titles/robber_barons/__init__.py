"""1830: Railways & Robber Barons, by Francis Tresham. The rules as enforced are in rules.md."""

from dataclasses import replace

from games.rules.contract import Option
from games.rules.eighteen.design import Design
from games.rules.eighteen.orders import IPO, POOL
from games.rules.eighteen.position import NO_RANKING
from games.rules.eighteen.powers import ForAShare, FreePresidency, FreeShare
from games.rules.eighteen.steps.stations import HomeStation, TileAndStation
from games.rules.eighteen.steps.stock_round import Buying
from games.rules.eighteen.steps.track import LayingTrack
from games.rules.eighteen.steps.usual import design_in
from games.rules.eighteen.title import RANKING_OFF, RailwayTitle
from games.rules.record import Settings
from games.titles.robber_barons import steps

BROWN_IPO, EXTRA_6 = "brown-ipo", "extra-6"


class RobberBarons(RailwayTitle):
    slug = name = site_title = "1830"
    pitch = "Railways & Robber Barons: build from Chicago to Boston, and loot what you build."
    credit = "This game is by Francis Tresham, published by Lookout Games."
    setting_names = (BROWN_IPO, EXTRA_6, NO_RANKING)
    options = (
        Option(BROWN_IPO, "yes", "Several brown shares may be bought from the IPO too"),
        Option(EXTRA_6, "yes", "A third 6-train"),
        RANKING_OFF,
    )
    site_options = {"multiple_brown_from_ipo": BROWN_IPO, "optional_6_train": EXTRA_6}

    def whole_design(self) -> Design:
        powers = (
            steps.ExtraTile("P2", ("B20",)),
            TileAndStation("P3", ("F16",)),
            ForAShare("P4", "NYC", (IPO, POOL)),
            FreeShare("P5", "PRR"),
            FreePresidency("P6", "B&O"),
        )
        return (
            replace(design_in(__name__), powers=powers)
            .with_step(Buying, Buying(brown_from=(POOL,)), steps.TradingPrivates())
            .with_step(HomeStation, steps.ChoosingHome("ERIE"))
            .with_step(LayingTrack, steps.LayingAnyTrack())
        )

    def design(self, seats: int, settings: Settings) -> Design:
        design = self.box
        if BROWN_IPO in settings:
            design = design.with_step(Buying, Buying(brown_from=(IPO, POOL)))
        if EXTRA_6 in settings:
            design = replace(
                design, trains={**design.trains, "6": replace(design.trains["6"], count=3)}
            )
        return design
