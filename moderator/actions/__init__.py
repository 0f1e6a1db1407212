"""Everything that a member can do, written once for mail, the web and the API.

A door parses its input, calls one action and shows the `Result`. Each action is one transaction
and takes its own locks. It returns a refusal instead of raising it, and then changes nothing.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import wraps
from typing import Concatenate, ParamSpec, Self

from django.db import transaction
from django.utils import timezone

from games.models import Game, LedgerEntry, Source, Tenure
from games.models.titles import check_installed
from games.rules.refusal import Code, Refusal
from moderator.models import OutgoingMail, Proposal
from moderator.outbox import notices
from moderator.play import referee

P = ParamSpec("P")


@dataclass(frozen=True)
class Actor:
    """Who acts in a game, through which door, and what they were looking at."""

    holder: Tenure
    source: Source
    seen: int = 0  # A position number.
    as_of: datetime = field(default_factory=timezone.now)  # When their mail or page was made.


@dataclass(frozen=True)
class Result:
    told: Sequence[str] = ()  # What the member should be told.
    refusal: Refusal | None = None
    entries: Sequence[LedgerEntry] = ()  # What was added to the ledger.
    is_repeat: bool = False  # The entries are those of an earlier call with the same key.
    mail: OutgoingMail | None = None  # What the action has written to the member, with `told`.
    table: Proposal | None = None

    @classmethod
    def of(cls, change: referee.Concluded, holder: Tenure) -> Self:
        mail = change.mails.get(holder)
        answer = notices.answer_in(mail) if mail else None
        return cls(answer.remarks if answer else (), entries=change.entries, mail=mail)

    def or_raise(self) -> Self:
        if self.refusal:
            raise self.refusal
        return self


def action(function: Callable[P, Result | str]) -> Callable[P, Result]:
    """The function may raise `Refusal`, and may return just the text to tell the member."""

    @wraps(function)
    def run(*args: P.args, **kwargs: P.kwargs) -> Result:
        try:
            with transaction.atomic():
                result = function(*args, **kwargs)
        except Refusal as refusal:
            return Result(refusal=refusal)
        return Result([result]) if isinstance(result, str) else result

    return run


def game_action(
    function: Callable[Concatenate[Game, Actor, P], Result | str],
) -> Callable[Concatenate[Actor, P], Result]:
    """The function gets the locked game. The seat may have changed hands since the door looked."""

    @wraps(function)
    def run(actor: Actor, /, *args: P.args, **kwargs: P.kwargs) -> Result | str:
        game = referee.lock(actor.holder.seat.game_id)
        game.known_holders = game.holders()
        if actor.holder not in game.known_holders:
            problem = "This seat has passed to someone else."
            raise Refusal("Only a seat's holder moves", problem, code=Code.FORBIDDEN)
        check_installed(game.title)
        return function(game, actor, *args, **kwargs)

    return action(run)


def moved_on(problem: str = "The game has moved on. Look at it, and try again.") -> Refusal:
    return Refusal("The game has moved on", problem, code=Code.STALE)
