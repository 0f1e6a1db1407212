"""The front page, and the practice games that start from it."""

from django.conf import settings
from django.core.paginator import Paginator
from django.db.models import Prefetch
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from games.models import Game, Player, Source, Tenure
from games.rules.record import Record
from games.rules.registry import TITLES
from moderator import members, referee
from moderator.models import ClubClock
from moderator.web import mailbox
from moderator.web.access import is_moderator, moderators_only


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    if not request.user.is_authenticated:
        return render(request, "web/welcome.html")
    holders = Prefetch("seats__tenures", Tenure.objects.filter(until_entry=None))
    games = Game.objects.defer("position").prefetch_related(holders).order_by("-pk")
    if not is_moderator(request):
        games = games.filter(pk__in=request.user.tenures.values("seat__game"))
    page = Paginator(games, 30).get_page(request.GET.get("page"))
    is_paused = ClubClock.objects.filter(is_paused=True).exists()
    context = {"titles": TITLES.values(), "page": page, "is_paused": is_paused}
    return render(request, "web/home.html", context)


@require_POST
@moderators_only
def practice(request: HttpRequest) -> HttpResponse:
    player, title = request.user, TITLES.get(request.POST.get("title", ""))
    assert isinstance(player, Player)
    if title is None:
        raise Http404
    bots = [name for name in members.BOT_NAMES if name.casefold() != player.name.casefold()]
    del bots[max(title.seat_counts.start, 3) - 1 :]
    game = referee.start_game(
        Record(title.slug, [player.name, *bots]),
        [player, *(None for _ in bots)],
        source=Source.WEB,
        practice=True,
    )
    if settings.TURNPOST_BUILT_IN_MAILBOX:
        return mailbox.redirect_to_next(player.email, game.pk, after=0)
    return redirect("game", game.pk)
