"""Reading settings: from the environment, or else from the file that `setup` saves.

A wrong value stops start-up with a sentence that names it.
"""

import os
import re
import warnings
import zoneinfo
from collections.abc import Callable
from ipaddress import ip_address
from pathlib import Path
from typing import Any, NamedTuple, TypeVar
from urllib.parse import SplitResult, unquote, urlsplit

from django.core.exceptions import ImproperlyConfigured
from environ import Env

from config import saved_settings
from games.rules.grammar import without_joiners
from moderator.transport.mailbox_account import MailboxAccount

Value = TypeVar("Value")

saved: dict[str, str] = {}
sources: dict[str, Path] = {}  # The file that each saved setting came from.
names: set[str] = set()  # Reading a setting adds its name here.


class Endpoint(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def local(self) -> "Endpoint":
        """Returns the address at which this machine reaches a server that listens here."""
        return Endpoint({"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host), self.port)


def load(folder: Path) -> None:
    saved.update(saved_settings.read(folder))
    sources.update({name: saved_settings.source_of(name, folder) for name in saved})


def save(folder: Path, values: dict[str, str]) -> Path:
    """Add to the saved settings. An empty value removes one."""
    saved.update(values)
    return saved_settings.write(folder, {name: value for name, value in saved.items() if value})


def text(name: str) -> str:
    names.add(name)
    return os.environ.get(name, "").strip() or saved.get(name, "")


def given(name: str) -> bool:
    return bool(text(name))


def read(name: str, convert: Callable[[str], Value], default: str, example: str = "") -> Value:
    try:
        return convert(text(name) or default)
    except (ValueError, LookupError, ImproperlyConfigured):
        # The value itself stays out of the message, as it may hold a password.
        message = f"{name} cannot be read. Write it like this: {example or default}"
        if name in sources and saved.get(name) == text(name):
            message += f"\nIt is in {sources[name]}."
        raise ImproperlyConfigured(message) from None


def optional(name: str, convert: Callable[[str], Value], example: str) -> Value | None:
    return read(name, convert, "", example) if given(name) else None


def _require(condition: object) -> None:
    if not condition:
        raise ValueError


def _server(url: str) -> SplitResult:
    """Splits a URL. An unescaped / or # in a password fails too, as it spoils the port."""
    parts = urlsplit(url)
    _require(re.fullmatch(r"[\w.:%-]+", parts.hostname or "") and parts.port != 0)
    (parts.hostname or "").encode("idna")
    return parts


def folder(value: str) -> Path:
    try:
        return Path(value).expanduser().resolve()
    except RuntimeError:  # The path has an unknown ~user, or a loop of symlinks.
        raise ValueError from None


def endpoint(value: str) -> Endpoint:
    parts = _server(f"//{value}")
    _require(parts.port and parts.netloc == value and "@" not in value)
    return Endpoint(parts.hostname or "", parts.port or 0)


def mail_address(value: str) -> str:
    # RFC 5321 allows a local part 64 octets, and a reply token takes 25 of them.
    _require(re.fullmatch(r"[\w.-]{1,39}@[a-zA-Z0-9.-]+", value, re.ASCII))
    return value.lower()


def site_url(value: str) -> str:
    parts = _server(value)
    _require(parts.scheme in ("http", "https") and parts.path in ("", "/"))
    _require(not (parts.query or parts.fragment or "@" in parts.netloc))
    return f"{parts.scheme}://{parts.netloc}"


def club_name(value: str) -> str:
    _require(without_joiners(value).isprintable() and 0 < len(value) <= 60)
    return value.replace(";", ",")  # Words after a semicolon could be read as an order.


def time_zone(value: str) -> str:
    _require(value == "UTC" or value in zoneinfo.available_timezones())
    return value


def switch(value: str) -> bool:
    _require(value.lower() in ("on", "off"))
    return value.lower() == "on"


def joining(value: str) -> str:
    _require(value.lower() in ("ask", "on", "off"))
    return value.lower()


def count(value: str) -> int:
    _require(0 < int(value) <= 500_000)  # A larger count of days could reach before year 1.
    return int(value)


def count_or_off(value: str) -> int:
    return 0 if value.lower() in ("off", "0") else count(value)


def proxy(value: str) -> str:
    return value if value == "*" else str(ip_address(value))


def resolver(value: str) -> str | Endpoint:
    if value in ("system", "off"):
        return value
    ip_address(endpoint(value).host)  # Without a resolver, a host name cannot be looked up.
    return endpoint(value)


def webhook_secret(value: str) -> str:
    _require(re.fullmatch(r"[\w-]{8,}:[\w-]{8,}", value, re.ASCII))
    return value


def token_url(value: str) -> str:
    parts = _server(value)
    _require(parts.scheme == "https" or (parts.scheme, parts.hostname) == ("http", "127.0.0.1"))
    return value


def imap_url(value: str) -> MailboxAccount:
    parts = _server(value)
    security = {"imap": "none", "imap+tls": "starttls", "imap+ssl": "tls", "imaps": "tls"}
    _require(parts.scheme in security and parts.username)
    return MailboxAccount(
        host=parts.hostname or "",
        port=parts.port or (993 if security[parts.scheme] == "tls" else 143),
        security=security[parts.scheme],
        user=unquote(parts.username or ""),
        password=unquote(parts.password or ""),
        folder=unquote(parts.path.strip("/")) or "INBOX",
    )


def redis_url(value: str) -> str:
    if not value.startswith("redis+socket:///"):
        parts = _server(value)
        _require(parts.scheme in ("redis", "rediss") and re.fullmatch(r"/?[0-9]*", parts.path))
    return value


def email_url(value: str) -> dict[str, Any]:
    _require(_server(value).scheme in ("smtp", "smtps", "smtp+tls", "smtp+ssl"))
    config: dict[str, Any] = Env.email_url_config(value)
    usual = 465 if config.get("EMAIL_USE_SSL") else 587 if config.get("EMAIL_USE_TLS") else 25
    del config["EMAIL_BACKEND"]
    return config | {"EMAIL_PORT": config["EMAIL_PORT"] or usual}


def database_url(value: str) -> dict[str, Any]:
    with warnings.catch_warnings(action="ignore"):
        config: dict[str, Any] = Env.db_url_config(value)
    # The ledger's triggers exist only for these two databases.
    _require(config.get("ENGINE", "").endswith(("postgresql", "sqlite3")))
    # Each thread would get its own in-memory database. PostgreSQL limits a name to 63 bytes.
    _require(config["NAME"] not in ("", ":memory:"))
    _require(config["ENGINE"].endswith("sqlite3") or len(config["NAME"]) < 64)
    return config
