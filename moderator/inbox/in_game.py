"""A reply to a game mail: its commands are carried out, and then its orders played."""

from dataclasses import replace

from games.models import Game, Source, Tenure
from games.models.titles import MissingTitle
from games.rules.phrasing import verdict
from games.rules.phrasing.verdict import Verdict
from games.rules.playing import lookups, trial
from games.rules.refusal import Refusal
from games.rules.view import Section
from moderator.actions import Actor, Result, motions, replies
from moderator.inbox import chart_requests, game_commands, read_backs
from moderator.inbox.letter import Letter
from moderator.models import IncomingMail, OutgoingMail
from moderator.outbox import memos, notices
from moderator.play import agreements
from moderator.reader import our_words
from moderator.reader.commands import STANDING, Command
from moderator.reader.sorting import Reading

Outcome = IncomingMail.Outcome


def is_live(ours: OutgoingMail) -> bool:
    """A game mail's token dies when its holder leaves the seat or the club."""
    holder = ours.holder
    return bool(holder and holder.until_entry is None and holder.player and holder.player.is_active)


def act(mail: IncomingMail, letter: Letter) -> Outcome:
    """The sender gets one answer for the whole mail.

    Commands stand even if the orders are refused. Standing orders do not, as they follow on.
    """
    ours = mail.in_reply_to
    assert ours and ours.game and ours.holder  # noqa: PT018
    if ours.game.is_stranded:
        return _refuse_stranded(mail, letter, ours.game, ours.holder)
    game, actor = ours.game, Actor(ours.holder, Source.MAIL, ours.position_number, ours.created_at)
    seated = Tenure.objects.filter(seat__game=game, until_entry=None)
    answer = notices.Answer(letter.message_id)
    try:
        reading = letter.read(game.rules.grammar, list(seated.values_list("name", flat=True)))
        _complete_talk(reading, game, ours.holder)
        chart_requests.make_commands(reading, game.rules)
        mail.reading = reading.as_json()
        sections = game_commands.carry_out(actor, reading)
        answer = _with_requests(replace(answer, orders=reading.orders, sections=sections), reading)
        result = _play(actor, reading, ours, mail, letter)
    except Refusal as refusal:
        result = Result(refusal=refusal)

    answer = _with_result(answer, result, ours.holder)
    if result.refusal:
        answer = replace(answer, shows_position=answer.shows_position or _is_stale(actor))
        mail.error = f"{result.refusal.rule}: {result.refusal.problem}"
        mail.reading = mail.reading and mail.reading | {"refused": result.refusal.line}
    mail.answer = notices.reply(ours.holder, answer, result.mail, has_played=bool(result.entries))
    if result.entries:
        mail.first_entry = result.entries[0].number
        return Outcome.PLAYED
    return Outcome.REFUSED if answer.refusal else Outcome.ANSWERED


def _refuse_stranded(mail: IncomingMail, letter: Letter, game: Game, holder: Tenure) -> Outcome:
    """The answer is a memo, as a game's own mail cannot be written without its rules."""
    assert holder.player
    refusal = MissingTitle.of(game.title).refusal
    paragraphs = [refusal.problem, "Nothing in your mail was played or acted on."]
    if game.to_move is not None:
        paragraphs.append("You will be mailed when the game can go on. Please send it again then.")
    memo = memos.Memo(f"{game} has to wait", paragraphs, message_id=letter.message_id)
    mail.error, mail.answer = str(refusal), memos.send(holder.player.email, memo)
    return Outcome.REFUSED


def _with_requests(answer: notices.Answer, reading: Reading) -> notices.Answer:
    """Notes what the player wants to see. It is worked out when the answer is composed."""
    asked = [each.argument for each in reading.commands if each.verb == chart_requests.VERB]
    asked += [lookups.OPTIONS] if reading.has("options") else []
    answer = replace(answer, lookups=asked, shows_position=reading.has("status"))
    if not reading.has("try"):
        return replace(answer, ignored=reading.ignored)
    if reading.text:
        return replace(answer, trial=reading.text)
    advice = Section(trial.CAPTION, ['Write your orders after "try", to see what they would do.'])
    return replace(answer, sections=[*answer.sections, advice])


def _is_stale(actor: Actor) -> bool:
    games = Game.objects.filter(pk=actor.holder.seat.game_id)
    return games.exclude(position_number=actor.seen).exists()


def _complete_talk(reading: Reading, game: Game, holder: Tenure) -> None:
    """The lines below a "say" belong to it, unless there is an order in them."""
    if reading.said:
        found = verdict.understand(game.match(), holder.seat.number, "\n".join(reading.said))
        reading.said = reading.said if found.verdict is Verdict.TALK else []
    if reading.said:
        last = max(n for n, command in enumerate(reading.commands) if command.verb == "say")
        reading.commands[last] = Command(
            "say", " ".join([reading.commands[last].argument, *reading.said])
        )
        reading.ignored = [line for line in reading.ignored if line not in reading.said]


def _play(
    actor: Actor, reading: Reading, ours: OutgoingMail, mail: IncomingMail, letter: Letter
) -> Result:
    game, text = ours.game, reading.text
    assert game
    if reading.refusal:
        raise reading.refusal
    standing = [each.argument for each in reading.commands if each.verb in STANDING]
    verbs = [each.verb for each in reading.commands if each.verb in motions.BY_MAIL]
    is_assent = bool(verbs) and set(verbs) <= {"agree", "object"}
    if is_assent and not agreements.asked_of(game, actor.holder):
        # With no request to answer, "Agreed!" is a yes like any other, or chat above some orders.
        text, verbs = text if reading.orders else f"{verbs[0]}\n{text}".strip(), []
    if verbs:
        has_orders = any(verdict.looks_like_an_order(game.rules, line) for line in reading.lines)
        if len(set(verbs)) > 1 or has_orders or reading.orders or standing or reading.has("try"):
            raise Refusal("One thing at a time", f'Send "{verbs[0]}" with no other orders.')
        return motions.BY_MAIL[verbs[0]](actor)
    skipped = our_words.foreign_orders(reading.cut, bytes(ours.words), game.rules)
    if reading.has("try") or (reading.commands and not (text or standing or skipped)):
        return Result()
    key, arrived = letter.fingerprint, mail.received_at
    reply = replies.Reply(text, standing, skipped, bool(reading.commands), key, arrived)
    result = replies.act_on(actor, reply)
    if (found := result.understanding) and found.readings and found.verdict is not Verdict.TALK:
        orders = verdict.orders_in(found.readings[0])  # The panel shows these to a moderator.
        mail.reading = Reading(orders, reading.commands, list(found.talk)).as_json()
    return result


def _with_result(answer: notices.Answer, result: Result, holder: Tenure) -> notices.Answer:
    if found := result.understanding:
        answer = replace(answer, ignored=found.talk)
    if result.refusal:
        return replace(answer, refusal=result.refusal)
    if found and found.verdict is not Verdict.PLAY:
        match = Game.objects.get(pk=holder.seat.game_id).match()
        return read_backs.worded(answer, found, match, holder.seat.number)
    if result.told and not result.mail:
        return replace(answer, sections=[*answer.sections, Section("Your request", result.told)])
    return answer
