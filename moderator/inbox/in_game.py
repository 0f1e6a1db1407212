"""A reply to a game mail: its commands are carried out, and then its orders played."""

from dataclasses import replace

import msgspec

from games.models import Source
from games.rules.refusal import Refusal
from moderator import referee
from moderator.inbox.game_commands import Visit
from moderator.inbox.letter import Letter
from moderator.models import IncomingMail, OutgoingMail
from moderator.outbox import notices
from moderator.reader.sorting import Reading

Outcome = IncomingMail.Outcome


def is_live(ours: OutgoingMail) -> bool:
    """A game mail's token dies when its holder leaves the seat or the club."""
    holder = ours.holder
    return bool(holder and holder.until_entry is None and holder.player and holder.player.is_active)


def act(mail: IncomingMail, letter: Letter) -> Outcome:
    """The sender gets one mail for all of it. Commands stand even if the orders are refused."""
    ours = mail.in_reply_to
    assert ours and ours.game_id and ours.holder  # noqa: PT018
    game, holder = referee.lock(ours.game_id), ours.holder
    answer, visit = notices.Answer(letter.message_id), None
    try:
        reading = letter.read(game.rules.grammar, [each.name for each in game.holders()])
        mail.reading = msgspec.to_builtins(reading)
        visit = Visit(game, holder, reading)
        sections = visit.carry_out()
        answer = replace(answer, orders=reading.orders, ignored=reading.ignored, sections=sections)
        _check_clear(reading)
        if not reading.commands or (reading.orders and not reading.has("try")):
            referee.submit(
                holder,
                reading.submission,
                seen=ours.position_number,
                source=Source.MAIL,
                key=letter.fingerprint,
                answer=answer,
            )
            return Outcome.PLAYED
    except Refusal as refusal:
        answer = replace(answer, refusal=refusal)
    notices.answer(game, holder, answer)
    if visit and visit.has_spoken:  # Had there been a move, its mails would have carried the talk.
        notices.pass_on_talk(game, holder)
    return Outcome.REFUSED if answer.refusal else Outcome.ANSWERED


def _check_clear(reading: Reading) -> None:
    if reading.unclear:
        raise Refusal(
            "Writing orders",
            "Is that an order, or part of a sentence? Put each order on a line of its own, with "
            "an empty line after any chat.",
            line=reading.unclear[0][:120],
        )
