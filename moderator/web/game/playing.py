"""Writing orders, by clicks or by hand, and sending them."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django_htmx.http import trigger_client_event

from games.rules.grammar import order_lines
from games.rules.refusal import Refusal
from moderator.actions import Actor, moved_on, replies
from moderator.web.game.guards import afresh, holders_only
from moderator.web.game.page import GamePage


@holders_only
def draft(request: HttpRequest, page: GamePage, actor: Actor) -> HttpResponse:
    """Previews orders without playing them. Each menu button posts one of these fields."""
    posted, text, path = request.POST, request.POST.get("orders", ""), request.POST.getlist("path")
    is_outdated = actor.seen != page.game.position_number
    if is_outdated and request.headers.get("HX-Request"):
        return trigger_client_event(HttpResponse(status=204), "moved")
    if is_outdated:
        page.refusal, path = moved_on("Look at it again before you send."), []
    elif "choose" in posted:
        path.append(posted["choose"])
    elif "back" in posted:
        del path[-1:]
    elif "add" in posted:
        order = f"{posted['add']} {posted.get('amount', '')}".strip()
        text, path = "\n".join([*order_lines(text), order]), []
    elif "remove" in posted:
        text, path = "\n".join(order_lines(text)[:-1]), []
    else:
        text, path = posted.get("replace", text), []
    page.write(text, path)
    return page.render(request, "drafted" if request.headers.get("HX-Request") else "page")


@holders_only
def submit(request: HttpRequest, page: GamePage, actor: Actor) -> HttpResponse:
    text = request.POST.get("orders", "")
    lines = order_lines(text)
    refusal: Refusal | None
    if "amount" in request.POST:
        refusal = Refusal("Half an order", 'An amount was still open. Press "Add" or "Back" first.')
    else:  # With this key, a double click plays once and is not refused.
        key = f"web {request.POST.get('seen')} {lines}"
        refusal = replies.submit_if_sure(actor, text, key).refusal
    if refusal:
        page = afresh(page)
        page.write(text, request.POST.getlist("path"))
        page.refusal = refusal
        return page.render(request)
    messages.success(request, "Your orders were played.")
    return redirect("game", page.game.pk)
