"""Pointing from a mail to a page, such as the one that mends a problem."""

from django.conf import settings
from django.urls import reverse


def in_the_panel(purpose: str, page: str, *arguments: object) -> str:
    if not settings.TURNPOST_LINKS_IN_MAIL:
        return f"{purpose}, open the moderator's panel."
    return f"{purpose}, open {settings.TURNPOST_URL}{reverse(f'admin:{page}', args=arguments)}"


def at(label: str, path: str) -> list[str]:
    """Returns one line with the link, or no lines if the club's mail has no links."""
    return [f"{label}: {settings.TURNPOST_URL}{path}"] if settings.TURNPOST_LINKS_IN_MAIL else []


def the_site() -> list[str]:
    return at("You can also sign in with this address, and play on the club's site", "/")
