"""Standing orders for a company's turn and for offers, and how all of them are written."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from games.rules.chesapeake import auction, bot, moves, running, stock_round
from games.rules.chesapeake.components import PRIVATES
from games.rules.chesapeake.grammar import (
    COMPANY,
    MONEY,
    PRIVATE,
    SOURCE,
    TRAIN,
    company_in,
    private_in,
    train_in,
)
from games.rules.chesapeake.orders import Order, RunTrains, Word
from games.rules.chesapeake.position import Position, Round, Step
from games.rules.chesapeake.standing_trades import BidUpTo, KeepBuying, PassOn
from games.rules.contract import Move
from games.rules.grammar import Form, Grammar, tidy
from games.rules.refusal import Refusal
from games.rules.standing import Post, StandingOrder, Stopped, written_orders
from games.rules.view import Choice
from games.rules.wording import listed

if TYPE_CHECKING:
    from games.rules.contract import AnyTitle


@dataclass(frozen=True)
class _ForACompany(StandingOrder):
    company: str

    @property
    def kind(self) -> str:
        return self.company

    def begin(self, post: Post) -> str:
        company = post.position.companies[self.company]
        if not company.par or company.president != post.seat:
            raise Refusal("Standing orders", f"You are not the president of {self.company}.")
        post.memory["phase"] = post.position.phase
        return ""

    def review(self, post: Post, moves: Sequence[Move]) -> None:
        position: Position = post.position
        if position.phase != post.memory["phase"]:
            raise Stopped(f"phase {position.phase} began")
        if position.companies[self.company].president != post.seat:
            raise Stopped(f"you are no longer the president of {self.company}")

    def _is_operating(self, position: Position) -> bool:
        turn = position.turn
        return turn is not None and turn.company == self.company and not is_interlude(position)


@dataclass(frozen=True)
class Plan(_ForACompany):
    lines: tuple[str, ...]

    is_for_next_turn = True

    def __str__(self) -> str:
        return f"plan {self.company}: {', then '.join(self.lines)}"

    @property
    def subject(self) -> str:
        return f"plan {self.company}"

    def begin(self, post: Post) -> str:
        super().begin(post)
        post.memory["not_in"] = post.position.turns
        return f"It will be played at the next turn of {self.company}, if it is legal then."

    def orders(self, post: Post) -> Sequence[str]:
        if not self._is_operating(post.position) or post.position.turns == post.memory["not_in"]:
            return ()
        raise Stopped("it was carried out", self.lines)


@dataclass(frozen=True)
class Routine(_ForACompany):
    dividend: Word

    is_last_resort = True

    def __str__(self) -> str:
        return f"run {self.company} and {self.dividend}"

    @property
    def subject(self) -> str:
        return f"run {self.company}"

    def begin(self, post: Post) -> str:
        super().begin(post)
        return (
            f"For the rest of phase {post.position.phase}, {self.company} runs its best routes, "
            f"{self.dividend}s and ends its turn, with no tile, station or purchase."
        )

    def orders(self, post: Post) -> Sequence[str]:
        position: Position = post.position
        if not self._is_operating(position):
            return ()
        if running.must_run(position):
            return [str(RunTrains()), self.dividend, Word.DONE]
        step = position.operating[0].step
        if step < Step.DIVIDEND:
            raise Stopped(f"{self.company} has nothing to run")
        return [self.dividend, Word.DONE] if step is Step.DIVIDEND else [Word.DONE]


@dataclass(frozen=True)
class AcceptFrom(StandingOrder):
    goods: str
    owner: str  # This is the company that owns the train, or "" for a private.
    least: int

    def __str__(self) -> str:
        return f"{self.subject} at {self.least}"

    @property
    def subject(self) -> str:
        return f"accept {self.owner} {self.goods}" if self.owner else f"accept {self.goods}"

    def begin(self, post: Post) -> str:
        position: Position = post.position
        if not self._is_ours(post):
            raise Refusal("Standing orders", "That is not yours to sell.")
        post.memory.update(set=position.stock_rounds, phase=position.phase)
        return (
            f"It accepts one offer of ${self.least} or more, until this set of operating rounds "
            "ends. You are asked about a lower one."
        )

    def _is_ours(self, post: Post) -> bool:
        position: Position = post.position
        if not self.owner:
            return position.owner_of(self.goods) == post.seat
        company = position.companies[self.owner]
        return company.president == post.seat and self.goods in company.trains

    def review(self, post: Post, moves: Sequence[Move]) -> None:
        position: Position = post.position
        if not self._is_ours(post):
            raise Stopped("that is no longer yours to sell")
        if position.stock_rounds > max(post.memory["set"], 1):
            raise Stopped("the operating rounds ended")
        if position.phase != post.memory["phase"]:
            raise Stopped(f"phase {position.phase} began")

    def orders(self, post: Post) -> Sequence[str]:
        turn = post.position.turn
        offer = turn and turn.offer
        is_for_these_goods = offer and (offer.goods, offer.owner) == (self.goods, self.owner)
        if is_for_these_goods and offer.price >= self.least:
            raise Stopped("it was carried out", [Word.ACCEPT])
        return ()


_UP_TO = r"(?:up to |to |max |maximum |until (?:i hold )?)?"
_TO_FLOAT = r"(?:until (?:it )?|to )float(?:s|ed)?"
_AT_LEAST = r"(?:at least |at or above |from |above )?"

_GRAMMAR = Grammar[StandingOrder](
    [
        Form(
            ("bid",),
            rf"(?:on |for )?{PRIVATE} {_UP_TO}{MONEY}",
            lambda m: [BidUpTo(private_in(m), int(m["money"]))],
            "auto bid P3 up to 80",
        ),
        Form(("pass",), "", lambda _: [PassOn()], "auto pass"),
        Form(("pass",), "regardless|always", lambda _: [PassOn(True)], "auto pass regardless"),
        Form(
            ("buy",),
            rf"{COMPANY}{SOURCE}(?: {_TO_FLOAT}| {_UP_TO}(?P<goal>[1-9]0) ?%)?",
            lambda m: [
                KeepBuying(
                    company_in(m),
                    int(m["goal"]) if m["goal"] else None,
                    stock_round.POOL if m["source"] in ("pool", "market") else stock_round.IPO,
                )
            ],
            "auto buy PRR up to 60%",
        ),
        Form(
            ("run", "routine"),
            rf"{COMPANY}[,:]? (?:and |then )?(?P<dividend>pay|withhold)",
            lambda m: [Routine(company_in(m), Word(m["dividend"]))],
            "auto run PRR and pay",
        ),
        Form(
            ("accept",),
            rf"{PRIVATE} {_AT_LEAST}{MONEY}",
            lambda m: [AcceptFrom(private_in(m), "", int(m["money"]))],
            "auto accept P3 at 90",
        ),
        Form(
            ("accept",),
            rf"{COMPANY} {TRAIN} {_AT_LEAST}{MONEY}",
            lambda m: [AcceptFrom(train_in(m["train"]), company_in(m), int(m["money"]))],
            "auto accept PRR 3 at 150",
        ),
    ],
    vocabulary=(),
)

EXAMPLES = (*(form.example for form in _GRAMMAR.forms), "auto plan PRR: run, then pay, then done")


def read(title: "AnyTitle", text: str) -> StandingOrder:
    if plan := re.fullmatch(rf"plan (?:for )?{COMPANY}(?::| )(.*)", tidy(text).casefold()):
        return Plan(company_in(plan), written_orders(title, plan[2]))
    try:
        (order,) = _GRAMMAR.parse(text)
    except (Refusal, ValueError):
        examples = listed((f'"{example}"' for example in EXAMPLES), "or")
        raise Refusal("Standing orders", f"Write one to a line, like {examples}.") from None
    return order


def suggestion(position: Position) -> Choice | None:
    """The standing order that best fits the turn of the player to move."""
    if is_interlude(position) or position.owes_par:
        return None
    if position.turn:
        company = position.operating[1]
        if not company.trains:
            plan = Plan(company.name, (str(RunTrains()), Word.PAY, Word.DONE))
            return Choice(f"auto {plan}", "to have its next turn ready")
        routine = Routine(company.name, Word.PAY)
        return Choice(f"auto {routine}", "to do only that, from this turn on")
    if position.round is Round.AUCTION and (lots := auction.biddable(position)):
        most = max(auction.lowest_bid(position, lots[0]), PRIVATES[lots[0]].price) + 15
        return Choice(f"auto {BidUpTo(lots[0], most)}", "or your own limit, to have it bid for you")
    for company in position.on_the_market():
        if company.president == position.seat and not company.floated:
            return Choice(f"auto {KeepBuying(company.name)}", "to buy a share each turn")
    return Choice(f"auto {PassOn()}", "to pass until something concerns you")


def is_interlude(position: Position) -> bool:
    return bool(position.over_limit) or moves.offered_by(position) is not None


def safe_move(position: Position) -> Order | None:
    """Returns an order that spends as little as possible, and is never bankruptcy."""
    legal = moves.legal(position)
    for order in (Word.DECLINE, Word.PASS, RunTrains(), Word.PAY, Word.DONE):
        if order in legal:
            return order
    sensible = bot.choose(position)
    return None if sensible is Word.BANKRUPT else sensible
