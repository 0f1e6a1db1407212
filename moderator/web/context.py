from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

Handler = Callable[[HttpRequest], HttpResponse]


def in_own_time_zone(get_response: Handler) -> Handler:
    """Middleware, by which a member's pages show times by their own clock."""

    def middleware(request: HttpRequest) -> HttpResponse:
        with timezone.override(request.user.zone if request.user.is_authenticated else None):
            return get_response(request)

    return middleware


def club(request: HttpRequest) -> dict[str, object]:
    """What every page's template may use."""
    return {
        "has_mailbox": settings.TURNPOST_BUILT_IN_MAILBOX,
        "club": settings.TURNPOST_CLUB,
        "club_address": settings.TURNPOST_ADDRESS,
    }
