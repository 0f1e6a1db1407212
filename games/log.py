"""The ledger as players are shown it: the story, the latest moves, and the seal on the deal."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import groupby

from django.db.models import Q, Subquery
from django.utils.functional import cached_property

from games import ledger
from games.models import Game, Kind, LedgerEntry, Source, Tenure
from games.rules.contract import Move
from games.rules.digest import Line, Report, digest
from games.rules.record import Ending
from games.rules.wording import listed, who, with_names

_REMARKS = {
    Source.FORCED.value: "no alternative, so played automatically",
    Source.STANDING_ORDER.value: "by standing order",
    Source.TIMEOUT.value: "as time had run out",
    Source.MODERATOR.value: "by a moderator",
}
_CORRECTED = "as it stands after a correction"


@dataclass(frozen=True)
class Event:
    number: int
    at: datetime
    source: str
    order: str
    lines: Sequence[str]
    why: str = ""  # This says who made a correction and why. It is also the last of `lines`.


@dataclass(frozen=True)
class Told(Line):
    """A line of a digest, with the names put in."""

    named: str = ""


class Story:
    """Tells a game's entries with the names and reasons that are kept beside them."""

    def __init__(self, game: Game) -> None:
        self._game = game
        tenures = Tenure.objects.filter(seat__game=game).select_related("seat")
        self.tenures = sorted(tenures, key=lambda each: (each.seat.number, each.from_entry))
        self.names = [each.shown_name for each in self.tenures if each.until_entry is None]

    def events(self, entries: Sequence[LedgerEntry]) -> list[Event]:
        whys = self._whys if any(entry.source == Source.MODERATOR for entry in entries) else {}
        return [self._event(entry, whys.get(entry.number, "")) for entry in entries]

    def digest(self, entries: Sequence[LedgerEntry]) -> list[Told]:
        """Plain moves are folded together. Anything else, such as a correction, is told in full."""
        lines: list[Told] = []
        for is_plain, run in groupby(entries, self._is_plain):
            some = list(run)
            if not is_plain:
                said = (line for e in self.events(some) for line in e.lines if line != e.why)
                lines += [Told(line, named=line) for line in said]
                continue
            names = _names_at(some[0].number, self.tenures)
            reports = [
                Report(e.seat or 0, e.payload["report"], _REMARKS.get(e.source, "")) for e in some
            ]
            lines += [
                Told(**vars(line), named=with_names(line.text, names))
                for line in digest(reports, self._game.rules.guide)
            ]
        return lines

    def _is_plain(self, entry: LedgerEntry) -> bool:
        is_corrected = str(entry.number) in self._game.corrected_reports
        return entry.kind == Kind.ORDER and entry.source != Source.MODERATOR and not is_corrected

    def _event(self, entry: LedgerEntry, why: str) -> Event:
        names = _names_at(entry.number, self.tenures)
        corrected = self._game.corrected_reports.get(str(entry.number))
        spoken = self._game.rules.guide.spoken
        lines = [*map(spoken, told(entry, len(names), corrected))]
        remarks = [] if entry.kind == Kind.START else [_REMARKS.get(entry.source)]
        if remark := "; ".join(filter(None, [*remarks, corrected and _CORRECTED])):
            lines[0] = f"{lines[0].removesuffix('.')} ({remark})."
        lines = [with_names(line, names) for line in lines] + ([why] if why else [])
        order = entry.payload.get("order", "")
        return Event(entry.number, entry.at, entry.source, order, lines, why)

    @cached_property
    def _whys(self) -> dict[int, str]:
        reasons = self._game.reasons.select_related("moderator", "approver")
        return {reason.entry: str(reason) for reason in reasons}


def events(game: Game, entries: Sequence[LedgerEntry]) -> list[Event]:
    return Story(game).events(entries)


def _names_at(number: int, history: Sequence[Tenure]) -> list[str]:
    held = {each.seat.number: each.shown_name for each in history if each.from_entry <= number}
    return list(held.values())


def told(entry: LedgerEntry, seats: int, report: Sequence[str] | None = None) -> list[str]:
    """Describes an entry, naming seats with `who`. `report` overrides the stored report."""
    payload = entry.payload
    match entry.kind:
        case Kind.START:
            return [f"The game began, with {listed(map(who, range(seats)))} seated in that order."]
        case Kind.STRIKE:
            return _strike(entry)
        case Kind.END:
            return [_end(ledger.ending_of(entry))]
        case Kind.HANDOVER:
            return [f"{who(entry.seat or 0)} took over seat {(entry.seat or 0) + 1}."]
        case Kind.SHUFFLE:
            return ["The cards still to come were shuffled afresh, and sealed under a new hash."]
    report = report or payload["report"]
    if "replaces" in payload:
        instead = f'The order of entry {payload["replaces"]} became "{payload["order"]}".'
        return [instead, *report]
    return list(report)


def _strike(entry: LedgerEntry) -> list[str]:
    payload, asker = entry.payload, "" if entry.seat is None else f" for {who(entry.seat)}"
    lines = [f"The game went back to entry {payload['back_to']}."] if "back_to" in payload else []
    for caption, orders in (
        (f"Taken back{asker}", payload["orders"]),
        ("In force again", payload.get("restored", [])),
    ):
        shown = [f'"{order[:40]}"' for order in orders[:5]]
        if len(orders) > 5:
            shown.append(f"{len(orders) - 5} more")
        if shown:
            lines.append(f"{caption}: {listed(shown)}.")
    return lines or ["The decision to end the game was taken back."]


def _end(ending: Ending) -> str:
    if ending.is_cancelled:
        return "The game was cancelled, and has no result."
    ranked = sorted(enumerate(ending.places), key=lambda each: each[1])
    if places := listed(f"{who(seat)} in place {place}" for seat, place in ranked):
        return f"The game was adjudicated, with {places}."
    return "The players agreed to end the game here."


def latest_batch(game: Game, head_number: int) -> list[LedgerEntry]:
    """The entries that were appended together with this one."""
    cause = game.entries.filter(number=head_number).values("cause")
    return list(game.entries.filter(number__gte=Subquery(cause), number__lte=head_number))


def highlights(batch: Sequence[LedgerEntry]) -> list[Move]:
    """Returns the batch's moves to highlight. Of imported moves, only the last is included."""
    orders = [e for e in batch if e.kind == Kind.ORDER and "replaces" not in e.payload]
    imported = sum(entry.source == Source.IMPORT for entry in orders)
    return [ledger.move_of(entry) for entry in orders[max(imported - 1, 0) :]]


@dataclass(frozen=True)
class Seal:
    """What players may know of a secret deal."""

    commitment: str
    uploaded: bool
    disclosure: str  # Empty while the game runs.
    entry: int = 1
    fresh: Sequence["Seal"] = ()  # These are later shuffles, made by corrections.


def seal(game: Game, *, over: bool) -> Seal | None:
    """Returns the game's seal, if any. The deal is disclosed only if the game is still over."""
    sealing = game.entries.filter(Q(number=1) | Q(kind=Kind.SHUFFLE), number__lte=game.head_number)
    entries, is_open = list(sealing), over and game.to_move is None
    seals = [
        Seal(deal.commitment, False, deal.disclosure if is_open else "", number)
        for number, deal in ledger.sealed_deals(game, entries).items()
    ]
    if not seals:
        return None
    return replace(seals[0], uploaded=entries[0].payload["uploaded"], fresh=seals[1:])
