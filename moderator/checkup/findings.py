"""What a check found, and the checks that need no network."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from django.conf import settings

from games.rules.wording import count, listed
from moderator.inbox import authenticity
from moderator.models import AddressFlag, Outage, OutgoingMail
from moderator.outbox import budget
from moderator.transport import replies


class Level(StrEnum):
    OK = "OK"
    NOTE = "Note"
    FIX = "FIX"


@dataclass(frozen=True)
class Finding:
    level: Level
    text: str


def about_the_club() -> Iterator[Finding]:
    if limit := settings.TURNPOST_DAILY_LIMIT:
        yield Finding(Level.OK, f"{budget.used()} of {limit} mails went in the last 24 hours.")
    if settings.TURNPOST_LINKS_IN_MAIL and not settings.TURNPOST_URL.startswith("https:"):
        text = "The web address is not https, so mail apps will offer no one-click unsubscribing."
        yield Finding(Level.NOTE, text)
    if authenticity.misjudged():
        yield Finding(Level.NOTE, authenticity.REBUILT)
    if outage := Outage.current():
        text = f'The outbox is paused, after "{outage.said}". {replies.advice(outage.said)}'
        yield Finding(Level.NOTE, text.strip())
    stuck = OutgoingMail.objects.filter(status=OutgoingMail.Status.WAITING).exclude(error="")
    if latest := stuck.order_by("pk").last():
        text = f"Waiting to be tried again: {count(stuck.count(), 'mail')}, after {latest.error}."
        yield Finding(Level.NOTE, text)
    flags = AddressFlag.objects.filter(kind=AddressFlag.Kind.BOUNCING).order_by("-since")[:20]
    if flags:
        yield Finding(Level.NOTE, f"Mail bounces from {listed(flag.address for flag in flags)}.")
