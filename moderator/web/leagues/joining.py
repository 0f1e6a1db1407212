"""Signing up, sitting out and leaving on the web, and stopping the bulletin."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_POST

from games.rules.refusal import Refusal
from moderator.leagues import membership
from moderator.leagues.models import League, LeagueMail
from moderator.models import OutgoingMail
from moderator.outbox import unsubscribing
from moderator.web.access import member


@require_POST
@login_required
def change(request: HttpRequest, league_id: int) -> HttpResponse:
    league = get_object_or_404(League, pk=league_id)
    action = membership.ACTIONS.get(request.POST.get("action", ""))
    if action is None:
        return HttpResponseBadRequest("Use one of the buttons on the league's page.")
    try:
        messages.success(request, action(league, member(request)))
    except Refusal as refusal:
        messages.error(request, refusal.problem)
    return redirect(league)


@csrf_exempt  # A mail provider posts here with no cookie. The key in the address is the proof.
@require_http_methods(["GET", "HEAD", "POST"])
def stop_bulletin(request: HttpRequest, key: str) -> HttpResponse:
    mail = unsubscribing.mail_for(key)
    if mail is None or mail.kind != OutgoingMail.Kind.BULLETIN:
        raise Http404
    league = get_object_or_404(LeagueMail, mail=mail).league
    if is_done := request.method == "POST":
        unsubscribing.unsubscribe(mail)
    return render(request, "web/leagues/stop_bulletin.html", {"league": league, "is_done": is_done})
