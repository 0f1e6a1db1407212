"""A player's word on anything that the table settles: a motion, or a moderator's correction."""

from datetime import datetime

from django.db import transaction

from games.models import Game, Source, Tenure
from games.rules.refusal import Refusal
from moderator import motions
from moderator.corrections import approval
from moderator.outbox.notices import Answer


def is_asked(game: Game, holder: Tenure) -> bool:
    has_motion = any(holder.seat.number in each.waiting_for for each in game.motions.all())
    return has_motion or approval.waiting_for(holder) is not None


@transaction.atomic
def carry_out(
    verb: str,
    game: Game,
    holder: Tenure,
    source: Source,
    answer: Answer,
    *,
    seen: int,
    as_of: datetime,
) -> str | None:
    """As the functions of `motions` do. `seen` and `as_of` date the mail or page being answered."""
    match verb:
        case "agree" if correction := approval.waiting_for(holder):
            return approval.agree(correction, holder, answer, as_of)
        case "object" if correction := approval.waiting_for(holder):
            return approval.object_to(correction, holder, as_of)
        case "agree":
            return motions.agree(game, holder, source, answer, as_of)
        case "object":
            return motions.object_to(game, holder, as_of)
        case "undo":
            return motions.undo(game, holder, source, answer, seen)
        case "end game":
            return motions.end_game(game, holder, source, answer)
        case "resign":
            return motions.resign(game, holder)
        case "confirm resign":
            return motions.confirm_resign(game, holder, source, as_of)
    raise Refusal("Requests", "That is nothing that can be asked of a table.")
