"""The one path by which a game changes.

Each change is one transaction: lock the game, validate, append to the ledger, make the moves that
need nobody, and write the mail that everyone is owed. So a crash loses either all of it or none.
"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from random import SystemRandom

from django.db import transaction

from games import ledger
from games.models import Game, LedgerEntry, Player, Reason, Source, Tenure
from games.rules.contract import Move
from games.rules.match import Match, Submission, read_setup
from games.rules.record import MAX_NAME, Ending, Record, usable_names
from games.rules.refusal import Refusal
from moderator import timekeeper
from moderator.autoplay import Autoplay
from moderator.clock_terms import Terms
from moderator.models import Motion, PendingCorrection
from moderator.outbox import memos, notices, remedies
from moderator.outbox.notices import Answer

Answers = dict[Tenure, Answer]


@transaction.atomic
def start_game(
    record: Record,
    players: Sequence[Player | None],
    *,
    source: Source,
    name: str = "",
    practice: bool = False,
    clock: Terms | None = None,
) -> Game:
    """Start a game from a record, which may be a header alone. Raises `BadRecord`.

    `players` is in seat order, with None for a bot.
    """
    title, setup = read_setup(record, SystemRandom())
    match = Match.begin(title, setup, record.players)
    game = Game.objects.create(
        title=title.slug, name=name, practice=practice, to_move=match.to_move
    )
    for number, (seat_name, player) in enumerate(zip(record.players, players, strict=True)):
        seat = game.seats.create(number=number)
        seat.tenures.create(player=player, is_bot=player is None, name=seat_name)

    batch = ledger.Batch(game)
    uploaded = any(secret in record.settings for secret in title.secret_settings)
    batch.start(setup, source=source, uploaded=uploaded)
    for step in match.replay(record.orders, then_end=record.ended):
        if isinstance(step, Move):
            batch.order(step, Source.IMPORT)
        else:
            batch.adjustment(step, Source.IMPORT)
    if match.ended:
        batch.end(match.ended, Source.IMPORT)
    _conclude(batch, Autoplay(match, game.holders()))
    timekeeper.set_terms(game, clock)
    return game


@transaction.atomic
def submit(
    holder: Tenure,
    lines: Sequence[str],
    *,
    seen: int,
    source: Source,
    standing: Sequence[str] = (),
    key: str = "",
    arrived: datetime | None = None,
    answer: Answer | None = None,
    held: tuple[Game, Sequence[Tenure]] | None = None,
) -> list[LedgerEntry]:
    """Play every order in the lines and then set the standing orders, or raise `Refusal`.

    `seen` is the position number that the sender was looking at. A submission that repeats an
    earlier one's `key` changes nothing, and gets that one's entries. `answer` goes into the mail
    that the sender gets. `held` is the game and its holders, if the caller has just locked it.
    """
    game, holders = held or (lock(holder.seat.game_id), ())
    seat = holder.seat.number
    if key and (earlier := ledger.submitted(game, seat, key)):
        return earlier
    table, batch = _table(game, holders), ledger.Batch(game, key if lines else "")
    if holder not in table.holders:
        raise Refusal("Only a seat's holder moves", "This seat has passed to someone else.")
    is_late = seen != game.position_number and game.to_move is not None

    before = table.match.position  # A submission replaces it, and leaves this one as it was.
    if lines or not standing:
        if is_late:
            raise Refusal(
                "The game has moved on",
                "You answered an earlier position, and your orders might not suit this one.",
            )
        submission = table.match.submit(seat, lines)
        for move in submission.moves:
            batch.order(move, source)
        table.take_note(submission)
    if is_late:
        table.book.instruct_late(game, seen, seat, standing)
    else:
        table.book.instruct(seat, standing, seen=before)
    _conclude(batch, table, {holder: answer} if answer else {}, arrived, by=seat)
    return batch.entries


@transaction.atomic
def take_back(
    proposer: Tenure,
    entries: Sequence[LedgerEntry],
    source: Source,
    answers: Answers,
    *,
    was_agreed: bool = False,
) -> None:
    """Strike the latest orders. Whether that needs anyone's agreement is for `motions`."""
    game = lock(proposer.seat.game_id)
    batch = ledger.Batch(game)
    batch.strike(entries, source, proposer.seat.number)
    table = Autoplay(batch.replayed(), game.holders())
    table.start_afresh("orders were taken back")
    _conclude(batch, table, answers, by=None if was_agreed else proposer.seat.number)


@transaction.atomic
def end_game(proposer: Tenure, source: Source, answers: Answers) -> None:
    """End a game where it stands, as the table has agreed."""
    game = lock(proposer.seat.game_id)
    table, batch = _table(game), ledger.Batch(game)
    table.match.ended = Ending()
    batch.end(table.match.ended, source, proposer.seat.number)
    table.book.review([])
    _conclude(batch, table, answers)


@transaction.atomic
def play_safe(holder: Tenure) -> bool:
    """Finish the turn of a player whose time has run out. False if no move is safe."""
    game, seat = lock(holder.seat.game_id), holder.seat.number
    table, batch = _table(game), ledger.Batch(game)
    match, title = table.match, table.match.title
    turn = title.turn(match.position)
    while match.to_move == seat and title.turn(match.position) == turn:
        if (order := title.safe_move(match.position)) is None:
            break
        submission = table.play(order)
        batch.order(submission.moves[0], Source.TIMEOUT)
        table.take_note(submission)
    if not batch.entries:
        return False
    told = Answer(lead="Your time ran out, so a safe move was played for you.")
    _conclude(batch, table, {holder: told})
    return True


