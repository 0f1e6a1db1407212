"""Reading settings: from the environment, or else from the file that `setup` saves.

A wrong value stops start-up with a sentence that names it.
"""

import os
import re
import secrets
import tempfile
import warnings
import zoneinfo
from collections.abc import Callable
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path
from typing import Any, NamedTuple, TypeVar
from urllib.parse import unquote, urlsplit

from django.core.exceptions import ImproperlyConfigured
from environ import Env

from moderator.mailbox_account import MailboxAccount

Value = TypeVar("Value")

SAVED_FILE = "settings.env"

saved: dict[str, str] = {}


class Endpoint(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def local(self) -> "Endpoint":
        """Where this machine reaches a server that listens here."""
        return Endpoint({"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host), self.port)


def load(folder: Path) -> None:
    path = folder / SAVED_FILE
    try:
        lines = path.read_text("utf-8-sig").splitlines() if path.exists() else []
    except (OSError, ValueError) as error:
        raise ImproperlyConfigured(f"Cannot read {path} ({error}). Mend or delete it.") from None
    pairs = (line.partition("=") for line in lines if not line.startswith("#"))
    saved.update((name.strip(), value.strip()) for name, _, value in pairs if value)


def save(folder: Path, values: dict[str, str]) -> Path:
    """Add to the saved settings. An empty value removes one."""
    saved.update(values)
    lines = [f"{name}={value}\n" for name, value in saved.items() if value]
    # Readable by its owner alone, as it holds the mailbox's password.
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=folder, delete=False) as draft:
        draft.writelines(["# Saved by the setup command. The environment outranks it.\n", *lines])
    return Path(draft.name).replace(folder / SAVED_FILE)


def text(name: str) -> str:
    return os.environ.get(name, "").strip() or saved.get(name, "")


def given(name: str) -> bool:
    return bool(text(name))


def read(name: str, convert: Callable[[str], Value], default: str, example: str = "") -> Value:
    try:
        return convert(text(name) or default)
    except (ValueError, ImproperlyConfigured):
        # The value itself stays out of the message, as it may hold a password.
        message = f"{name} cannot be read. Write it like this: {example or default}"
        if saved.get(name) == text(name):
            message += f"\nIt is in {SAVED_FILE}, in the data folder."
        raise ImproperlyConfigured(message) from None


def optional(name: str, convert: Callable[[str], Value], example: str) -> Value | None:
    return read(name, convert, "", example) if given(name) else None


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


def club_name(value: str) -> str:
    _require(value.isprintable() and 0 < len(value) <= 60)
    return value.replace(";", ",")  # After a semicolon, its words could read as an order.


def time_zone(value: str) -> str:
    _require(value == "UTC" or value in zoneinfo.available_timezones())
    return value


def switch(value: str) -> bool:
    _require(value.lower() in ("on", "off"))
    return value.lower() == "on"


def count(value: str) -> int:
    _require(int(value) > 0)
    return int(value)


def proxy(value: str) -> str:
    return value if value == "*" else str(ip_address(value))


def resolver(value: str) -> str | Endpoint:
    return value if value in ("system", "off") else endpoint(value)


def webhook_secret(value: str) -> str:
    _require(re.fullmatch(r"[\w-]{8,}:[\w-]{8,}", value, re.ASCII))
    return value


def token_url(value: str) -> str:
    parts = urlsplit(value)
    _require(parts.scheme == "https" or (parts.scheme, parts.hostname) == ("http", "127.0.0.1"))
    return value


def imap_url(value: str) -> MailboxAccount:
    parts = urlsplit(value)
    security = {"imap": "none", "imap+tls": "starttls", "imap+ssl": "tls", "imaps": "tls"}
    _require(parts.scheme in security and parts.hostname and parts.username)
    return MailboxAccount(
        host=parts.hostname or "",
        port=parts.port or (993 if security[parts.scheme] == "tls" else 143),
        security=security[parts.scheme],
        user=unquote(parts.username or ""),
        password=unquote(parts.password or ""),
        folder=unquote(parts.path.strip("/")) or "INBOX",
    )


def redis_url(value: str) -> str:
    _require(urlsplit(value).scheme in ("redis", "rediss", "redis+socket"))
    return value


def email_url(value: str) -> dict[str, Any]:
    _require(urlsplit(value).scheme.startswith("smtp") and urlsplit(value).hostname)
    config: dict[str, Any] = Env.email_url_config(value)
    usual = 465 if config.get("EMAIL_USE_SSL") else 587 if config.get("EMAIL_USE_TLS") else 25
    del config["EMAIL_BACKEND"]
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
