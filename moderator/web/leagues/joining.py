"""Signing up, sitting out and leaving on the web."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from games.rules.refusal import Refusal
from moderator.leagues import membership
from moderator.leagues.models import League
from moderator.web.access import member


@require_POST
@login_required
def change(request: HttpRequest, league_id: int) -> HttpResponse:
    league = get_object_or_404(League, pk=league_id)
    action = membership.ACTIONS.get(request.POST.get("action", ""))
    if action is None:
        return HttpResponseBadRequest("Use one of the buttons on the league's page.")
    try:
        messages.success(request, action(league, member(request)))
    except Refusal as refusal:
        messages.error(request, refusal.problem)
    return redirect(league)
