"""Version 1 of the rules, for the games that began with it."""

from games.rules.contract import Setup
from games.titles.bus import Bus
from games.titles.bus.board import street
from games.titles.bus.position import Position


class PositionVersion1(Position):
    def may_follow(self, end: int, to: int) -> bool:
        return any(
            end in player.ends and street(end, to) in (player.streets[0], player.streets[-1])
            for player in self.players
        )


class BusVersion1(Bus):
    rules_version = 1
    difference = (
        "Where another line ends, you may join it on either street that holds its first or last "
        "marker, whatever other lines run along that street."
    )
    position_type = PositionVersion1

    @staticmethod
    def set_up(setup: Setup) -> Position:
        return PositionVersion1(**vars(Bus.set_up(setup)))
