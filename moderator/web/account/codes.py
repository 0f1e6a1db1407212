"""Signing in and joining, by a mailed code.

The pages never reveal whether an address is a member's. Nothing is stored for a newcomer, outside
their session, until they have typed the code.
"""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.internal.flows.login_by_code import LoginCodeVerificationProcess
from allauth.account.utils import get_login_redirect_url, passthrough_next_redirect_url
from allauth.account.views import ConfirmLoginCodeView
from allauth.core import ratelimit
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from moderator import members
from moderator.accounts import joining
from moderator.actions import action
from moderator.outbox import memos
from moderator.web.access import show
from moderator.web.account.forms import AddressForm, CodeForm, NewcomerForm

MINUTES = settings.ACCOUNT_LOGIN_BY_CODE_TIMEOUT // 60
_LIMITS = ("login", "request_login_code")  # Rate limits by visitor, and by address.


class Adapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = DefaultAccountAdapter.error_messages | {
        "incorrect_code": "That is not the code. Check it against the latest mail.",
        "too_many_login_attempts": "That was the last try for that code. Ask for a new one.",
    }

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        """A code is the only mail that our routes have allauth send."""
        _send_code(email, context["code"])

    def add_message(self, request: HttpRequest, level: int, *args: Any, **kwargs: Any) -> None:
        if level != messages.SUCCESS:  # The next page makes success obvious.
            super().add_message(request, level, *args, **kwargs)


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def ask(request: HttpRequest, *, to_join: bool) -> HttpResponse:
    if request.user.is_authenticated:
        return redirect(get_login_redirect_url(request))
    form_class = NewcomerForm if to_join else AddressForm
    form = form_class(request.POST if request.method == "POST" else None)
    status = 200
    if form.is_valid():
        address = form.cleaned_data["address"]
        if all(ratelimit.consume(request, action=limit, key=address) for limit in _LIMITS):
            _begin(request, address, form.cleaned_data.get("name"))
            onward = reverse("account_confirm_login_code")
            return redirect(passthrough_next_redirect_url(request, onward, "next"))
        form.add_error(None, "Too many codes have been asked for. Wait a while, and try again.")
        status = 429
    context = {"form": form, "joining": settings.TURNPOST_JOINING}
    return render(request, f"account/{'join' if to_join else 'login'}.html", context, status=status)


def _begin(request: HttpRequest, address: str, name: str | None) -> None:
    """A member who asks to join is signed in, and keeps their name."""
    member = members.with_address(address)
    user = member if member and member.is_active else None
    process = LoginCodeVerificationProcess.initiate(request=request, user=user, email=address)
    is_newcomer = member is None and name and _may_ask(address)
    if is_newcomer and ratelimit.consume(request, action="signup", key="all"):
        process.state["name"] = name
        _send_code(address, process.generate_code())
        process.persist()


def _may_ask(address: str) -> bool:
    return joining.takes_requests() or joining.is_invited(address)


def _send_code(address: str, code: str) -> None:
    paragraphs = [
        f'Your code is "{code}". Type it on the page that asked for it, within {MINUTES} minutes.',
        "Give it to nobody else. If you did not ask for it, you can ignore this mail.",
    ]
    memo = memos.Memo(f"Your code for {settings.TURNPOST_CLUB}", paragraphs)
    memos.send(address, memo, memos.Kind.SIGN_IN)


class Confirm(ConfirmLoginCodeView):  # type: ignore[misc]
    template_name = "account/code.html"
    form_class = CodeForm
    http_method_names = ["get", "head", "post"]

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        context |= {"minutes": MINUTES, "joining": settings.TURNPOST_JOINING}
        return dict(super().get_context_data(**context))

    def form_valid(self, form: CodeForm) -> HttpResponse:
        """Looks the address up again, because its owner may have changed since the code went."""
        process, state = self._process, self._process.state
        player = members.with_address(state["email"])
        if "name" in state and joining.needs_a_moderator(state["email"]):
            process.abort()
            show(self.request, action(joining.apply)(state["name"], state["email"]))
            return redirect("home")
        if player is None and "name" in state and _may_ask(state["email"]):
            is_known = joining.is_invited(state["email"])
            player = joining.enrol(state["name"], state["email"], is_known=is_known)
            messages.success(self.request, f"Welcome to {settings.TURNPOST_CLUB}, {player}.")
        if player is None or not player.is_active or process.user not in (None, player):
            process.abort()
            messages.error(self.request, "That address can no longer sign in. Ask a moderator.")
            return redirect("account_login")
        process._user = player
        response: HttpResponse = process.finish(self.get_next_url())
        return response
