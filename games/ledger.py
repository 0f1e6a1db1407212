"""Appending to a game's ledger, and reading the game back out of it. See docs/ledger.md."""

import hashlib
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from django.utils import timezone

from games.models import Game, Kind, LedgerEntry, SealedDeal, Source
from games.rules.contract import Move, Setup
from games.rules.match import Match
from games.rules.record import BadRecord, Record, RecordedOrder


@dataclass
class BrokenLedger(Exception):
    entry: int | None
    problem: str

    def __str__(self) -> str:
        return f"entry {self.entry}: {self.problem}" if self.entry else self.problem


class Batch:
    """Entries that are appended together: a submission, and the moves that it sets off.

    Use one inside a transaction that holds the game's lock.
    """

    def __init__(self, game: Game, key: str = "") -> None:
        self.game = game
        self.entries: list[LedgerEntry] = []
        self._key = key
        self._at = timezone.now()

    def start(self, setup: Setup, *, source: Source, uploaded: bool) -> None:
        """The first entry. Secret settings are sealed beside the ledger, which gets their hash."""
        public = dict(setup.settings)
        secret = {name: public.pop(name) for name in self.game.rules.secret_settings}
        payload = {
            "title": self.game.title,
            "rules_version": setup.rules_version,
            "seats": setup.seats,
            "settings": public,
        }
        if secret:
            deal = self.game.sealed_deals.create(salt=secrets.token_hex(16), settings=secret)
            payload |= {"commitment": deal.commitment, "uploaded": uploaded}
        self._add(Kind.START, payload, source)

    def order(self, move: Move, source: Source, *, replaces: int | None = None) -> None:
        payload = {"order": move.order, "report": list(move.report), "revealed": move.revealed}
        if replaces is not None:
            payload["replaces"] = replaces
        self._add(Kind.ORDER, payload, source, move.seat)

    def strike(
        self, entries: Sequence[LedgerEntry], source: Source, seat: int | None = None
    ) -> None:
        """Take earlier entries out of the game. Striking a strike puts them back."""
        orders = [entry.payload["order"] for entry in entries if entry.kind == Kind.ORDER]
        payload = {"entries": [entry.number for entry in entries], "orders": orders}
        self._add(Kind.STRIKE, payload, source, seat)

    def end(self, source: Source, seat: int | None = None) -> None:
        """The game ends where it stands."""
        self._add(Kind.END, {}, source, seat)

    def handover(self, seat: int, source: Source) -> int:
        """A seat changes hands at the entry whose number is returned. `Tenure` says to whose."""
        return self._add(Kind.HANDOVER, {}, source, seat).number

    def replayed(self) -> Match:
        """Where the game stands with these entries. Raises `BrokenLedger` if it no longer plays."""
        return replay(self.game, [*self.game.entries.all(), *self.entries])

    def save(self, match: Match) -> None:
        """Append the entries, and cache `match` as the position that they lead to."""
        game, head = self.game, self.entries[-1]
        LedgerEntry.objects.bulk_create(self.entries)
        if any(e.kind == Kind.STRIKE or "replaces" in e.payload for e in self.entries):
            game.order_count = len(orders_in_force(list(game.entries.all())))
        else:
            game.order_count += sum(entry.kind == Kind.ORDER for entry in self.entries)
        game.head_number, game.head_hash = head.number, head.hash
        game.position_number = position_number(self.entries) or game.position_number
        was_over = game.to_move is None
        game.position, game.to_move = match.dump(), match.to_move
        game.save()
        if was_over or game.to_move is None:
            _store_result(game, match)

    def _add(
        self, kind: Kind, payload: dict[str, Any], source: Source, seat: int | None = None
    ) -> LedgerEntry:
        first = self.game.head_number + 1
        previous = self.entries[-1].hash if self.entries else self.game.head_hash
        entry = LedgerEntry(
            game=self.game,
            number=first + len(self.entries),
            kind=kind,
            payload=payload,
            seat=seat,
            source=source,
            at=self._at,
            cause=first,
            key="" if self.entries else key_digest(self._key),
            previous_hash=previous or root_hash(self.game),
        )
        entry.hash = entry.digest()
        self.entries.append(entry)
        return entry


