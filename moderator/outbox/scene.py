"""What all the mails about one position have in common, read once for all the players."""

from collections.abc import Sequence
from email.mime.image import MIMEImage

from django.conf import settings
from django.template.loader import render_to_string
from django.utils.functional import cached_property  # Python 3.11's has one lock for all threads.

from games import ledger, log
from games.models import LedgerEntry
from games.rules.match import Match
from games.rules.view import View
from moderator.models import Clock, OutgoingMail, StandingOrder
from moderator.transport import addresses


class Scene:
    """A scene goes stale, so keep it only while its position's mails are being sent."""

    def __init__(self, mail: OutgoingMail) -> None:
        assert mail.game
        self.game = game = mail.game
        self.head_number = mail.head_number
        self.is_current = mail.position_number == game.position_number
        self._story = log.Story(game)
        ending = game.ending if self.is_current else None
        if mail.position:
            position = game.rules.load(mail.position)
        else:
            entries = list(game.entries.filter(number__lte=mail.head_number))
            position = ledger.replay(game, entries).position
        self.match = Match(game.rules, position, self._story.names, ending)
        self.latest = log.latest_batch(game, mail.head_number)

    @cached_property
    def view(self) -> View:
        return self.match.view(log.highlights(self.latest))

    @cached_property
    def view_as_text(self) -> str:
        return self.view.as_text()

    @cached_property
    def view_as_html(self) -> str:
        return render_to_string("position.html", {"view": self.view})

    @cached_property
    def images(self) -> dict[str, MIMEImage]:
        """The pictures that `drawing` has stored, by name."""
        if not settings.TURNPOST_PICTURES:
            return {}
        drawn = self.game.drawings.filter(head_number=self.head_number)
        return {name: self._image(name, png) for name, png in drawn.values_list("name", "png")}

    def content_id(self, name: str) -> str:
        """The ID changes with the position, or apps would show a thread's first picture always."""
        number = self.head_number + self.game.position_offset
        return f"{name}.{self.game.pk}.{number}@{addresses.domain()}"

    def _image(self, name: str, png: bytes | memoryview) -> MIMEImage:
        image = MIMEImage(bytes(png), "png")
        image["Content-ID"] = f"<{self.content_id(name)}>"
        image.add_header("Content-Disposition", "inline", filename=f"{name}.png")
        return image

    @cached_property
    def clock(self) -> Clock | None:
        return next(iter(Clock.objects.filter(game=self.game)), None) if self.is_current else None

    @cached_property
    def standing_orders(self) -> list[StandingOrder]:
        """Every seat's standing orders. Each must be shown only to its holder."""
        return list(StandingOrder.objects.filter(holder__in=self._story.tenures))

    def entries_after(self, number: int) -> list[LedgerEntry]:
        if number + 1 >= self.latest[0].number:  # This holds for anyone who got the last mail.
            return [entry for entry in self.latest if entry.number > number]
        return list(self.game.entries.filter(number__gt=number, number__lte=self.head_number))

    def events(self, entries: Sequence[LedgerEntry]) -> list[log.Event]:
        return self._story.events(entries)
