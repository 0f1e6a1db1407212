"""What a signed-in player or moderator can do from a game's page."""

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from games.models import Game, Source, Tenure
from games.rules.grammar import tidy
from games.rules.refusal import Refusal
from moderator import clock_terms, referee
from moderator.clocks import pausing
from moderator.outbox.notices import Answer
from moderator.web.access import moderators_only


class StandingOrderForm(forms.Form):
    text = forms.CharField(max_length=1000)
    seen = forms.IntegerField(min_value=1)


def holder_for(request: HttpRequest, game: Game) -> Tenure | None:
    seated = (each for each in game.holders() if each.player_id and each.player == request.user)
    return next(seated, None) if request.user.is_authenticated else None


@require_POST
def standing_orders(request: HttpRequest, game_id: int) -> HttpResponse:
    game, form = get_object_or_404(Game, pk=game_id), StandingOrderForm(request.POST)
    holder = holder_for(request, game)
    if holder is None:
        raise Http404
    if not form.is_valid():
        messages.error(request, "Write a standing order of up to 1,000 characters.")
        return redirect("game", game_id)
    text = tidy(form.cleaned_data["text"])
    text = text[4:].lstrip(": ") if text.lower().startswith("auto") else text
    seen = min(form.cleaned_data["seen"], game.position_number)
    try:
        referee.submit(holder, [], seen=seen, source=Source.WEB, standing=[text], answer=Answer())
    except Refusal as refusal:
        messages.error(request, str(refusal))
    else:
        messages.success(request, "Done. A mail confirms it.")
    return redirect("game", game_id)


@require_POST
@moderators_only
def clock(request: HttpRequest, game_id: int) -> HttpResponse:
    get_object_or_404(Game, pk=game_id)
    if "paused" in request.POST:
        pausing.pause_game(game_id, paused=request.POST["paused"] == "yes")
        return redirect("game", game_id)
    try:
        pausing.set_clock(game_id, clock_terms.read(request.POST.get("terms", "")[:200]))
    except Refusal as refusal:
        messages.error(request, refusal.problem)
    return redirect("game", game_id)


@require_POST
@moderators_only
def club_clock(request: HttpRequest) -> HttpResponse:
    pausing.pause_club(paused=request.POST.get("paused") == "yes")
    return redirect("home")
