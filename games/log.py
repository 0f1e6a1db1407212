"""The ledger as players are shown it: the story, the latest moves, and the seal on the deal."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Subquery

from games import ledger
from games.models import Game, Kind, LedgerEntry, Source, Tenure
from games.rules.contract import Move
from games.rules.wording import listed, who, with_names

_REMARKS = {
    Source.FORCED.value: "no alternative, so played automatically",
    Source.STANDING_ORDER.value: "by standing order",
    Source.TIMEOUT.value: "as time had run out",
    Source.MODERATOR.value: "by a moderator",
}


@dataclass(frozen=True)
class Event:
    number: int
    at: datetime
    source: str
    order: str
    lines: Sequence[str]


def events(game: Game, entries: Sequence[LedgerEntry]) -> list[Event]:
    tenures = Tenure.objects.filter(seat__game=game).select_related("seat")
    history = list(tenures.order_by("seat__number", "from_entry"))
    return [_event(entry, history) for entry in entries]


def _names_at(number: int, history: Sequence[Tenure]) -> list[str]:
    held = {each.seat.number: each.shown_name for each in history if each.from_entry <= number}
    return list(held.values())


def _event(entry: LedgerEntry, history: Sequence[Tenure]) -> Event:
    names = _names_at(entry.number, history)
    match entry.kind:
        case Kind.START:
            seats = listed(map(who, range(len(names))))
            lines = [f"The game began, with {seats} seated in that order."]
        case Kind.STRIKE:
            orders = [f'"{order[:40]}"' for order in entry.payload["orders"]]
            orders[5:] = [f"{len(orders) - 5} more"] if orders[5:] else []
            asker = "" if entry.seat is None else f" for {who(entry.seat)}"
            lines = [f"Taken back{asker}: {listed(orders) or 'an earlier correction'}."]
        case Kind.END:
            lines = ["The table agreed to end the game here."]
        case Kind.HANDOVER:
            lines = [f"{who(entry.seat or 0)} took over seat {(entry.seat or 0) + 1}."]
        case _:
            lines = list(entry.payload["report"])
    if entry.source in _REMARKS and entry.kind != Kind.START:
        lines[0] = f"{lines[0].removesuffix('.')} ({_REMARKS[entry.source]})."
    told = [with_names(line, names) for line in lines]
    return Event(entry.number, entry.at, entry.source, entry.payload.get("order", ""), told)


def latest_batch(game: Game, head_number: int) -> list[LedgerEntry]:
    """The entries that were appended together with this one."""
    cause = game.entries.filter(number=head_number).values("cause")
    return list(game.entries.filter(number__gte=Subquery(cause), number__lte=head_number))


def highlights(batch: Sequence[LedgerEntry]) -> list[Move]:
    """The moves of a batch that a picture should pick out. Of an import, only the last."""
    orders = [e for e in batch if e.kind == Kind.ORDER and "replaces" not in e.payload]
    imported = sum(entry.source == Source.IMPORT for entry in orders)
    return [ledger.move_of(entry) for entry in orders[max(imported - 1, 0) :]]


@dataclass(frozen=True)
class Seal:
    """What players may know of a secret deal."""

    commitment: str
    uploaded: bool
    disclosure: str  # Empty while the game runs.


def seal(game: Game, *, over: bool) -> Seal | None:
    start = game.entries.get(number=1)
    deal = ledger.sealed_deal(game, start)
    if deal is None:
        return None
    return Seal(deal.commitment, start.payload["uploaded"], deal.disclosure if over else "")
