"""What a player does beside moving: talk, notes, standing orders, questions and requests."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from games.rules.refusal import Refusal
from moderator.actions import Actor, Result, chat, motions, orders, table
from moderator.web.access import member, show
from moderator.web.game.guards import afresh, holders_only
from moderator.web.game.page import GamePage

_OF_THE_TABLE = {"nudge": table.nudge, "rematch": table.rematch}


@holders_only
def talk(request: HttpRequest, page: GamePage, actor: Actor) -> HttpResponse:
    return _show(request, page, "talk", chat.say(actor, request.POST.get("text", "")))


@holders_only
def notes(request: HttpRequest, page: GamePage, actor: Actor) -> HttpResponse:
    if (number := request.POST.get("remove", "")[:18]).isdecimal():
        return _show(request, page, "notes", chat.remove_notes(actor, int(number)))
    return _show(request, page, "notes", chat.note(actor, request.POST.get("text", "")))


@holders_only
def standing_orders(request: HttpRequest, page: GamePage, actor: Actor) -> HttpResponse:
    return _show(request, page, "standing", orders.instruct(actor, request.POST.get("text", "")))


@holders_only
def question(request: HttpRequest, page: GamePage, _: Actor) -> HttpResponse:
    result = chat.ask_moderators(member(request), request.POST.get("text", ""), page.game)
    return _show(request, page, "question", result)


@holders_only
def requests(request: HttpRequest, page: GamePage, actor: Actor) -> HttpResponse:
    if asking := _OF_THE_TABLE.get(request.POST.get("verb", "")):
        show(request, result := asking(actor))
        return (
            redirect("table", result.table.pk) if result.table else redirect("game", page.game.pk)
        )
    unknown = Result(refusal=Refusal("Requests", "That cannot be asked. Use one of the buttons."))
    result = motions.ON_THE_WEB.get(request.POST.get("verb", ""), lambda _: unknown)(actor)
    if not result.told:  # Otherwise it is among the notices at the top of the page.
        show(request, result)
    return redirect("game", page.game.pk)


def _show(request: HttpRequest, page: GamePage, part: str, result: Result) -> HttpResponse:
    """The answer goes beside the form, which may be far down the page."""
    if result.refusal:
        page = afresh(page)
        page.typed = {part: request.POST.get("text", ""), f"{part}_problem": result.refusal.problem}
        return page.render(request)
    if result.told and part in ("standing", "question"):
        messages.info(request, " ".join(result.told), extra_tags=part)
    return redirect(reverse("game", args=[page.game.pk], fragment=part))
