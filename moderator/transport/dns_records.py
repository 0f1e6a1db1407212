"""Looking up the records by which mail is authenticated."""

from django.conf import settings
from dns.exception import DNSException
from dns.resolver import NXDOMAIN, NoAnswer, Resolver, make_resolver_at

TIMEOUT = 3  # Seconds.


class Unavailable(Exception):
    """DNS gave no answer, which says nothing about whether the record exists."""


def txt(name: str) -> list[str]:
    """Raises `Unavailable`."""
    server = settings.TURNPOST_DNS
    if server == "off":
        raise Unavailable
    try:
        resolver = Resolver() if isinstance(server, str) else make_resolver_at(*server)
        answer = resolver.resolve(f"{name}.", "TXT", lifetime=TIMEOUT)
    except (NXDOMAIN, NoAnswer):
        return []
    except (DNSException, OSError, ValueError) as error:
        raise Unavailable from error
    return [b"".join(record.strings).decode("ascii", "replace") for record in answer]
