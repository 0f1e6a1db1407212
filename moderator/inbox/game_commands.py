"""The commands of a game. `reader.commands.IN_A_GAME` has their syntax."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from django.conf import settings
from django.utils.dateformat import format as format_date

from games import log
from games.models import Game, Player, Tenure
from games.rules.refusal import Refusal
from games.rules.view import Section
from games.rules.wording import count, listed
from moderator import questions, words
from moderator.accounts import preferences
from moderator.inbox import league_commands
from moderator.reader.commands import IN_A_GAME, MOTIONS, STANDING, distinct
from moderator.reader.sorting import Reading

MAX_OPTIONS = 300
HISTORY, MAX_HISTORY = 30, 300  # Entries. Gmail clips a mail at about 100 kB.


@dataclass
class Visit:
    """One mail's dealings with a game, whose lock is held."""

    game: Game
    holder: Tenure
    reading: Reading
    has_spoken: bool = False

    @property
    def player(self) -> Player:
        assert self.holder.player
        return self.holder.player

    def carry_out(self) -> list[Section]:
        """A command that fails says why, and stops no other."""
        sections: dict[str, list[str]] = {}
        for command in distinct(self.reading.commands):
            if command.verb in (*STANDING, *MOTIONS):
                continue
            caption, handler = _HANDLERS[command.verb]
            try:
                words.check_length(command.argument)
                lines = handler(self, command.argument)
            except Refusal as refusal:
                lines = [f"That was not done. {refusal.problem}"]
            sections.setdefault(caption, []).extend(lines)
        return [Section(caption, lines) for caption, lines in sections.items()]


def _help(visit: Visit, _: str) -> list[str]:
    return [
        "To move, reply with your orders at the top of the mail, one to a line. They are played "
        "all together or not at all.",
        *IN_A_GAME.explained(),
        *(
            f'Another standing order is "{each}".'
            for each in visit.game.rules.standing_order_examples
        ),
        f'For new games and your addresses, write "help" to {settings.TURNPOST_ADDRESS}.',
    ]


def _rules(visit: Visit, _: str) -> list[str]:
    game = visit.game
    return list(filter(None, [game.version_note, *game.rules.rules_text.splitlines()]))


def _status(visit: Visit, _: str) -> list[str]:
    return [f"Here is the game as it stands, after {count(visit.game.order_count, 'order')}."]


def _options(visit: Visit, _: str) -> list[str]:
    match = visit.game.match()
    if match.to_move != visit.holder.seat.number:
        examples = dict.fromkeys(f'"{form.example}"' for form in match.title.grammar.forms)
        return [f"It is not your turn. In this game, orders look like {listed(examples, 'or')}."]
    # The prompt has an example of each order that takes an amount.
    examples = dict.fromkeys(choice.order for choice in match.title.prompt(match.position).choices)
    legal = list(dict.fromkeys(match.legal()) | examples)
    by_verb: dict[str, list[str]] = {}
    for order in legal[:MAX_OPTIONS]:
        by_verb.setdefault(order.split()[0], []).append(f'"{order}"')
    lines = [f"You can write {listed(orders, 'or')}." for orders in by_verb.values()]
    if len(legal) > MAX_OPTIONS:
        lines.append(f"There are {len(legal) - MAX_OPTIONS} more.")
    return [*lines, "Where an order takes an amount of your choosing, not every amount is listed."]


def _history(visit: Visit, argument: str) -> list[str]:
    game = visit.game
    wanted = MAX_HISTORY if argument.lower() == "all" else int(argument or 0) or HISTORY
    earlier = max(game.head_number - min(wanted, MAX_HISTORY), 0)
    lines = [
        f"On {format_date(event.at.astimezone(visit.player.zone), 'j M, H:i T')}: "
        + " ".join(event.lines)
        for event in log.events(game, list(game.entries.filter(number__gt=earlier)))
    ]
    if earlier:
        more = f' Write "history all" for up to {MAX_HISTORY}.' * (wanted < MAX_HISTORY)
        lines.insert(
            0, f"This leaves out {count(earlier, 'earlier entry', 'earlier entries')}.{more}"
        )
    return lines


def _try(visit: Visit, _: str) -> list[str]:
    if not visit.reading.orders:
        return ['Write your orders after "try", to see what they would do.']
    try:
        told = visit.game.match().preview(visit.holder.seat.number, visit.reading.submission)
    except Refusal as refusal:
        return [f"These orders would not be played. {refusal}"]
    return [*told, 'To play these orders, send them again without "try".']


def _say(visit: Visit, text: str) -> list[str]:
    words.say(visit.holder, text)
    visit.has_spoken = True
    return [f'You told the table "{text}"']


def _note(visit: Visit, text: str) -> list[str]:
    words.note(visit.holder, text)
    return [f'You noted "{text}"', "Only you will see it, in each of your turn mails."]


def _notes(visit: Visit, _: str) -> list[str]:
    return [f'You noted "{note.text}"' for note in visit.holder.notes.all()] or ["You have none."]


def _clear_notes(visit: Visit, _: str) -> list[str]:
    visit.holder.notes.all().delete()
    return ["Your notes are cleared."]


def _moderator(visit: Visit, text: str) -> list[str]:
    return [questions.to_moderators(visit.player, text, visit.game)]


def _preference(verb: str, visit: Visit, argument: str) -> list[str]:
    return [preferences.SETTERS[verb](visit.player, argument)]


def _league(verb: str, visit: Visit, argument: str) -> list[str]:
    return league_commands.carry_out(verb, visit.player, argument, visit.game.pk)


_HANDLERS: dict[str, tuple[str, Callable[[Visit, str], list[str]]]] = {
    "help": ("What you can write", _help),
    "rules": ("The rules", _rules),
    "status": ("As you asked", _status),
    "options": ("Your options", _options),
    "history": ("The game so far", _history),
    "try": ("Only a trial", _try),
    "say": ("Your table talk", _say),
    "note": ("Your private notes", _note),
    "notes": ("Your private notes", _notes),
    "clear notes": ("Your private notes", _clear_notes),
    "moderator": ("Your question", _moderator),
    **{verb: ("Your league", partial(_league, verb)) for verb in league_commands.VERBS},
    **{verb: ("Your settings", partial(_preference, verb)) for verb in preferences.SETTERS},
}
