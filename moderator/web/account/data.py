"""Views for a member to download their data, and to erase their account."""

from allauth.core import ratelimit
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from games.models import Source
from games.rules.refusal import Refusal
from moderator.accounts import erasure, export
from moderator.web.access import member
from moderator.web.account.forms import ErasureForm


@login_required
@require_POST
@never_cache
def download(request: HttpRequest) -> HttpResponse:
    if not ratelimit.consume(request, action="download"):
        messages.error(request, "You have downloaded your data many times. Try again in an hour.")
        return redirect("account")
    headers = {"Content-Disposition": 'attachment; filename="turnpost-data.json"'}
    content = export.as_json(member(request)).encode(errors="replace")
    return HttpResponse(content, content_type="application/json", headers=headers)


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def erase(request: HttpRequest) -> HttpResponse:
    player = member(request)
    form = ErasureForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            if not player.owns(form.cleaned_data["address"]):
                raise Refusal("Erasure", f"That is not your address. Type {player.email}.")
            erasure.erase(player, Source.WEB, request.POST.getlist("also"))
        except Refusal as refusal:
            form.add_error("address", refusal.problem)
        else:
            auth.logout(request)
            messages.success(request, "Your account is erased. Thank you for playing.")
            return redirect("home")
    seats = player.tenures.in_play()
    context = {"form": form, "obstacle": erasure.obstacle(player), "running": seats.count()}
    left = {"leftovers": erasure.leftovers(player)}
    return render(request, "web/account/erase.html", context | left)
