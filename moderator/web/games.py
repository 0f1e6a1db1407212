"""A game's page. Anyone may see it, and only a seat's holder sees their standing orders."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from games import log
from games.models import Game, Player
from moderator.clock_terms import Terms
from moderator.models import Clock
from moderator.outbox import deadlines
from moderator.web import seat


@require_safe
def game(request: HttpRequest, game_id: int) -> HttpResponse:
    shown = get_object_or_404(Game, pk=game_id)
    match = shown.match()
    entries = list(shown.entries.filter(number__lte=shown.head_number))
    latest = [entry for entry in entries if entry.cause == entries[-1].cause]
    mover = None if match.to_move is None else match.names[match.to_move]
    clock = Clock.objects.filter(game=shown).first()
    reader = request.user if isinstance(request.user, Player) else None
    context = {
        "game": shown,
        "mover": mover,
        "holder": seat.holder_for(request, shown),
        "examples": [
            *shown.rules.standing_order_examples,
            f"auto next {shown.rules.grammar.forms[0].example}",
        ],
        "clock": clock,
        "terms": clock and Terms(clock.limit, clock.allowance, clock.policy),
        "deadline": deadlines.sentence(clock, mover, reader, is_theirs=False)
        if clock and mover
        else "",
        "ranking": match.ranking(),
        "view": match.view(log.highlights(latest)),
        "events": log.events(shown, entries)[::-1],
        "seal": log.seal(shown, over=match.to_move is None),
    }
    return render(request, "web/game.html", context)
