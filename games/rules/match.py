"""A game in memory: a title's rules at work on one position, with the players' names."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from random import Random
from typing import Any, Self

from games.rules.contract import AnyTitle, Move, Setup, Standing
from games.rules.record import BadRecord, Record, RecordedOrder
from games.rules.refusal import BadSetting, Refusal
from games.rules.registry import TITLES
from games.rules.view import Prompt, View
from games.rules.wording import listed, who, with_names

MAX_ORDERS = 50


def read_setup(record: Record, chance: Random | None = None) -> tuple[AnyTitle, Setup]:
    """Check a record's header. A game with no orders yet may leave its deal to `chance`."""
    title = TITLES.get(record.title)
    if title is None:
        raise record.fault("title", f'"{record.title}" is no title. Write {listed(TITLES, "or")}.')
    if len(record.players) not in title.seat_counts:
        counts = listed(title.seat_counts, "or")
        raise record.fault(
            "players", f"{title.name} takes {counts} players, with commas between their names."
        )
    for name in filter(title.grammar.understands, record.players):
        raise record.fault("players", f'"{name}" would read as an order. Use another name.')
    version = title.rules_version if record.rules_version is None else record.rules_version
    if not 1 <= version <= title.rules_version:
        raise record.fault(
            "rules", f"This Turnpost has no version {version} of {title.name}. Upgrade Turnpost."
        )
    for name in record.settings:
        if name not in title.setting_names:
            known = listed([*record.players, *title.setting_names], "or")
            raise record.fault(name, f'"{name}" is not a player or a setting. Write {known}.')
    try:
        settings = title.deal(record.settings, None if record.orders else chance)
        setup = Setup(len(record.players), settings, version)
        title.set_up(setup)
    except BadSetting as bad:
        raise record.fault(bad.name, bad.problem) from None
    return title, setup


@dataclass
class Match:
    title: AnyTitle
    position: Any
    names: Sequence[str]

    @classmethod
    def begin(cls, title: AnyTitle, setup: Setup, names: Sequence[str]) -> Self:
        return cls(title, title.set_up(setup), names)

    @property
    def to_move(self) -> int | None:
        return self.title.to_move(self.position)

    @property
    def result(self) -> list[Standing] | None:
        return self.title.result(self.position) if self.to_move is None else None

    def ranking(self) -> list[tuple[str, Standing]]:
        """Names and standings, the winner first. Empty while the game runs."""
        return sorted(zip(self.names, self.result or [], strict=False), key=lambda r: r[1].place)

    def legal(self) -> list[str]:
        return [] if self.to_move is None else [str(o) for o in self.title.legal(self.position)]

    def view(self, latest: Sequence[Move] = ()) -> View:
        return self.title.view(self.position, self.names, latest)

    def prompt(self, seat: int) -> Prompt | None:
        return self.title.prompt(self.position) if seat == self.to_move else None

    def dump(self) -> str:
        return self.title.dump(self.position)

    def submit(self, seat: int, lines: Sequence[str]) -> list[Move]:
        """Play every order in these lines, or raise `Refusal` and play none."""
        trial = replace(self, position=self.title.load(self.dump()))
        moves: list[Move] = []
        line = ""
        try:
            self._check_turn(seat)
            for index, line in enumerate(_within_limits(lines), start=1):
                for order, last in _marking_last(self.title.grammar.parse(line)):
                    if moves and last and index == len(lines) and trial._needless(seat, order):
                        break
                    trial._check_turn(seat, after=moves)
                    moves.append(self.title.apply(trial.position, order))
        except Refusal as refusal:
            raise trial._explained(refusal, seat, line, moves) from None
        self.position = trial.position
        return moves

    def replay(self, orders: Sequence[RecordedOrder]) -> Iterator[Move]:
        """Play a record's orders, pausing after each. Raises `BadRecord` at an illegal one."""
        for recorded in orders:
            try:
                for order in self.title.grammar.parse(recorded.text):
                    self._check_turn(recorded.seat)
                    yield self.title.apply(self.position, order)
            except Refusal as refusal:
                explained = self._explained(refusal, recorded.seat, recorded.text, [])
                raise BadRecord(recorded.line, str(explained)) from None

    def _check_turn(self, seat: int, after: Sequence[Move] = ()) -> None:
        mover = self.to_move
        if mover == seat:
            return
        if after:
            outcome = "the game ends" if mover is None else f"the turn passes to {who(mover)}"
            raise Refusal(
                "Orders left over", f'After "{after[-1].order}" {outcome}, and more was ordered.'
            )
        if mover is None:
            raise Refusal("Game over", "The game has ended, so there is nothing left to order.")
        raise Refusal("Turn order", f"It is {who(mover)}'s turn, not {who(seat)}'s.")

    def _needless(self, seat: int, order: object) -> bool:
        """People sign off with `done` whether or not the game has a use for it."""
        return str(order) == "done" and (self.to_move != seat or "done" not in self.legal())

    def _explained(self, refusal: Refusal, seat: int, line: str, before: list[Move]) -> Refusal:
        """Complete a refusal with names, the line, and a whole submission that would work."""
        instead = refusal.instead
        if not instead and self.to_move == seat and line:
            typed = line.casefold()[:80]
            instead = (max(self.legal(), key=lambda o: SequenceMatcher(None, typed, o).ratio()),)
        problem = with_names(refusal.problem, self.names)
        return Refusal(refusal.rule, problem, (*(m.order for m in before), *instead), line[:120])


def _within_limits(lines: Sequence[str]) -> Sequence[str]:
    if not lines:
        raise Refusal("No orders", "No order was found. Write yours at the top, one to a line.")
    if len(lines) > MAX_ORDERS:
        raise Refusal("Too many orders", f"Send at most {MAX_ORDERS} orders at a time.")
    return lines


def _marking_last(orders: Sequence[object]) -> Iterator[tuple[object, bool]]:
    return ((order, index == len(orders)) for index, order in enumerate(orders, start=1))
