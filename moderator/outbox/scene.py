"""What all the mails about one position have in common, read once for the whole table."""

from collections.abc import Sequence
from functools import lru_cache

from django.conf import settings
from django.template.loader import render_to_string
from django.utils.functional import cached_property  # Python 3.11's has one lock for all threads.

from games import log
from games.models import LedgerEntry
from games.rules.contract import AnyTitle, Move
from games.rules.match import Match
from games.rules.view import View
from moderator.models import Clock, OutgoingMail, StandingOrder


class Scene:
    """It goes stale, so keep it only while those mails are being sent."""

    def __init__(self, mail: OutgoingMail) -> None:
        assert mail.game
        self.game = game = mail.game
        self.head_number, self._position = mail.head_number, mail.position
        self.is_current = mail.position_number == game.position_number
        self._story = log.Story(game)
        ending = game.ending if self.is_current else None
        self.match = Match(game.rules, game.rules.load(mail.position), self._story.names, ending)
        self.latest = log.latest_batch(game, mail.head_number)

    @cached_property
    def view(self) -> View:
        names, moves = tuple(self.match.names), tuple(log.highlights(self.latest))
        return _view(self.game.rules, self._position, names, moves)

    @cached_property
    def view_as_html(self) -> str:
        return render_to_string("position.html", {"view": self.view})

    @cached_property
    def pngs(self) -> dict[str, bytes]:
        """By name, those of the pictures that `drawing` has stored."""
        if not settings.TURNPOST_PICTURES:
            return {}
        drawn = self.game.drawings.filter(head_number=self.head_number)
        return {name: bytes(png) for name, png in drawn.values_list("name", "png")}

    @cached_property
    def clock(self) -> Clock | None:
        return next(iter(Clock.objects.filter(game=self.game)), None) if self.is_current else None

    @cached_property
    def standing_orders(self) -> list[StandingOrder]:
        """Of every seat, and each is for its holder's eyes alone."""
        return list(StandingOrder.objects.filter(holder__in=self._story.tenures))

    def entries_after(self, number: int) -> list[LedgerEntry]:
        if number + 1 >= self.latest[0].number:  # As it is for whoever had the last mail.
            return [entry for entry in self.latest if entry.number > number]
        return list(self.game.entries.filter(number__gt=number, number__lte=self.head_number))

    def events(self, entries: Sequence[LedgerEntry]) -> list[log.Event]:
        return self._story.events(entries)


@lru_cache(maxsize=32)
def _view(title: AnyTitle, position: str, names: tuple[str, ...], latest: tuple[Move, ...]) -> View:
    """Drawing and sending both want it."""
    return title.view(title.load(position), names, latest)
