"""Mail that a provider posts to us. django-anymail checks the secret and knows each format."""

import base64
from collections.abc import Callable
from typing import Any

from anymail.exceptions import AnymailError, AnymailWebhookValidationFailure
from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.module_loading import import_string
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from moderator.inbox import handling
from moderator.inbox.letter import return_path_in
from moderator.transport import addresses


def _sparkpost(event: Any) -> str | bytes:
    content = event["msys"]["relay_message"]["content"]
    raw: str = content["email_rfc822"]
    return base64.b64decode(raw) if content["email_rfc822_is_base64"] else raw


# Each provider's name in Anymail, and how to get the original mail. Anymail's parsed copy differs.
PROVIDERS: dict[str, tuple[str, Callable[[Any], str | bytes | None]]] = {
    "mailgun": ("Mailgun", lambda request: request.POST.get("body-mime")),
    "mailjet": ("Mailjet", lambda _: None),
    "postmark": ("Postmark", lambda event: event.get("RawEmail")),
    "sendgrid": ("SendGrid", lambda request: request.POST.get("email")),
    "sparkpost": ("SparkPost", _sparkpost),
}


@csrf_exempt
@require_http_methods(["POST", "HEAD"])
def inbound(request: HttpRequest, provider: str) -> HttpResponse:
    if provider not in PROVIDERS:
        raise Http404
    if not settings.TURNPOST_WEBHOOK_SECRET:  # Anymail would only warn.
        return _refusal(403, "Webhooks are off until TURNPOST_WEBHOOK_SECRET is set.")
    if request.method == "HEAD":  # Some providers test the URL with a HEAD request.
        return HttpResponse()
    name, find_raw = PROVIDERS[provider]
    view = import_string(f"anymail.webhooks.{provider}.{name}InboundWebhookView")()
    try:
        view.run_validators(request)
    except AnymailWebhookValidationFailure:
        response = _refusal(401, "The secret in the address, or the signature, is wrong.")
        response["WWW-Authenticate"] = 'Basic realm="Turnpost"'
        return response
    try:
        events = view.parse_events(request)
    except (AnymailError, ValueError, LookupError, TypeError, AttributeError):
        return _refusal(400, f"This is not an inbound mail as {name} posts one.")
    for event in filter(lambda each: each.message is not None, events):
        _store(event.message, find_raw(event.esp_event))
    return HttpResponse()


def _store(message: Any, original: str | bytes | None) -> None:
    raw = original or _rebuilt(message)
    data = raw.encode("utf-8", "replace") if isinstance(raw, str) else raw
    # A mail that was posted as text has been through the provider's charset, unless it is ASCII.
    is_verbatim = bool(original) and (isinstance(original, bytes) or data.isascii())
    sender, recipient = message.envelope_sender, message.envelope_recipient or ""
    handling.receive(
        return_path_in(data) if sender is None else sender.strip("<>"),
        [recipient if addresses.is_ours(recipient) else settings.TURNPOST_ADDRESS],
        data,
        is_rebuilt=not is_verbatim,
    )


def _rebuilt(message: Any) -> bytes:
    """Fixes the MIME boundaries, so that a mail posted twice is recognised as a duplicate."""
    for number, part in enumerate(message.walk()):
        if part.get_content_maintype() == "multipart":
            part.set_boundary(f"=_turnpost_{number}_")
    return bytes(message.as_bytes())


def _refusal(status: int, why: str) -> HttpResponse:
    return HttpResponse(f"{why}\n", "text/plain", status=status)
