from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import user_passes_test
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from games.models import Player
from moderator.actions import Result
from moderator.members import visibility

View = Callable[..., HttpResponse]


def visitor(request: HttpRequest) -> Player | None:
    return request.user if isinstance(request.user, Player) else None


def member(request: HttpRequest) -> Player:
    """Returns the signed-in member. Use it only in views behind `login_required`."""
    assert isinstance(request.user, Player)
    return request.user


def watchers_only(view: View) -> View:
    """Admits anyone, or only members if the club keeps its games private."""
    return user_passes_test(visibility.may_watch)(view)


def watchers_page(view: View) -> View:
    """Serves GET and HEAD only, to those who may watch the club's games."""
    return require_safe(watchers_only(view))


def is_moderator(request: HttpRequest) -> bool:
    return request.user.is_authenticated and request.user.is_moderator


def moderators_only(view: View) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponse:
        if not is_moderator(request):
            raise PermissionDenied("This page is for moderators.")
        return view(request, **arguments)

    return guarded


def show(request: HttpRequest, result: Result) -> None:
    """Shows an action's result as a message at the top of the next page."""
    if result.refusal:
        messages.error(request, result.refusal.problem)
    else:
        messages.success(request, " ".join(result.told) or "That is done.")
