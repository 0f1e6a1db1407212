"""One-click unsubscribing. Opening the link only shows a button, as mail scanners open links."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.csrf import csrf_exempt

from moderator.leagues.models import League
from moderator.outbox import unsubscribing


@csrf_exempt  # A mail provider posts here with no cookie. The key in the URL authorises it.
def unsubscribe(request: HttpRequest, key: str) -> HttpResponse:
    mail = unsubscribing.mail_for(key)
    if mail is None:
        raise Http404
    if is_done := request.method == "POST":
        unsubscribing.unsubscribe(mail)
    league = League.objects.filter(mails__mail=mail, mails__mail__kind=mail.Kind.BULLETIN).first()
    context = {"is_done": is_done, "of_a_game": mail.holder is not None, "league": league}
    return render(request, "web/unsubscribe.html", context)
