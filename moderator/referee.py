"""The one path by which a game changes.

Each change is one transaction: lock the game, validate, append to the ledger, make the moves that
need nobody, and write the mail that everyone is owed. So a crash loses either all of it or none.
"""

from collections.abc import Sequence
from dataclasses import replace
from random import SystemRandom

from django.db import transaction

from games import ledger
from games.models import Game, LedgerEntry, Player, Source, Tenure
from games.rules.match import Match, read_setup
from games.rules.record import Record
from games.rules.refusal import Refusal
from moderator.autoplay import Autoplay
from moderator.outbox import notices


@transaction.atomic
def start_game(
    record: Record,
    players: Sequence[Player | None],
    *,
    source: Source,
    name: str = "",
    practice: bool = False,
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
    for move in match.replay(record.orders):
        batch.order(move, Source.IMPORT)
    _conclude(batch, Autoplay(match, game.holders()), {})
    return game


@transaction.atomic
def submit(
    holder: Tenure,
    lines: Sequence[str],
    *,
    seen: int,
    source: Source,
    key: str = "",
    answer: notices.Answer | None = None,
) -> list[LedgerEntry]:
    """Play every order in the lines, or raise `Refusal` and play none.

    `seen` is the position number that the sender was looking at. A submission that repeats an
    earlier one's `key` changes nothing, and gets that one's entries. `answer` goes into the mail
    that the sender gets.
    """
    game, seat = lock(holder.seat.game_id), holder.seat.number
    if key and (earlier := game.entries.filter(seat=seat, key=ledger.key_digest(key)).first()):
        return list(game.entries.filter(number__gte=earlier.number, cause=earlier.number))
    holders = game.holders()
    if holder not in holders:
        raise Refusal("Only a seat's holder moves", "This seat has passed to someone else.")
    if seen != game.position_number and game.to_move is not None:
        raise Refusal(
            "The game has moved on",
            "You answered an earlier position, and your orders might not suit this one.",
        )

    match = game.match(holders)
    batch = ledger.Batch(game, key)
    submission = match.submit(seat, lines)
    for move in submission.moves:
        batch.order(move, source)
    table = Autoplay(match, holders)
    table.take_note(seat, submission)
    _conclude(batch, table, {holder: answer} if answer else {})
    return batch.entries


def lock(game_id: int) -> Game:
    """The game as it is now, which nobody else can change until this transaction ends."""
    return Game.objects.select_for_update().get(pk=game_id)


def _conclude(batch: ledger.Batch, table: Autoplay, answers: dict[Tenure, notices.Answer]) -> None:
    for move, source in table.moves():
        batch.order(move, source)
    batch.save(table.match)
    for holder, remarks in table.remarks.items():
        answers[holder] = replace(answers.get(holder, notices.Answer()), remarks=remarks)
    notices.tell_table(batch.game, table.holders, answers)
