"""The decorator for views that only a seat's holder may use."""

from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from functools import wraps

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django_htmx.http import HttpResponseClientRedirect

from games.models import Game, Source, Tenure
from moderator.actions import Actor
from moderator.web.access import View, member
from moderator.web.game.page import GamePage


def holders_only(view: Callable[[HttpRequest, GamePage, Actor], HttpResponse]) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, game_id: int) -> HttpResponse:
        if request.method != "POST":  # The browser may reopen a refused form's URL with a GET.
            return redirect("game", game_id)
        if not request.user.is_authenticated:
            return _sign_in_again(request, game_id)
        page = GamePage(get_object_or_404(Game, pk=game_id), member(request))
        if page.holder is None:
            raise PermissionDenied("You have no seat in this game.")
        return view(request, page, _actor(request, page.game, page.holder))

    return guarded


def _sign_in_again(request: HttpRequest, game_id: int) -> HttpResponse:
    messages.error(request, "Nothing was done, as you are signed out. Sign in, and send it again.")
    onward = redirect_to_login(reverse("game", args=[game_id]))
    return HttpResponseClientRedirect(onward.url) if request.headers.get("HX-Request") else onward


def _actor(request: HttpRequest, game: Game, holder: Tenure) -> Actor:
    """Reads the form's position number and time. A form without them counts as out of date."""
    number, as_of = request.POST.get("seen", "")[:10], datetime.min.replace(tzinfo=UTC)
    with suppress(ValueError, OverflowError):
        as_of = datetime.fromisoformat(request.POST.get("as_of", "")).astimezone(UTC)
    seen = game.position_number_of(int(number)) if number.isdecimal() else 0
    return Actor(holder, Source.WEB, seen, as_of)


def afresh(page: GamePage) -> GamePage:
    """Reloads the page's game, because a refusal may mean that the game has moved on."""
    return GamePage(Game.objects.get(pk=page.game.pk), page.reader)
