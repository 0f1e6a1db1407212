"""What a game mail says. The text and HTML templates both read it from here."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import quote, urlencode

from django.conf import settings
from django.urls import reverse

from games import log
from games.rules.contract import AnyTitle, Move
from games.rules.match import Match
from games.rules.view import Picture, View
from games.rules.wording import listed
from moderator import addresses
from moderator.models import OutgoingMail
from moderator.outbox import notices

MAX_NEWS = 60  # Entries. Only the first mail of an imported game should have more.
MAX_ECHO = 5


@dataclass(frozen=True)
class Tap:
    """Orders, and a link that opens a reply with them written in."""

    order: str
    meaning: str
    link: str
    heading: str = ""


class Content:
    def __init__(self, mail: OutgoingMail) -> None:
        self._mail = mail
        self.game = game = mail.game
        self.subject = str(game)  # Always the same, or Gmail would start a new thread.
        self.answer = notices.answer_in(mail)
        self.refusal = self.answer.refusal if self.answer else None
        self.is_first = mail.news_after == 0

        names = [holder.shown_name for holder in game.holders()]
        self._match = Match(game.rules, game.rules.load(mail.position), names)
        self.prompt = self._match.prompt(mail.holder.seat.number)
        self.ranking = self._match.ranking()

        latest = log.latest_batch(game, mail.head_number)
        self.head = latest[-1]
        self.view = _view(game.rules, mail.position, tuple(names), tuple(log.highlights(latest)))

        told = max(mail.news_after, mail.head_number - MAX_NEWS)
        self.untold = told - mail.news_after
        news = game.entries.filter(number__gt=told, number__lte=mail.head_number)
        self.news = [line for event in log.events(game, list(news)) for line in event.lines]

        self.seal = (
            log.seal(game, over=bool(self.ranking)) if self.is_first or self.ranking else None
        )

    @property
    def headline(self) -> str:
        """The first line, which a phone shows as the preview."""
        mover = self._match.to_move
        if mover is None:
            winners = [name for name, standing in self.ranking if standing.place == 1]
            verb = "wins" if len(winners) == 1 else "share the win"
            state = f"Game over: {listed(winners)} {verb}."
        elif self.prompt:
            state = f"Your turn, {self._match.names[mover]}."
        else:
            state = f"It is {self._match.names[mover]}'s turn."
        return f"Nothing was played. {state}" if self.refusal else state

    @property
    def taps(self) -> list[Tap]:
        choices = self.prompt.choices if self.prompt else ()
        return [Tap(c.order, c.meaning, self._link([c.order]), c.heading) for c in choices]

    @property
    def remedy(self) -> Tap | None:
        """What would have worked in place of the refused orders."""
        if not (self.refusal and self.refusal.instead):
            return None
        return Tap(", then ".join(self.refusal.instead), "", self._link(self.refusal.instead))

    @property
    def unplayed(self) -> str:
        """The orders that were refused, unless the refusal quotes all of them already."""
        if not (self.answer and self.refusal) or [*self.answer.orders] == [self.refusal.line]:
            return ""
        return _echo(self.answer.orders)

    @property
    def ignored(self) -> str:
        return _echo(self.answer.ignored) if self.answer else ""

    @property
    def pictures(self) -> list[tuple[str, Picture]]:
        return self._with_content_ids(self.view.pictures)

    @property
    def prompt_pictures(self) -> list[tuple[str, Picture]]:
        return self._with_content_ids(self.prompt.pictures if self.prompt else ())

    @property
    def page(self) -> str:
        if not settings.TURNPOST_LINKS_IN_MAIL:
            return ""
        return f"{settings.TURNPOST_URL}{reverse('game', args=[self.game.pk])}"

    def _with_content_ids(self, pictures: Sequence[Picture]) -> list[tuple[str, Picture]]:
        """New IDs for each position, or apps show a thread's first picture in all its mails."""
        suffix = f"{self.game.pk}.{self._mail.head_number}@{addresses.domain()}"
        return [(f"{picture.name}.{suffix}", picture) for picture in pictures]

    def _link(self, orders: Sequence[str]) -> str:
        """A mailto link (RFC 6068). Its mail has no `In-Reply-To`, so the subject has the token."""
        token = self._mail.token
        fields = {
            "subject": addresses.tagged_subject(f"Re: {self.subject}", token),
            "body": "".join(f"{order}\r\n" for order in orders),
        }
        address = quote(addresses.reply_address(token), safe="@")
        return f"mailto:{address}?{urlencode(fields, quote_via=quote)}"


@lru_cache(maxsize=32)
def _view(title: AnyTitle, position: str, names: tuple[str, ...], latest: tuple[Move, ...]) -> View:
    """Made once for the whole table."""
    return title.view(title.load(position), names, latest)


def _echo(lines: Sequence[str]) -> str:
    shown = [f'"{line[:45]}{"..." * (len(line) > 45)}"' for line in lines[:MAX_ECHO]]
    more = len(lines) - len(shown)
    return listed([*shown, f"{more} more"] if more else shown)
