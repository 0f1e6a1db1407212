"""Pointing a moderator from a mail to the page that mends the problem."""

from django.conf import settings
from django.urls import reverse


def in_the_panel(purpose: str, page: str, *arguments: object) -> str:
    if not settings.TURNPOST_LINKS_IN_MAIL:
        return f"{purpose}, open the moderator's panel."
    return f"{purpose}, open {settings.TURNPOST_URL}{reverse(f'admin:{page}', args=arguments)}"


def at(label: str, path: str) -> str:
    """Nothing, for a club with no public site."""
    return f"{label}: {settings.TURNPOST_URL}{path}" if settings.TURNPOST_LINKS_IN_MAIL else ""
