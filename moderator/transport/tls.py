"""Which servers' certificates are trusted."""

import ssl
from functools import cache

import certifi


@cache
def context() -> ssl.SSLContext:
    """Adds Mozilla's roots to the system's, because python.org's Python for macOS has none."""
    trust = ssl.create_default_context()
    trust.load_verify_locations(certifi.where())
    return trust