def _store_result(game: Game, match: Match) -> None:
    result = match.result
    for seat in game.seats.all():
        standing = result[seat.number] if result else None
        seat.score, seat.place = (standing.score, standing.place) if standing else (None, None)
        seat.save()


def root_hash(game: Game) -> str:
    """What the first entry chains to, so that no chain can pass for another game's."""
    return hashlib.sha256(game.uid.bytes).hexdigest()


def key_digest(key: str) -> str:
    """A sender chooses the key, and may put in it what could never be erased."""
    return hashlib.sha256(key.encode()).hexdigest() if key else ""


def position_number(entries: Sequence[LedgerEntry]) -> int:
    return max((entry.number for entry in entries if entry.kind != Kind.HANDOVER), default=0)


def orders_in_force(entries: Sequence[LedgerEntry]) -> list[LedgerEntry]:
    """The orders that make up the game now, once strikes and replacements have had their effect."""
    struck = _struck(entries)
    place_of: dict[int, int] = {}
    standing: dict[int, LedgerEntry] = {}
    for entry in entries:
        if entry.kind == Kind.ORDER:
            place = place_of[entry.number] = place_of.get(
                entry.payload.get("replaces"), entry.number
            )
            if entry.number not in struck:
                standing[place] = entry
    return [standing[place] for place in sorted(standing)]


def _struck(entries: Sequence[LedgerEntry]) -> set[int]:
    struck: set[int] = set()
    for entry in reversed(entries):  # The later word wins, so a struck strike strikes nothing.
        if entry.kind == Kind.STRIKE and entry.number not in struck:
            struck.update(entry.payload["entries"])
    return struck


def move_of(entry: LedgerEntry) -> Move:
    assert entry.seat is not None
    payload = entry.payload
    return Move(entry.seat, payload["order"], tuple(payload["report"]), payload["revealed"])


def sealed_deal(game: Game, start: LedgerEntry) -> SealedDeal | None:
    if "commitment" not in start.payload:
        return None
    for deal in game.sealed_deals.all():
        if deal.commitment == start.payload["commitment"]:
            return deal
    raise BrokenLedger(start.number, "no sealed deal matches the hash that was committed to")


def record(game: Game, entries: Sequence[LedgerEntry] | None = None) -> Record:
    """The game as it stands, secrets included. Each order's `line` is its entry's number."""
    entries = entries or list(game.entries.all())
    start = entries[0].payload
    deal = sealed_deal(game, entries[0])
    settings = start["settings"] | (deal.settings if deal else {})
    return Record(
        title=start["title"],
        players=[holder.shown_name for holder in game.holders()],
        settings={name: settings[name] for name in game.rules.setting_names if name in settings},
        orders=[
            RecordedOrder(move_of(entry).seat, entry.payload["order"], entry.number)
            for entry in orders_in_force(entries)
        ],
        rules_version=start["rules_version"],
        ended=bool({e.number for e in entries if e.kind == Kind.END} - _struck(entries)),
    )


def public_record(game: Game) -> Record:
    """The record as anyone may have it: with no secret setting until the game is over."""
    whole = record(game)
    secret = () if game.to_move is None else game.rules.secret_settings
    return replace(whole, settings={k: v for k, v in whole.settings.items() if k not in secret})


def replay(game: Game, entries: Sequence[LedgerEntry]) -> Match:
    """Play the game again from its ledger alone."""
    played, start = record(game, entries), entries[0].payload
    setup = Setup(start["seats"], played.settings, start["rules_version"])
    match = Match.begin(game.rules, setup, played.players)
    try:
        list(match.replay(played.orders, then_end=played.ended))
    except BadRecord as fault:
        raise BrokenLedger(fault.line, fault.problem) from None
    return match
