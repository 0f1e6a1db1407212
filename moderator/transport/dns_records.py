"""Looking up the records by which mail is authenticated."""

import dns.exception
import dns.resolver
from django.conf import settings

TIMEOUT = 3  # Seconds.


class Unavailable(Exception):
    """DNS gave no answer, which says nothing about whether the record exists."""


def txt(name: str) -> list[str]:
    """Raises `Unavailable`."""
    if settings.TURNPOST_DNS == "off":
        raise Unavailable
    try:
        answer = _resolver().resolve(f"{name}.", "TXT", lifetime=TIMEOUT)
    except (dns.resolver.NXDOMAIN, dns.resolver.NoAnswer):
        return []
    except (dns.exception.DNSException, OSError, ValueError) as error:
        raise Unavailable from error
    return [b"".join(record.strings).decode("ascii", "replace") for record in answer]


def _resolver() -> dns.resolver.Resolver:
    server = settings.TURNPOST_DNS
    resolver = dns.resolver.Resolver(configure=isinstance(server, str))
    if not isinstance(server, str):
        resolver.nameservers, resolver.port = [server.host], server.port
    return resolver
