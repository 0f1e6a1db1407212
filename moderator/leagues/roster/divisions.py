"""The number of the division that a label such as "2", "Div B" or "Second division" spells out."""

import re
from functools import lru_cache

from moderator.leagues.rules import MAX_DIVISIONS

NONE, LEFT_OUT = 0, -1  # What a label can stand for, besides a division's number.

_SPELLINGS = (
    "a b c d e f g h",
    "i ii iii iv v vi vii viii ix x",
    "one two three four five six seven eight nine ten",
    "first second third fourth fifth sixth seventh eighth ninth tenth",
)
_NUMBERS = {word: n for each in _SPELLINGS for n, word in enumerate(each.split(), start=1)}
_NUMBER = rf"([0-9]{{1,2}})(?:st|nd|rd|th)?|({'|'.join(_NUMBERS)})"
_KIND = "div|divisi[oó]ne?|divisie|league|liga|ligue|tier|group|gruppe|serie|pool|poule|section"
_ALONE = re.compile(rf"^(?:d ?(?=[0-9]))?(?:{_NUMBER})$")
_AFTER = re.compile(rf"\b(?:{_KIND})(?: |(?=[0-9]))(?:no )?(?:{_NUMBER})\b")
_BEFORE = re.compile(rf"\b(?!(?<= )a )(?:{_NUMBER}) (?:{_KIND})\b")  # Not "Pick a division".


@lru_cache(maxsize=1000)
def number(label: str, *, alone: bool = False) -> int | None:
    """With `alone`, the label may have no other words."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z]\b)", " ", label[:100].removesuffix(".0"))  # "DivA"
    plain = " ".join(re.sub(r"[\W_]", " ", words.casefold()).split())
    match = _ALONE.search(plain) or _AFTER.search(plain) or _BEFORE.search(plain)
    if not match or _AFTER.search(plain, match.end()) or (alone and match[0] != plain):
        return None
    found = int(match[1]) if match[1] else _NUMBERS[match[2]]
    return found if 1 <= found <= MAX_DIVISIONS else None


def is_named_by(cell: str, *, alone: bool = False) -> bool:
    """Among other cells, "2" may be a rank, and "First" may head the first names."""
    return len(cell) > 3 and cell.casefold() != "first" and bool(number(cell, alone=alone))
