"""Adding people to a league, with a preview, and changing one member's place."""

from typing import Any

import msgspec
from django import forms
from django.contrib import messages
from django.core import signing
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone

from games.rules.refusal import Refusal
from games.rules.wording import count
from moderator.admin.panel import site
from moderator.leagues import letters, roster, secretary
from moderator.leagues.models import League, Member, Season
from moderator.leagues.roster import Row, sheets
from moderator.leagues.rules import MAX_DIVISIONS
from moderator.web.access import member

_SALT = "league roster"


class RosterForm(forms.Form):
    text = forms.CharField(
        label="Paste names and addresses",
        help_text="A line for each person, cells from a spreadsheet, or the To line of a mail.",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 9, "placeholder": "Ann Smith, ann@example.org"}),
    )
    file = forms.FileField(
        label="Or upload a spreadsheet",
        help_text="CSV or Excel. Columns headed Division and Rank, or Points, seed the divisions.",
        required=False,
    )
    alphabet = forms.ChoiceField(
        label="The file's alphabet", choices=list(sheets.ALPHABETS.items()), required=False
    )
    season = forms.ModelChoiceField(
        Season.objects.exclude(closed_at=None).select_related("league").order_by("-closed_at"),
        label="Or take the players of an earlier season, seeded as they finished",
        required=False,
    )

    def clean(self) -> dict[str, Any] | None:
        text, file, season = (self.cleaned_data.get(name) for name in ("text", "file", "season"))
        if self.errors:
            return None
        if sum(map(bool, (text and text.strip(), file, season))) != 1:
            raise forms.ValidationError("Give one roster: paste it, or choose it.")
        if season:
            return {"rows": secretary.roster_from(season)}
        try:
            source = file.read(sheets.MAX_BYTES + 1) if file else text or ""
            return {"rows": roster.read(source, self.cleaned_data["alphabet"] or sheets.USUAL)}
        except Refusal as refusal:
            raise forms.ValidationError(refusal.problem) from None


@site.page("leagues/<int:league_id>/roster/", "league-roster")
def preview(request: HttpRequest, league_id: int) -> HttpResponse:
    league = get_object_or_404(League, pk=league_id)
    form = RosterForm(request.POST or None, request.FILES or None, label_suffix="")
    context: dict[str, Any] = {
        "league": league,
        "form": form,
        "has_seasons": Season.objects.exclude(closed_at=None).exists(),
    }
    if form.is_valid():
        rows = secretary.vet(league, form.cleaned_data["rows"])
        usable = [row for row in rows if not row.problem]
        context |= {
            "usable": usable,
            "unusable": [row for row in rows if row.problem],
            "signed": signing.dumps(msgspec.to_builtins(usable), salt=_SALT, compress=True),
        }
    return site.render(request, "admin/leagues/roster.html", context)


@site.page("leagues/<int:league_id>/roster/add/", "league-enrol", methods=["POST"])
def enrol(request: HttpRequest, league_id: int) -> HttpResponse:
    league = get_object_or_404(League, pk=league_id)
    try:
        rows = msgspec.convert(signing.loads(request.POST.get("rows", ""), salt=_SALT), list[Row])
    except signing.BadSignature:
        messages.error(request, "Nobody was added. Preview the roster again.")
        return redirect("admin:league-roster", league.pk)
    ask_first = request.POST.get("how") == "ask"
    added = secretary.enrol(league, rows, member(request), ask_first=ask_first)
    told = f"{count(added, 'player')} {'invited' if ask_first else 'entered'}"
    messages.success(request, f"{told}, and told by mail." if added else "Nobody new was added.")
    return redirect("admin:league", league.pk)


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
            changed.rung = None  # Otherwise a vacancy could undo the move at once.
        if "is_reserve" in form.changed_data:
            changed.reserve_since = timezone.now()
        form.save()
        if form.has_changed():
            letters.status_changed(changed, member(request))
    messages.success(request, f"{changed.player} is now {changed.get_status_display()}.")
    return redirect("admin:league", league.pk)
