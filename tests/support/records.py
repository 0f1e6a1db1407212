"""Games for tests, played in the players' own words."""

from pathlib import Path
from random import Random

import pytest

from games.rules import record
from games.rules.match import Match, read_setup
from games.rules.refusal import Refusal

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
NAMES = ["Ann", "Ben", "Cy", "Dee", "Eli", "Flo"]

BUS = "title: bus\nplayers: Ann, Ben, Cy\n\n"

#  +  stop   +  red    +
#  blue    orange    yellow
#  +  green  +  stop   +
#  works   purple    plain
#  +  plain  +  stop   +
CARDS = """\
title: bus-cards
players: Ann, Ben
streets: stop, red, blue, orange, yellow, green, stop, works, purple, plain, plain, stop
deck: red-yellow, green-blue, red-orange, blue-purple, orange-yellow, yellow-green, red-purple, \
orange-green, yellow-blue, green-purple, red-blue, orange-purple, red-green, orange-blue, \
yellow-purple

"""


class Table:
    def __init__(self, text):
        parsed = record.parse(text)
        self.match = Match.begin(*read_setup(parsed, Random(1)), parsed.players)
        self.moves = list(self.match.replay(parsed.orders, then_end=parsed.ended))

    @property
    def position(self):
        return self.match.position

    @property
    def state(self):
        return self.match.title.state(self.position, self.match.names)

    @property
    def mover(self):
        return None if self.match.to_move is None else self.match.names[self.match.to_move]

    def play(self, script):
        """A submission to a line: "Ann: build pub 15; build home 16". Gives canonical orders."""
        played = []
        for line in filter(str.strip, script.splitlines()):
            name, _, orders = line.strip().partition(": ")
            played += self.match.submit(self.match.names.index(name), orders.split("; ")).moves
        self.moves += played
        return [move.order for move in played]

    def refusal(self, line):
        before = self.match.dump()
        with pytest.raises(Refusal) as caught:
            self.play(line)
        assert self.match.dump() == before
        return caught.value


def new_match(title, seats, seed):
    header = record.Record(title.slug, NAMES[:seats])
    return Match.begin(*read_setup(header, Random(seed)), header.players)