@transaction.atomic
def hand_to_bot(holder: Tenure, source: Source, why: str, *, plays_safe: bool = False) -> None:
    batch = ledger.Batch(lock(holder.seat.game_id))
    answers: Answers = {}
    news = [f"{why}, so the bot has taken your seat and the others can finish."]
    pass_seat(batch, holder, None, source, news, answers, plays_safe=plays_safe)
    _conclude(batch, _table(batch.game), answers)


def pass_seat(
    batch: ledger.Batch,
    holder: Tenure,
    newcomer: Player | None,
    source: Source,
    news: Sequence[str],
    answers: Answers,
    *,
    plays_safe: bool = False,
) -> Tenure:
    """The holder is sent the `news`. Their reply tokens and standing orders end here."""
    game, seat = batch.game, holder.seat
    holder.until_entry = batch.handover(seat.number, source)
    holder.save(update_fields=["until_entry"])
    holder.standing_orders.all().delete()
    holder.motions.all().delete()
    _lapse_motions(game, answers)
    if holder.player:
        memos.send(holder.player.email, memos.Memo(f"You have left {game}", news))
    name = f"{holder.name[: MAX_NAME - 8].strip()} (bot {seat.number + 1})"
    if newcomer:
        names = [*(other.shown_name for other in game.holders()), newcomer.name]
        name = usable_names(names, game.rules.grammar.understands)[-1]
    return seat.tenures.create(
        player=newcomer,
        is_bot=newcomer is None,
        plays_safe=plays_safe,
        name=name,
        from_entry=holder.until_entry,
    )


def correct(
    batch: ledger.Batch,
    match: Match,
    reason: Reason,
    answers: Answers,
    *,
    entered: Submission | None = None,
) -> None:
    """Append a moderator's entries, which lead to `match`, and tell the whole table.

    It wants the game's lock held. Whether they need anyone's agreement is for `corrections`.
    """
    reason.entry = batch.entries[-1].number
    reason.save()
    for holder in deserted(batch.game.holders(), match):
        pass_seat(batch, holder, None, Source.MODERATOR, [], answers)
    table = Autoplay(match, batch.game.holders())
    is_rewritten = any(map(ledger.is_rewrite, batch.entries))
    if entered:
        table.take_note(entered)
    elif is_rewritten:
        table.start_afresh("a moderator corrected the game")
    elif match.to_move is None:
        table.book.review([])
    for holder in table.holders:  # A lead gets the mail to those who want few, too.
        answer = answers.get(holder, Answer())
        answers[holder] = replace(answer, lead=answer.lead or "A moderator has stepped in.")
    _conclude(batch, table, answers)
    if is_rewritten:
        timekeeper.begin_again(batch.game)


def deserted(holders: Sequence[Tenure], match: Match) -> list[Tenure]:
    """In a game that is reopened, the seats of members who were erased while it was over."""
    return [
        each for each in holders if match.to_move is not None and not (each.player or each.is_bot)
    ]


def lock(game_id: int) -> Game:
    """The game as it is now, which nobody else can change until this transaction ends."""
    return Game.objects.select_for_update().get(pk=game_id)


def _table(game: Game, holders: Sequence[Tenure] = ()) -> Autoplay:
    holders = holders or game.holders()
    return Autoplay(game.match(holders), holders)


def _conclude(
    batch: ledger.Batch,
    table: Autoplay,
    answers: Answers | None = None,
    arrived: datetime | None = None,
    by: int | None = None,
) -> None:
    game, answers = batch.game, dict(answers or {})
    for move, source in table.moves():
        batch.order(move, source)
    table.book.save()
    for holder, remarks in table.remarks.items():
        answer = answers.get(holder, Answer())
        answers[holder] = replace(answer, remarks=[*answer.remarks, *remarks])
    if not batch.entries:  # Only standing orders changed, which is nobody else's business.
        for holder, answer in answers.items():
            notices.answer(game, holder, answer)
        return
    position_number = game.position_number
    batch.save(table.match)
    _lapse_correction(game)
    timekeeper.follow(game, table.match, arrived, by=by)
    if game.position_number != position_number:
        _lapse_motions(game, answers)
    notices.tell_table(game, table.holders, answers)


def _lapse_motions(game: Game, answers: Answers) -> None:
    """What was asked of the table was about a position that is gone."""
    for motion in game.motions.exclude(kind=Motion.Kind.RESIGN):
        answer = answers.get(motion.proposer, Answer())
        lapsed = "Your request has lapsed, as the game changed before everyone had agreed."
        answers[motion.proposer] = replace(answer, remarks=[*answer.remarks, lapsed])
        motion.delete()


def _lapse_correction(game: Game) -> None:
    if pending := PendingCorrection.objects.filter(game=game).first():
        pending.delete()
        news = "The game moved on before it had been agreed to."
        remedy = remedies.in_the_panel("To propose it again", "game", game.pk)
        memo = memos.Memo(f"Your correction of {game} was not made", [news, remedy])
        memos.send(pending.moderator.email, memo, memos.Kind.MODERATOR)
