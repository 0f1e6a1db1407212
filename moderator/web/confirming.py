"""The page that says what will follow, before anything that cannot be taken back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render


@dataclass(frozen=True)
class Confirmation:
    question: str
    consequences: Sequence[str]
    button: str
    post_to: str
    fields: Mapping[str, object]
    back: str

    def render(self, request: HttpRequest) -> HttpResponse:
        return render(request, "web/confirm.html", {"ask": self})
