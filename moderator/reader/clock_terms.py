"""A game's clock as people write it: "2 days", or "bank 7 days + 12 hours a day, then bot"."""

import re
from dataclasses import dataclass
from datetime import timedelta

from games.rules.refusal import Refusal
from games.rules.wording import count

HOUR, DAY = timedelta(hours=1), timedelta(days=1)
SHORTEST, LONGEST = HOUR, 90 * DAY

_SPAN = r"([0-9]{1,4}) ?(h|hours?|d|days?|w|weeks?)\b"
_TERMS = re.compile(
    rf"(?:{_SPAN}(?: (?:a|per|for each) move)?"
    rf"|(?:time )?bank(?: of)? {_SPAN},? ?(?:\+|plus|and) ?{_SPAN}(?: (?:a|per|each) day)?)"
    r"(?:,? then (?:the |a )?(moderator|safe|bot)(?: moves?)?)?"
)
_UNITS = {"h": HOUR, "d": DAY, "w": 7 * DAY}


@dataclass(frozen=True)
class Terms:
    limit: timedelta
    allowance: timedelta | None = None
    policy: str = "moderator"

    def __str__(self) -> str:
        time = f"{spoken(self.limit)} a move"
        if self.allowance:
            time = f"bank {spoken(self.limit)} + {spoken(self.allowance)} a day"
        return f"{time}, then {self.policy}"


def read(text: str) -> Terms | None:
    """Returns None if the text asks for no clock. Raises `Refusal`."""
    text = " ".join(text.lower().split()).rstrip(".")
    if text in ("", "none", "off"):
        return None
    match = _TERMS.fullmatch(text)
    if match is None:
        raise Refusal(
            "Clocks",
            'Write a clock like "2 days", "bank 7 days + 12 hours" or "none". You can add '
            '"then safe" or "then bot" for what happens when time runs out.',
        )
    spans = [int(n) * _UNITS[unit[0]] for n, unit in re.findall(_SPAN, text)]
    terms = Terms(spans[0], spans[1] if spans[1:] else None, match[7] or Terms.policy)
    if not SHORTEST <= terms.limit <= LONGEST:
        raise Refusal("Clocks", f"A clock has from {spoken(SHORTEST)} to {spoken(LONGEST)}.")
    if terms.allowance is not None and not HOUR <= terms.allowance < min(DAY, terms.limit):
        raise Refusal("Clocks", "A bank gains 1 to 23 hours a day, and less than it holds.")
    return terms


def spoken(span: timedelta) -> str:
    hours = round(span / HOUR)
    return count(hours, "hour") if hours % 24 or not hours else count(hours // 24, "day")
