"""What a game mail says. The text and HTML templates both read it from here."""

from collections.abc import Sequence

from django.conf import settings
from django.urls import reverse
from django.utils.functional import cached_property

from games import log
from games.models import Kind, Source
from games.rules.view import Choice, Picture, Section
from games.rules.wording import listed
from moderator.models import OutgoingMail
from moderator.outbox import deadlines, defusing, notices, taps
from moderator.outbox.scene import Scene
from moderator.outbox.taps import Tap

MAX_NEWS = 60  # Entries. Only the first mail of an imported game should have more.
MAX_TALK = 20
MAX_ECHO = 5


class Content:
    def __init__(self, mail: OutgoingMail, scene: Scene | None = None) -> None:
        assert mail.holder
        self._mail, self.holder = mail, mail.holder
        self.scene = scene = scene or Scene(mail)
        self.game = game = scene.game
        self._match, self.view = scene.match, scene.view
        self.subject = str(game)  # Always the same, or Gmail would start a new thread.
        self.answer = notices.answer_in(mail)
        self.refusal = self.answer.refusal if self.answer else None
        self.is_brief = bool(self.answer and self.answer.readings)
        self.is_first = mail.news_after == 0
        self.prompt = self._match.prompt(mail.holder.seat.number)
        self.ranking = self._match.ranking()
        self.head = scene.latest[-1]

        told = max(mail.news_after, mail.head_number - MAX_NEWS)
        self.untold = told - mail.news_after
        news = scene.entries_after(told)
        lines = [line for e in scene.events(news) for line in e.lines if line != e.why]
        self._corrections = self._corrections_since(
            scene.latest[0].number - 1 if self.is_first else mail.news_after
        )
        has_other_news = not set(lines) <= set(self._corrections)
        self.news = defusing.paragraphs(lines, game.rules) if has_other_news else []

        self.talk = self._talk()
        is_over = self._match.to_move is None
        has_seal = (
            self.is_first or is_over or any(e.kind == Kind.SHUFFLE for e in news + scene.latest)
        )
        self.seal = log.seal(game, over=is_over) if has_seal else None

    @cached_property
    def headline(self) -> str:
        """The first line, which a phone shows as the preview."""
        mover = self._match.to_move
        if mover is None and not self.ranking:
            state = "The game is cancelled."
        elif mover is None:
            winners = [name for name, standing in self.ranking if standing.place == 1]
            verb = "wins" if len(winners) == 1 else "share the win"
            state = f"Game over: {listed(winners)} {verb}."
        elif self.prompt:
            state = f"Your turn, {self._match.names[mover]}."
        else:
            state = f"It is {self._match.names[mover]}'s turn."
        if self.answer and self.is_brief:
            return self.answer.lead
        kind = self._mail.kind
        is_trial = kind == OutgoingMail.Kind.ANSWER and self.answer and self.answer.orders
        if self.refusal or is_trial:
            return f"Nothing was played. {state}"
        if kind == OutgoingMail.Kind.TALK:
            return f"Table talk. {state}"
        return f"{self.answer.lead} {state}".strip() if self.answer else state

    @cached_property
    def deadline(self) -> str:
        mover, clock = self._match.to_move, self.scene.clock
        if clock is None or mover is None:
            return ""
        name, reader = self._match.names[mover], self.holder.player
        sentence = deadlines.sentence(clock, name, reader, is_theirs=bool(self.prompt))
        return f"{deadlines.terms(clock)} {sentence}" if self.is_first else sentence

    @cached_property
    def remarks(self) -> list[defusing.Paragraph]:
        remarks = self.answer.remarks if self.answer else ()
        return defusing.paragraphs([*self._corrections, *remarks], self.game.rules)

    @cached_property
    def readings(self) -> list[defusing.Block]:
        return defusing.blocks(self.answer.readings if self.answer else (), self.game.rules)

    @cached_property
    def replies(self) -> list[Tap]:
        return self._taps_for(self.answer.choices) if self.answer else []

    @cached_property
    def standing_orders(self) -> list[defusing.Block]:
        rows = [row for row in self.scene.standing_orders if row.holder_id == self.holder.pk]
        if not rows:
            return []
        lines = [f'Number {row.number} is "auto {row.text}"' for row in rows]
        lines.append(f'Write "auto cancel {rows[0].number}" for that one, or "auto off" for all.')
        return defusing.blocks([Section("Your standing orders", lines)], self.game.rules)

    @cached_property
    def blocks(self) -> list[defusing.Block]:
        """The answers to commands, and the players' talk."""
        sections = [*(self.answer.sections if self.answer else ())]
        if self.talk:
            sections.append(Section("Table talk", self.talk))
        return defusing.blocks(sections, self.game.rules)

    @cached_property
    def notes(self) -> list[defusing.Block]:
        notes = self.holder.notes.all() if self._mail.kind == OutgoingMail.Kind.TURN else ()
        lines = [f'You noted "{note.text}"' for note in notes]
        sections = [Section("Your private notes", lines)] if lines else []
        return defusing.blocks(sections, self.game.rules)

    @cached_property
    def taps(self) -> list[Tap]:
        return self._taps_for(self.prompt.choices) if self.prompt else []

    @cached_property
    def tip(self) -> Tap | None:
        return self._taps_for([self.prompt.tip])[0] if self.prompt and self.prompt.tip else None

    @cached_property
    def remedy(self) -> Tap | None:
        """What would have worked in place of the refused orders."""
        if not (self.refusal and self.refusal.instead):
            return None
        link = taps.link(self.refusal.instead, self.subject, self._mail.token)
        return Tap(", then ".join(self.refusal.instead), "", link)

    @cached_property
    def unplayed(self) -> str:
        """The orders that were refused, unless the refusal quotes all of them already."""
        if not (self.answer and self.refusal) or [*self.answer.orders] == [self.refusal.line]:
            return ""
        return _echo(self.answer.orders)

    @cached_property
    def ignored(self) -> str:
        return _echo(self.answer.ignored) if self.answer else ""

    @cached_property
    def pictures(self) -> list[tuple[str, Picture]]:
        return self._with_content_ids(self.view.pictures)

    @cached_property
    def prompt_pictures(self) -> list[tuple[str, Picture]]:
        return self._with_content_ids(self.prompt.pictures if self.prompt else ())

    @cached_property
    def page(self) -> str:
        if not settings.TURNPOST_LINKS_IN_MAIL:
            return ""
        return f"{settings.TURNPOST_URL}{reverse('game', args=[self.game.pk])}"

    def _taps_for(self, choices: Sequence[Choice]) -> list[Tap]:
        return taps.taps(choices, self.subject, self._mail.token)

    def _corrections_since(self, number: int) -> list[str]:
        """Returns the corrections since this entry. They head the mail, even if moves followed."""
        found = [e for e in self.scene.entries_after(number) if e.source == Source.MODERATOR]
        events = self.scene.events(found)
        # Some of a moderator's entries, such as a game's start, are not corrections.
        causes = {entry.cause for entry, event in zip(found, events, strict=True) if event.why}
        told = [event for entry, event in zip(found, events, strict=True) if entry.cause in causes]
        return [line for event in told[-MAX_NEWS:] for line in event.lines]

    def _talk(self) -> list[str]:
        mail = self._mail
        if mail.talk_head == mail.talk_after:
            return []
        untold = self.game.talk.filter(pk__gt=mail.talk_after, pk__lte=mail.talk_head)
        latest = untold.exclude(speaker=self.holder).select_related("speaker").order_by("-pk")
        return [str(talk) for talk in latest[:MAX_TALK]][::-1]

    def _with_content_ids(self, pictures: Sequence[Picture]) -> list[tuple[str, Picture]]:
        drawn = [each for each in pictures if each.name in self.scene.images]
        return [(self.scene.content_id(each.name), each) for each in drawn]


def _echo(lines: Sequence[str]) -> str:
    shown = [f'"{line[:45]}..."' if len(line) > 45 else f'"{line}"' for line in lines[:MAX_ECHO]]
    more = len(lines) - len(shown)
    return listed([*shown, f"{more} more"] if more else shown)
