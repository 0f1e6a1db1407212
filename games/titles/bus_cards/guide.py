"""How BUS shows itself in a mail, and helps a player to plan."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from games.rules.contract import Move
from games.rules.contract.guide import Ahead, Guide, with_words
from games.rules.view import Panel, Picture
from games.titles.bus_cards import picture
from games.titles.bus_cards.position import Position, Step

if TYPE_CHECKING:
    from games.rules.match import Match

_TOWN = "The twelve streets, and the buses."
_CARDS = "The cards on offer, and those on each bus."


class CardsGuide(Guide):
    abridged = {
        r", letting off (.*)": r" (letting off \1)",
        r", keeping (.*)": r" (keeping \1)",
        r", and (\S+) was turned up": r" (\1 turned up)",
    }

    def panels(self, match: "Match", latest: Sequence[Move], *, is_to_move: bool) -> list[Panel]:
        view, position = match.view(latest), match.copy().position
        streets = partial(picture.draw_town, position, match.names, latest, _TOWN)
        town = with_words(Picture("board", _TOWN, streets), view, "The town")
        cards = Picture("cards", _CARDS, partial(picture.draw_cards, position, match.names, _CARDS))
        cards = with_words(cards, view, "Players", "On the buses", "On offer")
        if not is_to_move:
            return [town, *view.tables, *cards.words[1:]]
        return [cards, town] if position.step in (Step.TAKE, Step.FIRST_TAKE) else [town, cards]

    def turns_ahead(self, match: "Match", seat: int) -> list[Ahead]:
        ahead: Position = match.copy().position
        wait = (seat - ahead.mover) % len(ahead.players)
        if not wait or (ahead.turns_left is not None and wait >= ahead.turns_left):
            return []
        ahead.mover = seat
        ahead.step = Step.DRIVE if ahead.player.at else Step.START
        if ahead.turns_left:
            ahead.turns_left -= wait
        return [Ahead("your next turn", ahead, "auto next")]
