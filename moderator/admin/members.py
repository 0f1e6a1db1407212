"""The members' pages."""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models.functions import Lower
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from games.models import Player
from games.rules.grammar import tidy
from games.rules.record import MAX_NAME
from games.rules.refusal import Refusal
from moderator import members
from moderator.admin import membership
from moderator.admin.panel import PAGE, site, telling_refusals
from moderator.members import search
from moderator.models import AddressFlag
from moderator.web import access

site.add_section("Members", "members", rank=30)

_ACTIONS = {
    "suspend": membership.suspend,
    "restore": membership.restore,
    "appoint": membership.appoint,
    "dismiss": membership.dismiss,
}


class InvitationForm(forms.Form):
    name = forms.CharField(max_length=MAX_NAME)
    address = forms.EmailField(label="Mail address", max_length=254)


@site.page("members/", "members")
def index(request: HttpRequest) -> HttpResponse:
    form = InvitationForm(request.POST if request.method == "POST" else None, label_suffix="")
    if form.is_valid():
        name, address = tidy(form.cleaned_data["name"]), form.cleaned_data["address"].lower()
        try:
            player = membership.invite(access.member(request), name, address)
        except Refusal as refusal:
            form.add_error(None, refusal.problem)
        else:
            messages.success(request, f"{player} is a member, and a welcome is on its way.")
            return redirect("admin:members")
    text = tidy(request.GET.get("q", "")[:254])
    found = search.players(text).order_by(Lower("name"), "pk")
    page = Paginator(found, PAGE).get_page(request.GET.get("page"))
    return site.render(request, "admin/members.html", {"page": page, "form": form, "q": text})


@site.page("members/<int:player_id>/", "member")
def member(request: HttpRequest, player_id: int) -> HttpResponse:
    player, moderator = get_object_or_404(Player, pk=player_id), access.member(request)
    if request.method == "POST":
        action = request.POST.get("do", "")
        if action not in (*_ACTIONS, "address"):
            raise Http404
        with telling_refusals(request):
            if action == "address":
                address = request.POST.get("address", "").strip().lower()
                messages.success(request, membership.change_address(moderator, player, address))
            else:
                messages.success(request, _ACTIONS[action](moderator, player))
        moderator.refresh_from_db()
        return redirect("admin:member", player.pk) if moderator.is_moderator else redirect("home")
    flags = AddressFlag.objects.filter(address=player.email, kind=AddressFlag.Kind.BOUNCING)
    context = {
        "player": player,
        "addresses": members.addresses_of(player),
        "seats": membership.running_seats(player),
        "bounce": flags.first(),
    }
    return site.render(request, "admin/member.html", context)


@site.page("members/<int:player_id>/erase/", "erase")
def erase(request: HttpRequest, player_id: int) -> HttpResponse:
    player, moderator = get_object_or_404(Player, pk=player_id), access.member(request)
    if request.method == "POST":
        with telling_refusals(request):
            if tidy(request.POST.get("name", "")).casefold() != player.name.casefold():
                problem = f'To erase this member, type their name: "{player}".'
                raise Refusal(membership.RULE, problem)
            messages.success(request, membership.erase(moderator, player))
            return redirect("home" if player == moderator else "admin:members")
    context = {"player": player, "seats": membership.running_seats(player)}
    return site.render(request, "admin/erase.html", context)
