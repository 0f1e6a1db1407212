"""A reply to a game mail: its commands are carried out, and then its orders played."""

from dataclasses import replace

import msgspec

from games.models import Game, Source, Tenure
from games.rules.refusal import Refusal
from games.rules.view import Section
from moderator import locks, referee, table_requests
from moderator.accounts import preferences
from moderator.inbox.game_commands import Visit
from moderator.inbox.letter import Letter
from moderator.leagues import membership
from moderator.leagues.models import League
from moderator.models import IncomingMail, OutgoingMail
from moderator.outbox import notices
from moderator.reader.commands import MOTIONS, STANDING
from moderator.reader.sorting import Reading

Outcome = IncomingMail.Outcome


def is_live(ours: OutgoingMail) -> bool:
    """A game mail's token dies when its holder leaves the seat or the club."""
    holder = ours.holder
    return bool(holder and holder.until_entry is None and holder.player and holder.player.is_active)


def act(mail: IncomingMail, letter: Letter) -> Outcome:
    """The sender gets one mail for all of it.

    Commands stand even if the orders are refused. Standing orders do not, as they follow on.
    """
    ours = mail.in_reply_to
    assert ours and ours.game_id and ours.holder  # noqa: PT018
    reading = _read(letter, ours)  # First, since what it asks for decides what must be locked.
    if isinstance(reading, Reading):
        _lock_what_commands_need(reading, ours.holder)
    game, holder = referee.lock(ours.game_id), ours.holder
    head_number, holders = game.head_number, game.holders()
    answer, visit, is_answered, has_moved = notices.Answer(letter.message_id), None, False, False
    try:
        if isinstance(reading, Refusal):
            raise reading
        mail.reading = msgspec.to_builtins(reading)
        visit = Visit(game, holder, reading)
        sections = visit.carry_out()
        answer = replace(answer, orders=reading.orders, ignored=reading.ignored, sections=sections)
        _check_clear(reading)
        standing = [each.argument for each in reading.commands if each.verb in STANDING]
        if asked := _motions_in(reading, game, holder):
            if len(set(asked)) > 1 or reading.orders or standing or reading.has("try"):
                raise Refusal("One thing at a time", f'Send "{asked[0]}" with no other orders.')
            told = table_requests.carry_out(
                asked[0],
                game,
                holder,
                Source.MAIL,
                answer,
                seen=ours.position_number,
                as_of=ours.created_at,
            )
            is_answered = has_moved = told is None
            answer = replace(answer, sections=[*sections, Section("Your request", [told or ""])])
        elif not reading.commands or ((reading.orders or standing) and not reading.has("try")):
            entries = referee.submit(
                holder,
                reading.submission,
                seen=ours.position_number,
                source=Source.MAIL,
                standing=standing,
                key=letter.fingerprint,
                arrived=mail.received_at,
                answer=answer,
                held=None if sections else (game, holders),  # A command may have changed them.
            )
            is_answered, has_moved = True, bool(entries)
    except Refusal as refusal:
        answer = replace(answer, refusal=refusal)
    if has_moved:  # The move's mails carry any table talk.
        mail.game, mail.first_entry = game, head_number + 1
        return Outcome.PLAYED
    if not is_answered:
        notices.answer(game, holder, answer)
    if visit and visit.has_spoken:
        notices.pass_on_talk(game, holder)
    return Outcome.REFUSED if answer.refusal else Outcome.ANSWERED


def _read(letter: Letter, ours: OutgoingMail) -> Reading | Refusal:
    assert ours.game
    seated = Tenure.objects.filter(seat__game=ours.game, until_entry=None)
    try:
        return letter.read(ours.game.rules.grammar, list(seated.values_list("name", flat=True)))
    except Refusal as refusal:
        return refusal


def _lock_what_commands_need(reading: Reading, holder: Tenure) -> None:
    """Whatever comes before this game in the order of `locks`."""
    if any(map(reading.has, membership.ACTIONS)):
        for league in League.objects.order_by("pk"):
            league.lock()
    if holder.player and any(map(reading.has, preferences.IN_ALL_GAMES)):
        locks.lock_member_and_games(holder.player, also=[holder.seat.game_id])


def _motions_in(reading: Reading, game: Game, holder: Tenure) -> list[str]:
    verbs = [each.verb for each in reading.commands if each.verb in MOTIONS]
    is_chat = reading.orders and set(verbs) <= {"agree", "object"}  # "Agreed!", above some orders.
    return [] if verbs and is_chat and not table_requests.is_asked(game, holder) else verbs


def _check_clear(reading: Reading) -> None:
    if reading.unclear:
        raise Refusal(
            "Writing orders",
            "Is that an order, or part of a sentence? Put each order on a line of its own, with "
            "an empty line after any chat.",
            line=reading.unclear[0][:120],
        )
