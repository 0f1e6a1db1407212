"""Checking that a stored game is what its ledger says it is."""

from collections.abc import Sequence

from django.db import transaction

from games import ledger
from games.ledger import BrokenLedger
from games.models import Game, Kind, LedgerEntry
from games.rules.record import Ending


def verify(game_id: int) -> None:
    """Raise `BrokenLedger` unless the chain is whole and replays to the stored position."""
    with transaction.atomic():  # One moment's view of a game that may be in play.
        game = Game.objects.select_for_update().get(pk=game_id)
        entries, seats = list(game.entries.all()), list(game.seats.all())
    _check_chain(game, entries)
    if game.title != entries[0].payload["title"]:
        raise BrokenLedger(None, "the stored title differs from the ledger's")
    if len(seats) != entries[0].payload["seats"]:
        raise BrokenLedger(None, "the stored seats differ from the ledger's")
    match = ledger.replay(game, entries)
    try:
        position = game.rules.load(game.position)
    except ValueError:
        raise BrokenLedger(None, "the stored position cannot be read") from None
    result = [(each.score, each.place) for each in match.result or []]
    comparisons = {
        "position": (position, match.position),
        "position number": (game.position_number, ledger.position_number(entries)),
        "count of orders": (game.order_count, len(ledger.orders_in_force(entries))),
        "seat to move": (game.to_move, match.to_move),
        "ending": (
            Ending(tuple(game.adjudicated_places), game.is_cancelled),
            match.ended or Ending(),
        ),
        "result": ([(seat.score, seat.place) for seat in seats if seat.place], result),
    }
    for what, (stored, replayed) in comparisons.items():
        if stored != replayed:
            raise BrokenLedger(None, f"the stored {what} differs from a replay of the ledger")


def _check_chain(game: Game, entries: Sequence[LedgerEntry]) -> None:
    previous = ledger.root_hash(game)
    for number, entry in enumerate(entries, start=1):
        if entry.number != number:
            raise BrokenLedger(number, "it is missing")
        if entry.hash != entry.digest():
            raise BrokenLedger(number, "its content does not match its hash")
        if entry.previous_hash != previous:
            raise BrokenLedger(number, "it does not follow from the entry before")
        if entry.kind not in Kind.values or entry.version != 1:
            raise BrokenLedger(number, "it was written by a later Turnpost, so upgrade this one")
        previous = entry.hash
    if not entries or len(entries) < game.head_number:
        raise BrokenLedger(len(entries) + 1, "it is missing")
    if (len(entries), previous) != (game.head_number, game.head_hash):
        raise BrokenLedger(len(entries), "it is not the latest entry that the game knows of")
