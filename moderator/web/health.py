from django.db import Error, connection
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from moderator.jobs import health


@never_cache
@require_safe
def healthz(request: HttpRequest) -> HttpResponse:
    """The web server starts last, so any answer means that the SMTP listener is up too."""
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
        troubles = health.troubles()
    except Error:
        troubles = ["the database is out of reach"]
    lines = "".join(f"{line}\n" for line in troubles or ["ok"])
    return HttpResponse(lines, "text/plain", status=503 if troubles else 200)
