"""Who is calling, and what they may see."""

from typing import Any

from rest_framework import authentication, exceptions, permissions
from rest_framework.request import Request

from games.models import Player
from moderator.accounts import tokens
from moderator.members import visibility
from moderator.models import ApiToken


class BearerToken(authentication.BaseAuthentication):
    """The only authentication. Sessions are ignored, so no web page can forge a call."""

    def authenticate(self, request: Request) -> tuple[Player, ApiToken] | None:
        scheme, _, key = request.headers.get("Authorization", "").strip().partition(" ")
        if not scheme:
            return None
        if scheme.lower() != "bearer":
            raise exceptions.AuthenticationFailed('The header does not begin with "Bearer".')
        token = tokens.use(key.strip())
        if token is None:
            raise exceptions.AuthenticationFailed(
                "That token is unknown or revoked, or its member is suspended."
            )
        return token.player, token

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class MayWatch(permissions.BasePermission):
    """Anyone may read, unless the club keeps its games to itself. Only members may write."""

    def has_permission(self, request: Request, view: Any) -> bool:
        if request.method in permissions.SAFE_METHODS:
            return visibility.may_watch(request.user)
        return request.user.is_authenticated


def caller(request: Request) -> Player:
    """Returns the authenticated member. Use it only in views that require one."""
    assert isinstance(request.user, Player)
    return request.user
