"""Pointing from a mail to a page, such as the one that mends a problem."""

from django.conf import settings
from django.urls import reverse


def in_the_panel(purpose: str, page: str, *arguments: object) -> str:
    if not settings.TURNPOST_LINKS_IN_MAIL:
        return f"{purpose}, open the moderator's panel."
    return f"{purpose}, open {settings.TURNPOST_URL}{reverse(f'admin:{page}', args=arguments)}"


def at(label: str, path: str) -> list[str]:
    """A line, or none for a club with no public site."""
    return [f"{label}: {settings.TURNPOST_URL}{path}"] * settings.TURNPOST_LINKS_IN_MAIL
