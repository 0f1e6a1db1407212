"""The moves that the referee makes for a seat: forced moves, and the bots'."""

from collections.abc import Iterator, Sequence

from games.models import Source, Tenure
from games.rules.contract import Move
from games.rules.match import Match

# Longer than any whole game, so that only a faulty title can reach it.
MAX_MOVES = 5000


def moves(match: Match, holders: Sequence[Tenure]) -> Iterator[tuple[Move, Source]]:
    """Play on until a person has a choice to make, or the game ends."""
    title, position = match.title, match.position
    for _ in range(MAX_MOVES):
        if match.to_move is None:
            return
        if holders[match.to_move].is_bot:
            yield title.apply(position, title.bot(position)), Source.BOT
        elif (forced := title.forced(position)) is not None:
            yield title.apply(position, forced), Source.FORCED
        else:
            return
    raise RuntimeError(f"{title.name} made {MAX_MOVES} moves without needing a person")
