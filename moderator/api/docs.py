"""The schema, and Swagger UI to browse it with."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from drf_spectacular.views import SpectacularJSONAPIView

schema = SpectacularJSONAPIView.as_view()


@require_safe
def browse(request: HttpRequest) -> HttpResponse:
    return render(request, "api/docs.html")
