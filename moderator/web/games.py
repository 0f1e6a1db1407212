"""A game's page. It shows what a spectator may see, and so needs no sign-in."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from games import log
from games.models import Game


@require_safe
def game(request: HttpRequest, game_id: int) -> HttpResponse:
    shown = get_object_or_404(Game, pk=game_id)
    match = shown.match()
    entries = list(shown.entries.filter(number__lte=shown.head_number))
    latest = [entry for entry in entries if entry.cause == entries[-1].cause]
    context = {
        "game": shown,
        "mover": None if match.to_move is None else match.names[match.to_move],
        "ranking": match.ranking(),
        "view": match.view(log.highlights(latest)),
        "events": log.events(shown, entries)[::-1],
        "seal": log.seal(shown, over=match.to_move is None),
    }
    return render(request, "web/game.html", context)
