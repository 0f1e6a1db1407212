"""Changing one member's place in a league."""

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone

from moderator.admin.panel import site
from moderator.leagues import letters
from moderator.leagues.models import League, Member
from moderator.leagues.rules import MAX_DIVISIONS
from moderator.web.access import member


class MemberForm(forms.ModelForm):  # type: ignore[type-arg]
    division = forms.IntegerField(
        min_value=1,
        max_value=MAX_DIVISIONS,
        required=False,
        help_text="For the next season, unless they are playing in one now, whose outcome decides. "
        "With none, they begin where there is room, usually at the bottom.",
    )

    class Meta:
        model = Member
        fields = ["status", "is_reserve", "division"]
        labels = {"status": "In the next season"}
        help_texts = {"is_reserve": ""}


@site.page("leagues/<int:league_id>/members/<int:member_id>/", "league-member")
def change_member(request: HttpRequest, league_id: int, member_id: int) -> HttpResponse:
    league = get_object_or_404(League, pk=league_id)
    template = "admin/leagues/member.html"
    if request.method != "POST":
        form = MemberForm(instance=get_object_or_404(league.members, pk=member_id), label_suffix="")
        return site.render(request, template, {"league": league, "form": form})
    with transaction.atomic():
        league.lock()
        changed = get_object_or_404(league.members, pk=member_id)
        form = MemberForm(request.POST, instance=changed, label_suffix="")
        if not form.is_valid():
            return site.render(request, template, {"league": league, "form": form})
        if changed.status == Member.Status.LEFT:
            changed.is_reserve = False
        if "division" in form.changed_data:
            changed.seed = None  # Otherwise a vacancy could undo the move at once.
        if "is_reserve" in form.changed_data:
            changed.reserve_since = timezone.now()
        form.save()
        if form.has_changed():
            letters.status_changed(changed, member(request))
    messages.success(request, f"{changed.player} is now {changed.get_status_display()}.")
    return redirect("admin:league", league.pk)
