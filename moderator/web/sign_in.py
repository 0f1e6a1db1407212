"""The one-time link. Opening it only shows a button, since mail scanners open links too."""

from django.conf import settings
from django.contrib import auth
from django.contrib.auth.views import LogoutView
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from games.models import Player
from moderator import members
from moderator.transport import addresses
from moderator.web.account.forms import NewcomerForm


@never_cache
@transaction.atomic
def sign_in(request: HttpRequest, player_id: int, token: str) -> HttpResponse:
    player = Player.objects.select_for_update().filter(pk=player_id, is_active=True).first()
    if player is None or not members.SignInTokens().check_token(player, token):
        return render(request, "web/welcome.html", {"link_is_spent": True}, status=403)

    form = None
    if player.email == addresses.PLACEHOLDER and player.last_login is None:
        # The built-in mailbox takes mail for any address, so there the form can be left as it is.
        known = {"name": player.name, "address": player.email}
        form = NewcomerForm(
            request.POST if request.method == "POST" else None,
            initial=known if settings.TURNPOST_BUILT_IN_MAILBOX else None,
        )
    if request.method != "POST" or (form and not form.is_valid()):
        return render(request, "web/sign_in.html", {"form": form, "player": player})
    if form:
        player = members.introduce(player, **form.cleaned_data)
    auth.login(request, player)
    return redirect("home")


sign_out = LogoutView.as_view(next_page="home", http_method_names=["post"])
