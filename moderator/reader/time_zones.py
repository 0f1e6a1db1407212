"""Time zones as people name them."""

import re
import zoneinfo
from difflib import get_close_matches
from functools import cache

# The tz database has some of these as zones without summer time, which is not what people mean.
_ABBREVIATIONS = {
    word: zone
    for zone, words in {
        "America/New_York": ("est", "edt", "eastern"),
        "America/Chicago": ("cdt", "central"),
        "America/Denver": ("mst", "mdt", "mountain"),
        "America/Los_Angeles": ("pst", "pdt", "pacific"),
        "Europe/London": ("bst", "uk"),
        "Europe/Brussels": ("cet", "cest"),
    }.items()
    for word in words
}


def find(text: str) -> str | None:
    """The zone for "Europe/Paris", "new york" or "UTC+2"."""
    if offset := re.fullmatch(r"(?:utc|gmt)? ?([+-]) ?0?(\d\d?)(?::?00)?", text.lower()):
        # The tz database writes offsets with the opposite sign.
        text = f"Etc/GMT{'-' if offset[1] == '+' else '+'}{offset[2]}"
    return _zones().get(_key(text))


def advice(text: str) -> str:
    near = get_close_matches(_key(text[:60]), _zones(), n=1, cutoff=0.8)
    example = _zones()[near[0]] if near else "Europe/Paris"
    return f"That is no time zone that I know. Give the nearest large city, such as {example}."


def _key(text: str) -> str:
    return text.strip().lower().replace(" ", "_")


@cache
def _zones() -> dict[str, str]:
    names = sorted(zoneinfo.available_timezones() - {"localtime", "Factory"}, reverse=True)
    cities = {_key(name.rpartition("/")[2]): name for name in names if not name.startswith("Etc/")}
    return cities | {_key(name): name for name in names} | _ABBREVIATIONS
