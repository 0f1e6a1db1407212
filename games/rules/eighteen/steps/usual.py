"""The rounds as most titles have them."""

from games.rules.eighteen.design import Design, components, map_facts
from games.rules.eighteen.rails.atlas import Atlas
from games.rules.eighteen.steps.auction import Bidding, SettingPar
from games.rules.eighteen.steps.buying_privates import BuyingPrivates
from games.rules.eighteen.steps.buying_trains import BuyingFromCompanies, BuyingTrains
from games.rules.eighteen.steps.dividends import PayingOut
from games.rules.eighteen.steps.emergency import RaisingMoney
from games.rules.eighteen.steps.ending_turn import EndingTurn
from games.rules.eighteen.steps.running import Running
from games.rules.eighteen.steps.stations import HomeStation, PlacingStation
from games.rules.eighteen.steps.stock_round import Buying, Passing, Selling
from games.rules.eighteen.steps.track import LayingTrack


def design_in(*packages: str) -> Design:
    """Has the map of the first folder, and the components of all. Change it with `with_step`."""
    return Design(
        **components(*packages),
        atlas=Atlas(map_facts(packages[0])),
        auction=(SettingPar(), Bidding()),
        stock_round=(Selling(), Buying(), Passing()),
        operating_round=(
            HomeStation(),
            LayingTrack(),
            PlacingStation(),
            BuyingPrivates(),
            Running(),
            PayingOut(),
            BuyingTrains(),
            BuyingFromCompanies(),
            RaisingMoney(),
            EndingTurn(),
        ),
    )
