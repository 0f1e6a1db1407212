"""Games that keep a season from closing, and so want a moderator."""

from datetime import timedelta

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from games.models import LedgerEntry, Tenure
from moderator.leagues import letters
from moderator.leagues.models import Fixture, Season
from moderator.models import ClubClock

IDLE = timedelta(days=14)


def blocking() -> QuerySet[Fixture]:
    """Each has `is_idle` and `is_deserted`. With neither, its season has overrun."""
    now = timezone.now()
    head = LedgerEntry.objects.filter(game=OuterRef("game"), number=OuterRef("game__head_number"))
    mover = Tenure.objects.filter(
        seat__game=OuterRef("game"), seat__number=OuterRef("game__to_move"), until_entry=None
    )
    running = Fixture.objects.filter(
        ~Exists(ClubClock.objects.filter(is_paused=True)),
        season__stage=Season.Stage.RUNNING,
        game__to_move__isnull=False,
    ).annotate(
        is_idle=Exists(head.filter(at__lte=now - IDLE)),
        is_deserted=Exists(mover.exclude(player__is_active=True)),
    )
    found = running.filter(Q(is_idle=True) | Q(is_deserted=True) | Q(season__due_at__lte=now))
    return found.select_related("season__league", "game").defer("game__position")


def reason(fixture: Fixture) -> str:
    """For one of `blocking`."""
    if vars(fixture)["is_deserted"]:
        return "The player to move is suspended or erased."
    if vars(fixture)["is_idle"]:
        return f"Nobody has moved for {IDLE.days} days or more."
    return "The season should have ended by now."


def report(season: Season) -> None:
    """Tell the moderators of each one once, until it has got going again."""
    found = list(blocking().filter(season=season))
    ids = [fixture.pk for fixture in found]
    season.fixtures.filter(is_reported=True).exclude(pk__in=ids).update(is_reported=False)
    if new := [fixture for fixture in found if not fixture.is_reported]:
        season.fixtures.filter(pk__in=ids).update(is_reported=True)
        letters.held_up(season, [f"{fixture.game}. {reason(fixture)}" for fixture in new])
