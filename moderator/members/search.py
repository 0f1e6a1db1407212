"""Searching for people. It is done in Python, as a database may know the case of ASCII alone."""

import unicodedata

from django.db.models import QuerySet

from games.models import Player
from games.rules.grammar import tidy, without_joiners

# Unicode does not take these for a plain letter with an accent, but people who search do.
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "\u0131": "i", "æ": "ae", "œ": "oe", "\u2019": "'"}
)


def matches(wanted: str, text: str) -> bool:
    """Whether the text has each wanted word, whatever the case and the accents."""
    folded = _folded(text)
    return all(word in folded for word in _folded(wanted).split())


def players(wanted: str) -> QuerySet[Player]:
    """Returns the members who match by their name or by any of their addresses."""
    if not wanted:
        return Player.objects.all()
    rows = Player.objects.values_list("pk", "name", "email", "emailaddress__email")
    found = {pk for pk, *known in rows if matches(wanted, " ".join(filter(None, known)))}
    return Player.objects.filter(pk__in=found)


def _folded(text: str) -> str:
    letters = unicodedata.normalize("NFD", without_joiners(tidy(text)).casefold()).translate(_PLAIN)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
