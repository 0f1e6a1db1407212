"""The smallest whole title, to copy from: see docs/adding-a-title.md.

It was written for Turnpost 0.1.1. Leave its code as it is, to show that such a title still works.
"""

from dataclasses import dataclass

from games.rules import drawing
from games.rules.adjusting import Adjustment, Amount, check_differs
from games.rules.contract import Move, Title, standings
from games.rules.grammar import NUMBER, Form, Grammar
from games.rules.refusal import Refusal
from games.rules.view import Choice, Picture, Prompt, Section, View
from games.rules.wording import count, who

HEAP, MOST = 10, 3


@dataclass
class Position:
    seats: int
    sticks: int = HEAP
    turns: int = 0


@dataclass(frozen=True)
class Take:
    sticks: int

    def __str__(self):
        return f"take {self.sticks}"


def set_heap(position, sticks):
    check_differs(position.sticks, sticks)
    position.sticks = sticks
    return [f"The heap was made up to {count(sticks, 'stick')}."]


class Nim(Title[Position, Take]):
    slug, name = "nim", "Nim"
    pitch, credit = "Take the last stick.", "This game is traditional."
    seat_counts, rules_version = range(2, 4), 1
    position_type = Position
    grammar = Grammar([Form(("take",), NUMBER, lambda match: [Take(int(match[0]))], "take 2")], [])
    adjustments = (
        Adjustment(
            "heap",
            "Change the heap",
            "set the heap to {sticks}",
            lambda position: [Amount("sticks", "Sticks", 1, HEAP)],
            set_heap,
        ),
    )

    def set_up(self, setup):
        return Position(setup.seats)

    def to_move(self, position):
        return position.turns % position.seats if position.sticks else None

    def turn(self, position):
        return position.turns

    def legal(self, position):
        return [Take(sticks) for sticks in range(1, min(MOST, position.sticks) + 1)]

    def apply(self, position, order):
        seat, legal = self.to_move(position), self.legal(position)
        if order not in legal:
            raise Refusal("Taking sticks", f"You may take from 1 to {len(legal)}.")
        position.sticks -= order.sticks
        position.turns += 1
        return Move(seat, str(order), (f"{who(seat)} took {count(order.sticks, 'stick')}.",))

    def forced(self, position):
        return Take(1) if position.sticks == 1 else None

    def bot(self, position):
        return Take(position.sticks % (MOST + 1) or 1)

    def result(self, position):
        winner = None if position.sticks else (position.turns - 1) % position.seats
        return standings([int(s == winner) for s in range(position.seats)], [()] * position.seats)

    def view(self, position, names, latest):
        left = f"The heap has {count(position.sticks, 'stick')}."
        sticks = (drawing.box((60 + 75 * n, 80), 20, 120) for n in range(position.sticks))
        picture = Picture("heap", left, drawing.document(160, left, *sticks))
        return View(f"Turn {position.turns + 1}", [picture], [], [Section("The heap", [left])])

    def prompt(self, position):
        return Prompt("You are to take sticks.", [Choice(str(o)) for o in self.legal(position)])

    def state(self, position, names):
        return {"sticks": position.sticks}
