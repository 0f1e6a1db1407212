from django.conf import settings
from django.http import HttpRequest


def club(request: HttpRequest) -> dict[str, object]:
    """What every page's template may use."""
    return {
        "has_mailbox": settings.TURNPOST_BUILT_IN_MAILBOX,
        "club": settings.TURNPOST_CLUB,
        "club_address": settings.TURNPOST_ADDRESS,
    }
