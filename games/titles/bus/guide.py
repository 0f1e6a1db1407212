"""How Bus shows itself in a mail, and helps a player to plan."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from games.rules.contract import Move
from games.rules.contract.guide import Ahead, Guide, with_words
from games.rules.view import Panel
from games.titles.bus import rounds
from games.titles.bus.position import Action, Duty, Position

if TYPE_CHECKING:
    from games.rules.match import Match

# The actions that can be planned, each with the lexicon's verb for its orders.
_VERBS = {
    Action.LINES: "line",
    Action.PASSENGERS: "passenger",
    Action.BUILDINGS: "build",
    Action.VROOM: "ride",
}


class BusGuide(Guide):
    abridged = {
        r" to the \w+ at (\d+), and has .*": r" to \1",
        r"^laid a line marker on": "laid a line on",
        r"^The clock advanced to (\w+)": r"It became \1 time, as nobody held the clock",
        r", space (\w)$": r" (space \1)",
    }

    def panels(self, match: "Match", latest: Sequence[Move], *, is_to_move: bool) -> list[Panel]:
        view = match.view(latest)
        town, actions = view.pictures
        town = with_words(town, view, "The town", "Where the buses run")
        actions = with_words(actions, view, "Players", "This round's markers")
        if is_to_move:
            return [town, actions] if match.position.chooser is None else [actions, town]
        # The others get the one picture that has changed.
        if latest and all(move.order.startswith(("action", "pass", "clock")) for move in latest):
            return [actions]
        return [town, *view.tables, *actions.words[1:]]

    def turns_ahead(self, match: "Match", seat: int) -> list[Ahead]:
        position: Position = match.position
        turns = []
        if not position.duties and position.chooser != seat and _may_choose(position, seat):
            turns.append(
                Ahead(
                    "your next turn",
                    replace(position, chooser=seat),
                    "auto next",
                    ["choose", "pass"],
                )
            )
        is_next = bool(position.duties) or not _may_choose(position, seat)
        for duty in position.duties[1:] if position.duties else rounds.duties(position):
            if duty.seat == seat and duty.action is Action.CLOCK:
                is_next = False
            elif duty.seat == seat and duty.action in _VERBS and (ahead := _at(position, duty)):
                label = f"your marker on {duty.action}" if position.round else "your next turn"
                turns.append(
                    Ahead(label, ahead, "auto next" if is_next else "", [_VERBS[duty.action]])
                )
                is_next = False
        return turns


def _may_choose(position: Position, seat: int) -> bool:
    return position.players[seat].markers > 0 and not position.players[seat].passed


def _at(position: Position, duty: Duty) -> Position | None:
    """The position with this duty due. None if it would have nothing to do."""
    assert duty.seat is not None
    ahead, left = position.copy(), duty.left or position.power(duty.action, duty.seat, duty.space)
    # Another seat's duty follows, so that finishing this one sets off nothing else.
    waiting = Duty(Action.CLOCK, (duty.seat + 1) % len(position.players), left=1)
    ahead.chooser, ahead.duties = None, [replace(duty, left=left), waiting]
    return ahead if left and rounds.legal(ahead) else None
