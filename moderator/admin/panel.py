"""The panel's AdminSite, and the three ways to add to it: a page, a section and a to-do."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import wraps
from typing import Any, TypeVar

from django.contrib import messages
from django.contrib.admin import AdminSite
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.urls import URLPattern, URLResolver, path, reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_protect
from django.views.decorators.http import require_http_methods

from games.models import Player
from games.rules.refusal import Refusal

View = TypeVar("View", bound=Callable[..., HttpResponseBase])

READING = ("GET", "HEAD")
PAGE = 50  # Rows.


@dataclass(frozen=True)
class ToDo:
    """Something that waits for a moderator."""

    text: str
    remedy: str  # What the link says.
    link: str  # A path.
    since: datetime | None = None


@dataclass(frozen=True)
class Preview:
    """What a button would do. It is shown first, and the page's own button then does it."""

    title: str
    consequences: Sequence[str]
    button: str
    fields: Mapping[str, str]  # What that button posts to the same URL.
    back: str = ""  # A path. By default, the same URL.


Finder = Callable[[], Iterable[ToDo]]


class Panel(AdminSite):
    """It serves only the pages added to it, so nobody can edit a model directly."""

    def __init__(self) -> None:
        super().__init__()
        self._pages: list[URLPattern] = []
        self._sections: list[tuple[int, str, str]] = []
        self._finders: list[tuple[int, str, Finder]] = []

    def page(
        self, route: str, name: str, *, methods: Sequence[str] = (*READING, "POST")
    ) -> Callable[[View], View]:
        """Serve a view to moderators, at `/panel/ROUTE` and as `admin:NAME`."""

        def add(view: View) -> View:
            guarded = self.admin_view(require_http_methods(list(methods))(view))
            self._pages.append(path(route, guarded, name=name))
            return view

        return add

    def add_section(self, label: str, name: str, *, rank: int = 50) -> None:
        """Link to the page `admin:NAME` from every page."""
        self._sections.append((rank, label, name))

    def watch(self, caption: str, *, rank: int = 50) -> Callable[[Finder], Finder]:
        """Put what a function finds on the front page and in the weekly mail."""

        def add(finder: Finder) -> Finder:
            self._finders.append((rank, caption, finder))
            return finder

        return add

    def to_do(self) -> dict[str, list[ToDo]]:
        finders = sorted(self._finders, key=lambda each: each[:2])
        return {caption: found for _, caption, find in finders if (found := list(find()))}

    def render(
        self, request: HttpRequest, template: str, context: dict[str, Any], status: int = 200
    ) -> HttpResponse:
        """Renders a template that extends `admin/base.html`."""
        return render(request, template, self.each_context(request) | context, status=status)

    def preview(self, request: HttpRequest, preview: Preview) -> HttpResponse:
        return self.render(request, "admin/confirm.html", {"preview": preview})

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        links = {label: link(name) for _, label, name in sorted(self._sections)}
        here = max(filter(request.path.startswith, links.values()), key=len, default="")
        return {"sections": [(label, to, to == here) for label, to in links.items()]}

    def has_permission(self, request: HttpRequest) -> bool:
        user = request.user
        return isinstance(user, Player) and user.is_active and user.is_moderator

    def admin_view(self, view: View, cacheable: bool = False) -> View:
        """Moderators use the site's normal sign-in, so the panel has no login page."""

        @wraps(view)
        def guarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
            if not self.has_permission(request):
                return render(request, "admin/refused.html", status=403)
            return view(request, **arguments)

        return never_cache(csrf_protect(login_required(guarded)))  # type: ignore[return-value]

    def get_urls(self) -> list[URLPattern | URLResolver]:
        return [*self._pages]


site = Panel()


def link(name: str, *arguments: object) -> str:
    return reverse(f"admin:{name}", args=arguments)


@contextmanager
def telling_refusals(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        messages.error(request, refusal.problem)
