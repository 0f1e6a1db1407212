"""What a member writes beside a game: talk, private notes and questions to the moderators."""

import re

from games.models import Game, Player
from games.rules.grammar import one_of, tidy
from games.rules.phrasing.courtesies import Writer
from games.rules.refusal import Refusal
from games.rules.wording import listed
from moderator.actions import Actor, Result, action, game_action
from moderator.members import questions
from moderator.outbox import notices

MAX_TALK = 1_000  # Characters, in a note or a question too.
MAX_NOTES = 10
TO_ALL = "to all:"

_FOR_ALL = re.compile(r"(?:to (?:all|everyone|everybody)[:,]?|all:) ", re.IGNORECASE)
_ADDRESSED = re.compile(r"(?:\S+ ){0,7}\S+:\s|[@(\[]|(?i:to|for) [A-Z]")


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
def say_in_a_reply(game: Game, actor: Actor, text: str) -> Result:
    """Words that name or address one player may be meant for them alone, so they are held back."""
    others = [each.name for each in game.holders() if each != actor.holder]
    if for_all := _FOR_ALL.match(text):
        return say(actor, text[for_all.end() :])
    writer = Writer([actor.holder.name], others)
    nickname = rf"\b(?:{one_of(word[:3] for name in others for word in name.split())})[a-z]*[,:]"
    is_for_one = writer.names_another(text) or _ADDRESSED.match(text) or re.search(nickname, text)
    if others[1:] and writer.core(text) and is_for_one:
        problem = (
            f"Table talk goes to all the players, {listed(others)}, and those words may be meant "
            f'for one. If all may see them, write "say {TO_ALL}" before them.'
        )
        raise Refusal("Table talk", problem, (f"say {TO_ALL} {text}",))
    return say(actor, text)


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
