"""Orders that are being written: what they would do, and the clicks that could come next."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from games.rules.contract import Move
from games.rules.grammar import order_lines
from games.rules.match import Match
from games.rules.menu import Click, Menu
from games.rules.refusal import Refusal


@dataclass
class Draft:
    text: str
    match: Match  # The position after these orders, up to the first that would reveal a secret.
    moves: Sequence[Move]  # The moves to highlight.
    told: Sequence[str] = ()
    refusal: Refusal | None = None
    task: str = ""
    root: Menu | None = None  # None once the turn is complete.
    path: list[Click] = field(default_factory=list)

    @property
    def menu(self) -> Menu | None:
        return self.path[-1].then if self.path else self.root

    @property
    def labels(self) -> list[str]:
        return [click.label for click in self.path]


def tried(match: Match, seat: int, text: str, path: Sequence[str], latest: Sequence[Move]) -> Draft:
    """`path` has the labels of the clicks made so far towards the next order."""
    draft, title, lines = Draft(text, match.copy(), latest), match.title, order_lines(text)
    has_more = match.to_move == seat
    if lines:
        try:
            draft.told, moves = match.preview(seat, lines), match.copy().submit(seat, lines).moves
        except Refusal as refusal:
            draft.refusal = refusal
            return draft
        shown = next((n for n, move in enumerate(moves) if move.revealed), len(moves))
        for move in moves[:shown]:
            title.apply(draft.match.position, *title.grammar.parse(move.order))
        draft.moves = moves[:shown] or latest
        is_same_turn = title.turn(draft.match.position) == title.turn(match.position)
        has_more = shown == len(moves) and is_same_turn and draft.match.to_move == seat
    if has_more:
        draft.task = title.prompt(draft.match.position).task
        draft.root = title.clicks(draft.match.position, draft.moves)
        _follow(draft, path)
    return draft


def _follow(draft: Draft, path: Sequence[str]) -> None:
    for label in path:
        offered = draft.menu.clicks if draft.menu else ()
        click = next((each for each in offered if each.label == label), None)
        if click is None or not (click.then or click.amounts):
            return
        draft.path.append(click)
