"""Setting a league up, and its own page in the panel."""

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from games.rules.refusal import Refusal
from moderator.admin.leagues.forms import LeagueForm
from moderator.admin.panel import READING, site, telling_refusals
from moderator.leagues import fixtures, holdups, letters, scoreboard, secretary
from moderator.leagues.models import Entry, Fixture, League, Season
from moderator.leagues.scoreboard import State
from moderator.web.access import member

site.add_section("Leagues", "leagues", rank=40)


@site.page("leagues/", "leagues", methods=READING)
def index(request: HttpRequest) -> HttpResponse:
    current = {each.league_id: each for each in Season.objects.filter(closed_at=None)}
    ordered = League.objects.order_by("is_retired", "name")
    leagues = [(each, current.get(each.pk)) for each in ordered]
    return site.render(request, "admin/leagues/index.html", {"leagues": leagues})


@site.page("leagues/new/", "new-league")
def new(request: HttpRequest) -> HttpResponse:
    form = LeagueForm(request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return site.render(request, "admin/leagues/rules.html", {"form": form})
    name, begins = form.cleaned_data["name"], form.cleaned_data["begins"]
    league = secretary.found(name, form.rules(), member(request), begins)
    messages.success(request, f"{league} is set up. Now add its players.")
    return redirect("admin:league-roster", league.pk)


@site.page("leagues/<int:league_id>/rules/", "league-rules")
def rules(request: HttpRequest, league_id: int) -> HttpResponse:
    league = get_object_or_404(League, pk=league_id)
    form = LeagueForm(request.POST if request.method == "POST" else None, league)
    if not form.is_valid():
        return site.render(request, "admin/leagues/rules.html", {"form": form, "league": league})
    name, begins = form.cleaned_data["name"], form.cleaned_data.get("begins")
    secretary.amend(league, name, form.rules(), begins)
    messages.success(request, "The rules are saved, for every season that has yet to begin.")
    return redirect("admin:league", league.pk)


@site.page("leagues/<int:league_id>/", "league", methods=READING)
def overview(request: HttpRequest, league_id: int) -> HttpResponse:
    league = get_object_or_404(League, pk=league_id)
    season = league.current_season()
    board = scoreboard.of(season) if season and season.began_at else None
    context = {
        "league": league,
        "season": season,
        "next_start": letters.next_start(league, member(request)),
        "board": board,
        "void": [table for table in board.tables if table.state == State.VOID] if board else [],
        "undecided": fixtures.just_cancelled().filter(season__league=league),
        "grace": fixtures.GRACE.days,
        "blocking": holdups.blocking(league),
        "members": league.members.select_related("player").order_by("player__name"),
        "closed": league.seasons.exclude(closed_at=None).order_by("-number"),
    }
    return site.render(request, "admin/leagues/league.html", context)


class Deed(forms.Form):
    """The button pressed on the league's page. Its name is the action, and its value the target."""

    retire = forms.NullBooleanField()
    drop = forms.IntegerField(required=False)
    reinstate = forms.IntegerField(required=False)
    replay = forms.IntegerField(required=False)
    void = forms.IntegerField(required=False)


@site.page("leagues/<int:league_id>/act/", "league-act", methods=["POST"])
def act(request: HttpRequest, league_id: int) -> HttpResponse:
    league, deed = get_object_or_404(League, pk=league_id), Deed(request.POST)
    deed.is_valid()
    with telling_refusals(request), transaction.atomic():
        league.lock()
        messages.success(request, _carry_out(request, league, deed.cleaned_data))
    return redirect("admin:league", league.pk)


def _carry_out(request: HttpRequest, league: League, deed: dict[str, int | None]) -> str:
    by, running = member(request), league.seasons.filter(stage=Season.Stage.RUNNING)
    entries = Entry.objects.filter(season__in=running)
    if (retire := deed.get("retire")) is not None:
        secretary.set_retired(league, bool(retire))
        return f"{league} will have no further season." if retire else f"{league} goes on."
    if entry := entries.filter(pk=deed.get("drop") or 0, has_dropped_out=False).first():
        fixtures.drop(entry, f"{by} has taken you out of the season")
        return f"{entry} is out. To replace them in a game that has begun, go to its page."
    if entry := entries.filter(pk=deed.get("reinstate") or 0, has_dropped_out=True).first():
        fixtures.reinstate(entry)
        letters.reinstated(entry, by)
        return f"{entry} is back in, for their games that have not begun."
    if fixture := Fixture.objects.filter(season__in=running, pk=deed.get("replay") or 0).first():
        fixtures.play_again(fixture)
        return f"A new game will begin at {fixture} when its players are free."
    cancelled = fixtures.just_cancelled().filter(season__league=league)
    if cancelled.filter(pk=deed.get("void") or 0).update(is_void=True):
        return "The table stays void, and the season does not wait for it."
    raise Refusal(secretary.RULE, "Nothing was done, as the season has changed since that page.")
