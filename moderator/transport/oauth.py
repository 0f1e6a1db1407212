"""Signing in to the club's mailbox with OAuth 2 (RFC 6749), for IMAP and SMTP alike."""

import hashlib
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import requests
from django.conf import settings

from moderator import files

TIMEOUT = 20
MARGIN = 120  # An access token is replaced this many seconds before it expires.

_lock = threading.Lock()
_access: dict[str, tuple[str, float]] = {}  # Keyed by the configured refresh token.


class OAuthError(OSError):
    """An `OSError`, because a retry may help, as it may after any network error."""


def is_configured() -> bool:
    return bool(settings.OAUTH_TOKEN_URL)


def access_token() -> str:
    with _lock:
        token, expires = _access.get(settings.OAUTH_REFRESH_TOKEN, ("", 0))
        if time.time() < expires:
            return token
        granted = request_token(
            str(settings.OAUTH_TOKEN_URL),
            grant_type="refresh_token",
            refresh_token=_refresh_token(),
            client_id=settings.OAUTH_CLIENT_ID,
            client_secret=settings.OAUTH_CLIENT_SECRET,
        )
        if "refresh_token" in granted:
            files.write(_successor(), str(granted["refresh_token"]).encode())
        token, life = str(granted["access_token"]), float(granted.get("expires_in", 0))
        _access[settings.OAUTH_REFRESH_TOKEN] = token, time.time() + life - MARGIN
        return token


def forget() -> None:
    """Drops the cached access token after a server has refused it."""
    _access.clear()


def request_token(url: str, **fields: str) -> dict[str, Any]:
    try:
        response = requests.post(url, {k: v for k, v in fields.items() if v}, timeout=TIMEOUT)
        granted: dict[str, Any] = response.json()
    except requests.RequestException as error:
        raise OAuthError(f"{url} gave no usable answer ({type(error).__name__})") from None
    if "access_token" not in granted:
        why = granted.get("error_description") or granted.get("error") or response.status_code
        raise OAuthError(f"the provider refused the OAuth sign-in ({why})")
    return granted


def _successor() -> Path:
    """The file for the latest refresh token. Microsoft rotates them, and old ones expire."""
    name = hashlib.sha256(settings.OAUTH_REFRESH_TOKEN.encode()).hexdigest()[:16]
    return settings.TURNPOST_DATA_DIR / f"refresh_token.{name}"


def _refresh_token() -> str:
    with suppress(FileNotFoundError):
        return _successor().read_text()
    return settings.OAUTH_REFRESH_TOKEN
