"""Signing up, sitting out and leaving on the web."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from moderator.actions import action
from moderator.leagues import consequences, membership
from moderator.leagues.models import League
from moderator.web.access import member, show


@require_POST
@login_required
def change(request: HttpRequest, league_id: int) -> HttpResponse:
    league = get_object_or_404(League, pk=league_id)
    act = membership.ACTIONS.get(request.POST.get("action", ""))
    if act is None:
        return HttpResponseBadRequest("Use one of the buttons on the league's page.")
    show(request, action(act)(league, member(request)))
    return redirect(league)


@require_safe
@login_required
def confirm_leaving(request: HttpRequest, league_id: int) -> HttpResponse:
    league = get_object_or_404(League, pk=league_id)
    context = {"league": league, "consequences": consequences.of_leaving(league, member(request))}
    return render(request, "web/leagues/leave.html", context)
