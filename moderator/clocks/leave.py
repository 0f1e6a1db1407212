"""A player's time away, during which their clocks stand still in every game."""

import re
from calendar import month_name
from contextlib import suppress
from datetime import date, datetime, time, timedelta

from dateutil import parser
from django.db import transaction
from django.utils import timezone

from games.models import Player
from games.rules.refusal import Refusal
from games.rules.wording import NUMBER_WORDS, count
from moderator.clocks import pausing
from moderator.jobs import locks
from moderator.models import Clock, Leave
from moderator.outbox.deadlines import when

DAY = timedelta(days=1)
ALLOWANCE, YEAR = 30 * DAY, 365 * DAY

RULE = "Leave"
_SPAN = re.compile(rf"(?:for )?([0-9]{{1,3}}|{'|'.join(NUMBER_WORDS)}) (day|week)s?")


@transaction.atomic
def go_away(player: Player, text: str) -> str:
    """Raises `Refusal`. A second leave replaces one that is under way."""
    locks.lock_member_and_games(player)
    now = timezone.now()
    last = last_day(text, now.astimezone(player.zone).date())
    last = min(last, now.date() + YEAR)  # This cap keeps the date from overflowing.
    ends = datetime.combine(last + DAY, time(), player.zone)
    # Allow an extra day for the rest of today, or nobody could ask for the full 30 days.
    if ends - now > ALLOWANCE - _used(player, now) + DAY:
        left = count(days_left(player), "day")
        raise Refusal(RULE, f"You have {left} left of {ALLOWANCE.days} in a year.")
    _cut_short(player, now)
    player.leaves.create(starts=now, ends=ends)
    pausing.refresh(_timed_games(player))
    return (
        f"Your clocks are stopped until {when(ends, player)}. You can still play meanwhile, and "
        'the word "back" starts them sooner.'
    )


@transaction.atomic
def come_back(player: Player, _: str = "") -> str:
    locks.lock_member_and_games(player)
    if not _cut_short(player, timezone.now()):
        return "You were not away."
    pausing.refresh(_timed_games(player))
    return "Welcome back. Your clocks are running again."


def days_left(player: Player) -> int:
    return max((ALLOWANCE - _used(player, timezone.now())).days, 0)


def last_day(text: str, today: date) -> date:
    """The last day of leave, from words like "until 3 March", "till Friday" or "for 2 weeks"."""
    text = re.sub(
        r"^(?:un)?till? |^through |^to |\b(?:the|next|this) ", "", text.lower().strip(" .!")
    )
    if span := _SPAN.fullmatch(text):
        number = NUMBER_WORDS.get(span[1]) or int(span[1])
        return today + number * DAY * (7 if span[2] == "week" else 1)
    if text in ("today", "tonight"):
        return today
    if text == "tomorrow":
        return today + DAY
    spellings = [text]
    if figures := re.fullmatch(r"([0-9]{1,2})[/.-]([0-9]{1,2})(?:[/.-](?:20)?([0-9]{2}))?", text):
        one, other, year = int(figures[1]), int(figures[2]), figures[3] and f"20{figures[3]}"
        pairs = [(day, month) for day, month in ((one, other), (other, one)) if 1 <= month <= 12]
        spellings = [f"{day} {month_name[month]} {year or ''}" for day, month in pairs]
    readings = set(filter(None, (_date(each, today) for each in spellings)))
    if not readings:
        raise Refusal(RULE, 'Write it like "away until 3 March" or "away for 10 days".')
    if len(readings) > 1:
        both = " or ".join(f"{day.day} {day:%B}" for day in sorted(readings))
        raise Refusal(RULE, f"That could mean {both}. Write the month's name.")
    if (day := readings.pop()) < today:
        raise Refusal(RULE, f"{day.day} {day:%B %Y} has passed. Name a day to come.")
    return day


def _date(text: str, today: date) -> date | None:
    """Returns the next day that matches, because people leave out the year or even the month."""
    if not re.search(r"[0-9]|\b(?:mon|tue|wed|thu|fri|sat|sun)", text):
        return None  # A month alone names no day.
    if not re.search(r"[0-9]", text):
        today += DAY  # On a Friday, "until Friday" is the next one.
    month_after = (today.replace(day=1) + 32 * DAY).replace(day=1)
    days: list[date] = []
    for start in (today, month_after, date(today.year + 1, 1, 1)):
        with suppress(ValueError, OverflowError):
            days.append(parser.parse(text, default=datetime.combine(start, time())).date())
    return next((day for day in days if day >= today), days[0] if days else None)


def _used(player: Player, now: datetime) -> timedelta:
    leaves = player.leaves.filter(ends__gt=now - YEAR)
    return sum((min(each.ends, now) - max(each.starts, now - YEAR) for each in leaves), timedelta())


def _cut_short(player: Player, now: datetime) -> int:
    return Leave.objects.filter(player=player, ends__gt=now).update(ends=now)


def _timed_games(player: Player) -> list[int]:
    seats = player.tenures.filter(until_entry=None).values("seat__game")
    return list(Clock.objects.filter(game__in=seats).values_list("pk", flat=True))
