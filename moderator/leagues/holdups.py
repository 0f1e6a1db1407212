"""Games that keep a season from closing, and so want a moderator."""

from datetime import timedelta

from django.db.models import Case, Exists, OuterRef, Value, When
from django.utils import timezone

from games.models import LedgerEntry, Tenure
from moderator.leagues import letters
from moderator.leagues.models import Fixture, League, Season
from moderator.models import ClubClock

IDLE = timedelta(days=14)


def blocking(league: League | None = None) -> list[tuple[Fixture, str]]:
    """Each with the reason. While the whole club is paused, no game is to blame."""
    now = timezone.now()
    head = LedgerEntry.objects.filter(game=OuterRef("game"), number=OuterRef("game__head_number"))
    mover = Tenure.objects.filter(
        seat__game=OuterRef("game"), seat__number=OuterRef("game__to_move"), until_entry=None
    )
    is_idle = Exists(head.filter(at__lte=now - IDLE))
    is_deserted = Exists(mover.exclude(player__is_active=True))
    why = Case(
        When(is_deserted, then=Value("The player to move is suspended.")),
        When(is_idle, then=Value(f"Nobody has moved for {IDLE.days} days or more.")),
        When(season__due_at__lte=now, then=Value("The season should have ended by now.")),
    )
    seasons = league.seasons if league else Season.objects
    running = Fixture.objects.filter(
        ~Exists(ClubClock.objects.filter(is_paused=True)),
        season__in=seasons.filter(stage=Season.Stage.RUNNING),
        game__to_move__isnull=False,
    )
    found = running.select_related("game").defer("game__position").annotate(why=why)
    return [(fixture, fixture.why) for fixture in found.filter(why__isnull=False)]


def report(season: Season) -> None:
    """Tell the moderators of each one once, until it has got going again."""
    found = blocking(season.league)
    ids = [fixture.pk for fixture, _ in found]
    season.fixtures.filter(is_reported=True).exclude(pk__in=ids).update(is_reported=False)
    if news := [f"{fixture.game}. {why}" for fixture, why in found if not fixture.is_reported]:
        season.fixtures.filter(pk__in=ids).update(is_reported=True)
        letters.held_up(season, news)
