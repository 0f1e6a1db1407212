"""What a player does beside moving: talk, notes, standing orders, and requests to the table."""

import re
from contextlib import suppress
from datetime import UTC, datetime

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone

from games.models import Game, Source, Tenure
from games.rules.grammar import tidy
from games.rules.refusal import Refusal
from moderator import motions, referee, table_requests, words
from moderator.outbox import notices
from moderator.outbox.notices import Answer
from moderator.web.game.holding import afresh, holders_only, seen
from moderator.web.game.page import GamePage

_MOVED_ON = "The game has moved on"


@holders_only
def talk(request: HttpRequest, page: GamePage, holder: Tenure) -> HttpResponse:
    try:
        with transaction.atomic():
            game = referee.lock(page.game.pk)
            words.say(holder, _text(request))
            notices.pass_on_talk(game, holder)
    except Refusal as refusal:
        return _refused(request, page, "talk", refusal)
    return _back(page, "talk")


@holders_only
def notes(request: HttpRequest, page: GamePage, holder: Tenure) -> HttpResponse:
    try:
        if (number := request.POST.get("remove", "")[:18]).isdecimal():
            holder.notes.filter(pk=int(number)).delete()
        else:
            words.note(holder, _text(request))
    except Refusal as refusal:
        return _refused(request, page, "notes", refusal)
    return _back(page, "notes")


@holders_only
def standing_orders(request: HttpRequest, page: GamePage, holder: Tenure) -> HttpResponse:
    position = seen(request, page.game)
    try:
        if not position:
            raise Refusal(_MOVED_ON, f"{_MOVED_ON}. Look at it, and send this again.")
        text = re.sub(r"(?i)^auto\b:? ?", "", _text(request))
        referee.submit(holder, [], seen=position, source=Source.WEB, standing=[text])
    except Refusal as refusal:
        return _refused(request, page, "standing", refusal)
    return _back(page, "standing")


@holders_only
def requests(request: HttpRequest, page: GamePage, holder: Tenure) -> HttpResponse:
    try:
        with transaction.atomic():
            told = _request(request, referee.lock(page.game.pk), holder)
    except Refusal as refusal:
        messages.error(request, refusal.problem)
    else:
        messages.success(request, told or "That is done.")
    return redirect("game", page.game.pk)


def _request(request: HttpRequest, game: Game, holder: Tenure) -> str | None:
    verb, as_of = request.POST.get("verb", ""), None
    with suppress(ValueError, OverflowError):
        as_of = datetime.fromisoformat(request.POST.get("as_of", "")).astimezone(UTC)
    if as_of is None or seen(request, game) != game.position_number:
        raise Refusal(_MOVED_ON, f"{_MOVED_ON}. Look at it, and ask again.")
    if verb == "resign":  # The page has said what that means, so it is not asked twice.
        motions.resign(game, holder)
        verb, as_of = "confirm resign", timezone.now()
    return table_requests.carry_out(
        verb, game, holder, Source.WEB, Answer(), seen=game.position_number, as_of=as_of
    )


def _text(request: HttpRequest) -> str:
    text = request.POST.get("text", "")
    words.check_length(text)
    if not tidy(text):
        raise Refusal("Nothing was written", "Write something first.")
    return tidy(text)


def _refused(request: HttpRequest, page: GamePage, part: str, refusal: Refusal) -> HttpResponse:
    page = afresh(page)
    page.typed = {part: request.POST.get("text", ""), f"{part}_problem": refusal.problem}
    return page.render(request)


def _back(page: GamePage, part: str) -> HttpResponse:
    return redirect(reverse("game", args=[page.game.pk], fragment=part))
