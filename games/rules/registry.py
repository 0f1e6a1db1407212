"""The titles that can be played. A new title is its folder, and its place in this list."""

from games.rules.bus import Bus
from games.rules.bus_cards import BusCards
from games.rules.chesapeake import Chesapeake
from games.rules.contract import AnyTitle

_ALL: list[AnyTitle] = [Bus(), BusCards(), Chesapeake()]

TITLES = {title.slug: title for title in _ALL}
