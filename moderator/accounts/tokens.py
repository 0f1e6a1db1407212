"""API tokens. A key is random enough that a plain hash of it is safe to store."""

import hashlib
import secrets
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from games.models import Player
from games.rules.grammar import tidy
from games.rules.refusal import Refusal
from moderator.models import ApiToken

MAX_TOKENS, MAX_NAME = 10, 60
PRECISION = timedelta(minutes=5)  # `used_at` is updated this seldom, so most reads write nothing.

RULE = "API tokens"


@transaction.atomic
def issue(player: Player, name: str) -> str:
    """Returns the new key, which cannot be recovered later. Raises `Refusal`."""
    name = tidy(name)
    Player.objects.select_for_update().get(pk=player.pk)
    taken = list(player.api_tokens.values_list("name", flat=True))
    if not 0 < len(name) <= MAX_NAME:
        raise Refusal(RULE, f"Give the token a name of up to {MAX_NAME} characters.")
    if name in taken:
        raise Refusal(RULE, "You have a token of that name. Revoke it, or choose another name.")
    if len(taken) >= MAX_TOKENS:
        raise Refusal(RULE, f"You can have {MAX_TOKENS} tokens. Revoke one to make room.")
    key = f"turnpost_{secrets.token_hex(24)}"
    player.api_tokens.create(name=name, digest=_digest(key))
    return key


def use(key: str) -> ApiToken | None:
    """Returns the token with this key, or None if it is revoked or its member is suspended."""
    live = ApiToken.objects.filter(digest=_digest(key), player__is_active=True)
    token, now = live.select_related("player").first(), timezone.now()
    if token and (token.used_at is None or now - token.used_at > PRECISION):
        ApiToken.objects.filter(pk=token.pk).update(used_at=now)
    return token


def _digest(key: str) -> str:
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()
