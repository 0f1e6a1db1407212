"""Redacting a correction's reason, which is public. Words can be taken out, but never put in."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from games.models import Reason
from games.models.reason import MAX_REASON
from games.rules.grammar import tidy
from moderator.admin import previews
from moderator.admin.panel import site


class RedactionForm(forms.Form):
    words = forms.CharField(
        label="The words to take out",
        required=False,
        max_length=MAX_REASON,
        help_text="Leave this empty to take out the whole reason.",
    )


@site.page("games/reasons/<int:reason_id>/redact/", "redact")
def redact(request: HttpRequest, reason_id: int) -> HttpResponse:
    reason = get_object_or_404(Reason, pk=reason_id)
    form = RedactionForm(request.POST if request.method == "POST" else None, label_suffix="")
    if form.is_valid():
        words = tidy(form.cleaned_data["words"])
        if (left := reason.without(words)) == reason.text:
            form.add_error("words", "The reason has no such words now. Give them whole.")
        elif "confirm" not in request.POST:
            return site.preview(request, previews.redacting(words, left))
        else:
            Reason.objects.filter(pk=reason.pk).update(text=left)
            messages.success(request, f'The reason now reads "{left}"')
            return redirect("admin:game", reason.game_id)
    return site.render(request, "admin/redact.html", {"reason": reason, "form": form})
