"""Table talk and private notes, by whichever door. Each function raises `Refusal`."""

from games.models import Tenure
from games.rules.refusal import Refusal

MAX_TALK = 1_000  # Characters, in a note or a question too.
MAX_NOTES = 10


def check_length(text: str) -> None:
    if len(text) > MAX_TALK:
        raise Refusal("Limits", f"Write at most {MAX_TALK:,} characters at a time.")


def say(holder: Tenure, text: str) -> None:
    check_length(text)
    holder.talk.create(game_id=holder.seat.game_id, text=text)


def note(holder: Tenure, text: str) -> None:
    check_length(text)
    if holder.notes.count() >= MAX_NOTES:
        raise Refusal("Limits", f'You have {MAX_NOTES} notes. Write "clear notes" to make room.')
    holder.notes.get_or_create(text=text)
