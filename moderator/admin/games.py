"""The club's games, and one game's page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from games import log
from games.models import Game
from moderator.admin.panel import site


@site.page("games/<int:game_id>/", "game", methods=["GET", "HEAD"])
def game(request: HttpRequest, game_id: int) -> HttpResponse:
    shown = get_object_or_404(Game, pk=game_id)
    events = log.events(shown, list(shown.entries.all()))
    return site.render(request, "admin/game.html", {"game": shown, "events": events})
