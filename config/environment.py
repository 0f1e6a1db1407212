"""Reading the environment. A wrong value stops start-up with a sentence that names it."""

import os
import re
import secrets
import tempfile
import warnings
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured
from environ import Env

Value = TypeVar("Value")


class Endpoint(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def local(self) -> "Endpoint":
        """Where this machine reaches a server that listens here."""
        return Endpoint({"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host), self.port)


def given(name: str) -> bool:
    return bool(os.environ.get(name, "").strip())


def read(name: str, convert: Callable[[str], Value], default: str, example: str = "") -> Value:
    try:
        return convert(os.environ[name].strip() if given(name) else default)
    except (ValueError, ImproperlyConfigured):
        # The value itself stays out of the message, as it may hold a password.
        message = f"{name} cannot be read. Write it like this: {example or default}"
        raise ImproperlyConfigured(message) from None


def _require(condition: object) -> None:
    if not condition:
        raise ValueError


def endpoint(value: str) -> Endpoint:
    parts = urlsplit(f"//{value}")
    _require(parts.hostname and parts.port)
    return Endpoint(parts.hostname or "", parts.port or 0)


def mail_address(value: str) -> str:
    # RFC 5321 allows a local part 64 octets, and a reply token takes 25 of them.
    _require(re.fullmatch(r"[\w.-]{1,39}@[a-zA-Z0-9.-]+", value, re.ASCII))
    return value.lower()


def site_url(value: str) -> str:
    parts = urlsplit(value)
    _require(parts.scheme in ("http", "https") and parts.hostname and parts.path in ("", "/"))
    return f"{parts.scheme}://{parts.netloc}"


def redis_url(value: str) -> str:
    _require(urlsplit(value).scheme in ("redis", "rediss", "redis+socket"))
    return value


def email_url(value: str) -> dict[str, Any]:
    _require(urlsplit(value).scheme.startswith("smtp") and urlsplit(value).hostname)
    config: dict[str, Any] = Env.email_url_config(value)
    usual = 465 if config.get("EMAIL_USE_SSL") else 587 if config.get("EMAIL_USE_TLS") else 25
    return config | {"EMAIL_PORT": config["EMAIL_PORT"] or usual}


def database_url(value: str) -> dict[str, Any]:
    with warnings.catch_warnings(action="ignore"):
        config: dict[str, Any] = Env.db_url_config(value)
    # The ledger's triggers are written for these two.
    _require(config.get("ENGINE", "").endswith(("postgresql", "sqlite3")))
    return config


def secret_key(folder: Path) -> str:
    """The installation's key, made on first use, along with the folder."""
    path = folder / "secret_key"
    try:
        if not path.exists():
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
                draft.write(secrets.token_urlsafe(48))
                draft.flush()
                os.link(draft.name, path)  # Of two processes that start at once, one key wins.
        return path.read_text().strip()
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot use {folder} ({error.strerror}). Set TURNPOST_DATA_DIR to a writable folder."
        ) from None
