"""A reply to a game mail: its commands are carried out, and then its orders played."""

from dataclasses import replace

import msgspec

from games.models import Game, Source, Tenure
from games.rules.refusal import Refusal
from games.rules.view import Section
from moderator.actions import Actor, Result, motions, orders
from moderator.inbox import game_commands
from moderator.inbox.letter import Letter
from moderator.models import IncomingMail, OutgoingMail
from moderator.outbox import notices
from moderator.play import agreements
from moderator.reader.commands import STANDING
from moderator.reader.sorting import Reading

Outcome = IncomingMail.Outcome


def is_live(ours: OutgoingMail) -> bool:
    """A game mail's token dies when its holder leaves the seat or the club."""
    holder = ours.holder
    return bool(holder and holder.until_entry is None and holder.player and holder.player.is_active)


def act(mail: IncomingMail, letter: Letter) -> Outcome:
    """Carries out the whole mail, and sends one answer for all of it.

    Commands take effect even if the orders are refused. Standing orders do not, as they come after.
    """
    ours = mail.in_reply_to
    assert ours and ours.game and ours.holder  # noqa: PT018
    actor = Actor(ours.holder, Source.MAIL, ours.position_number, ours.created_at)
    seated = Tenure.objects.filter(seat__game=ours.game, until_entry=None)
    answer = notices.Answer(letter.message_id)
    try:
        reading = letter.read(ours.game.rules.grammar, list(seated.values_list("name", flat=True)))
        mail.reading = msgspec.to_builtins(reading)
        sections = game_commands.carry_out(actor, reading)
        answer = replace(answer, orders=reading.orders, ignored=reading.ignored, sections=sections)
        result = _play(actor, reading, ours.game, mail, letter).or_raise()
    except Refusal as refusal:
        answer, result = replace(answer, refusal=refusal), Result()
        mail.error = f"{refusal.rule}: {refusal.problem}"

    if result.told and not result.mail:
        answer = replace(answer, sections=[*answer.sections, Section("Your request", result.told)])
    mail.answer = notices.reply(ours.holder, answer, result.mail, has_played=bool(result.entries))
    if result.entries:
        mail.first_entry = result.entries[0].number
        return Outcome.PLAYED
    return Outcome.REFUSED if answer.refusal else Outcome.ANSWERED


def _play(actor: Actor, reading: Reading, game: Game, mail: IncomingMail, letter: Letter) -> Result:
    if reading.unclear:
        raise Refusal(
            "Writing orders",
            "Is that an order, or part of a sentence? Put each order on a line of its own, with "
            "an empty line after any chat.",
            line=reading.unclear[0][:120],
        )
    standing = [each.argument for each in reading.commands if each.verb in STANDING]
    if verbs := _motions_in(reading, game, actor.holder):
        if len(set(verbs)) > 1 or reading.orders or standing or reading.has("try"):
            raise Refusal("One thing at a time", f'Send "{verbs[0]}" with no other orders.')
        return motions.BY_MAIL[verbs[0]](actor)
    if reading.commands and (reading.has("try") or not (reading.orders or standing)):
        return Result()
    key, arrived = letter.fingerprint, mail.received_at
    return orders.submit(actor, reading.submission, standing=standing, key=key, arrived=arrived)


def _motions_in(reading: Reading, game: Game, holder: Tenure) -> list[str]:
    """An "Agreed!" above some orders is chat, unless the sender has been asked to agree."""
    verbs = [each.verb for each in reading.commands if each.verb in motions.BY_MAIL]
    if verbs and reading.orders and set(verbs) <= {"agree", "object"}:
        return verbs if agreements.asked_of(game, holder) else []
    return verbs
