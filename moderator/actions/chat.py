"""What a member writes beside a game: talk, private notes and questions to the moderators."""

from games.models import Game, Player
from games.rules.grammar import tidy
from games.rules.refusal import Refusal
from moderator.actions import Actor, action, game_action
from moderator.members import questions
from moderator.outbox import notices

MAX_TALK = 1_000  # Characters, in a note or a question too.
MAX_NOTES = 10


def check_length(text: str) -> None:
    if len(text) > MAX_TALK:
        raise Refusal("Limits", f"Write at most {MAX_TALK:,} characters at a time.")


def cleaned(text: str) -> str:
    check_length(text)
    if not (text := tidy(text)):
        raise Refusal("Nothing was written", "Write something first.")
    return text


@game_action
def say(game: Game, actor: Actor, text: str) -> str:
    talk = actor.holder.talk.create(game=game, text=cleaned(text))
    notices.pass_on_talk(game, actor.holder)
    return f'You told the players "{talk.text}"'


@game_action
def note(game: Game, actor: Actor, text: str) -> str:
    if actor.holder.notes.count() >= MAX_NOTES:
        raise Refusal("Limits", f'You have {MAX_NOTES} notes. Write "clear notes" to make room.')
    note, _ = actor.holder.notes.get_or_create(text=cleaned(text))
    return f'You noted "{note.text}"'


@game_action
def remove_notes(game: Game, actor: Actor, note_id: int | None = None) -> str:
    """One of them, or all."""
    if note_id is None:
        actor.holder.notes.all().delete()
        return "Your notes are cleared."
    if not actor.holder.notes.filter(pk=note_id).delete()[0]:
        raise Refusal("Notes", "You have no such note. It may have been removed already.")
    return "That note is removed."


@action
def ask_moderators(player: Player, text: str, game: Game | None = None) -> str:
    return questions.to_moderators(player, cleaned(text), game)
