"""The front page: what needs a human."""

from django.http import HttpRequest, HttpResponse

from moderator.admin.panel import site

site.add_section("To do", "index", rank=0)


@site.page("", "index", methods=["GET", "HEAD"])
def index(request: HttpRequest) -> HttpResponse:
    return site.render(request, "admin/index.html", {"needs": site.needs()})
