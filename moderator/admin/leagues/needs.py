"""What the leagues put on the panel's front page."""

from collections.abc import Iterator

from django.urls import reverse

from moderator.admin.panel import Need, site
from moderator.leagues import draw, fixtures, holdups
from moderator.leagues.models import League, Season


@site.watch("Games that hold up a league", rank=30)
def blocking_games() -> Iterator[Need]:
    for fixture, why in holdups.blocking():
        link = reverse("admin:game", args=[fixture.game_id])
        yield Need(f"{fixture.game}. {why}", "Adjudicate it", link)


@site.watch("Leagues", rank=60)
def decisions() -> Iterator[Need]:
    seasons = Season.objects.select_related("league")
    for season in seasons.filter(is_in_doubt=True):
        link = reverse("admin:league-promotions", args=[season.league_id, season.number])
        text = f"A result of {season} has changed, and would now move other players up or down."
        yield Need(text, "Decide", link)
    for season in filter(draw.is_short, seasons.filter(was_put_off=True, began_at=None)):
        link = reverse("admin:league-roster", args=[season.league_id])
        yield Need(f"{season} has too few entrants to begin.", "Add players", link)
    for fixture in fixtures.just_cancelled().select_related("season__league"):
        link = reverse("admin:league", args=[fixture.season.league_id])
        yield Need(f"The game at {fixture} of {fixture.season} was cancelled.", "Decide", link)
    for league in League.objects.exclude(fault=""):
        link = reverse("admin:league", args=[league.pk])
        yield Need(f"{league} has met a fault, and cannot go on.", "See it", link)
