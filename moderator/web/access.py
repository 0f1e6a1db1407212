from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

View = Callable[..., HttpResponse]


def is_moderator(request: HttpRequest) -> bool:
    return request.user.is_authenticated and request.user.is_moderator


def moderators_only(view: View) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponse:
        if not is_moderator(request):
            return render(request, "web/welcome.html", {"was_refused": True}, status=403)
        return view(request, **arguments)

    return guarded
