"""What a label such as "Div B", "Premier" or "Waiting list" says about the people under it."""

import re
from collections.abc import Collection, Mapping
from functools import lru_cache

from moderator.leagues.rules import MAX_DIVISIONS

NONE, LEFT_OUT = 0, -1  # What a label can stand for, besides a division's number.

_SPELLINGS = (
    "a b c d e f g h",
    "i ii iii iv v vi vii viii ix x",
    "one two three four five six seven eight nine ten",
    "first second third fourth fifth sixth seventh eighth ninth tenth",
    "primera segunda tercera cuarta quinta",
)
_NUMBERS = {word: n for each in _SPELLINGS for n, word in enumerate(each.split(), start=1)}
_NUMBER = rf"([0-9]{{1,2}})(?:st|nd|rd|th|e|re|er)?|({'|'.join(_NUMBERS)})"
_KIND = (
    r"div|divisi[oó]ne?|divisie|league|liga|ligue|tier|group|gruppe"
    r"|serie|pool|poule|section|level|flight"
)
_NUMBERED = (
    re.compile(rf"^(?:d ?(?=[0-9]))?(?:{_NUMBER})$"),
    re.compile(rf"\b(?:{_KIND})(?: |(?=[0-9]))(?:no )?(?:{_NUMBER})\b"),
    re.compile(rf"\b(?!(?<= )a )(?:{_NUMBER}) (?:{_KIND})\b"),  # Not "Pick a division".
)
_FILLER = re.compile(rf"\b(?:{_KIND}|the|list|players?|members?|teams?|table|standings|[0-9]+)\b")

# From the highest down. Numbered divisions, and then words that are not known, come in between.
_HIGH = (
    "super",
    "diamond",
    "platinum",
    "prem|premier|premiership|elite|top|major",
    "masters?",
    "gold|experts?",
    "championship|advanced|upper",
    "silver|intermediate|middle",
)
_LOW = ("conference|lower|minor", "bronze|improvers?", "beginners?|novices?|rookies?|bottom")
_NOT_PLAYING = re.compile(
    r"former|old|ex|past|lapsed|left|leavers|retired|inactive|archived?|wait(ing)?|reserves?|subs"
    r"|substitutes?|notes|info|committee|officers|organi[sz]ers|(last|previous) (year|season)"
)
# These say so wherever they stand, and whatever follows them.
_OUT = re.compile(
    r"((on )?(the )?(wait(ing)? ?list(ed)?|reserve list)|withdr[ae]wn?|resigned|cancell?ed"
    r"|not playing|sitting out|drop(ped)? ?outs?|unsubscribed|struck out)\b|reserve$"
)
_SAYS_NOTHING = re.compile(
    r"\b(sheet|tabelle|feuille?|hoja|blad|foglio|arkusz|table|page|members?(hip)?|players?|people"
    r"|roster|list|responses|contacts?|all|everyone|names|e?mails?|addresses|entrants|entries|sign"
    r"|signups?|season|data|export|copy|yes|no|none|n a|tb[acd]|new|any|either|sure|know)[0-9]*\b"
    r"|^[\W0-9]*$|\b20[0-9]{2}\b"
)


def number(label: str) -> int | None:
    """The number that a label spells out, as in "2", "Div B" or "Second division"."""
    return found[0] if (found := _numbered(label)) else None


def is_division(label: str) -> bool:
    return rank(label) is not None


def is_known(label: str) -> bool:
    """Whether it can only be the name of a division, or of those who are in none."""
    return is_division(label) or is_not_playing(label)


def is_not_playing(label: str) -> bool:
    kernel = _kernel(label)
    return says_out(label) or says_out(kernel) or bool(_NOT_PLAYING.fullmatch(kernel))


def says_out(note: str) -> bool:
    """Whether a note beside someone says that they do not play."""
    return bool(_OUT.match(_plain(note)))


def year(text: str) -> int:
    """The first year in a heading or a sheet's name, or else 0."""
    return int(found[0]) if (found := re.search(r"\b20[0-9]{2}\b", text)) else 0


def is_put_aside(tab: str) -> bool:
    """Whether a sheet's name says that it is not the roster, as "Members (old)" does."""
    return is_not_playing(tab) or bool(re.search(r"\b(old|backup|archived?|draft)$", _plain(tab)))


def could_be_one(label: str) -> bool:
    return is_known(label) or not _SAYS_NOTHING.search(_plain(label))


def guess(groups: Mapping[str, Collection[str]]) -> dict[str, int]:
    """Says what each label stands for. `groups` has its addresses, in the roster's order."""
    meant = {label: LEFT_OUT if is_not_playing(label) else NONE for label in groups}
    playing = [label for label in groups if meant[label] == NONE]  # Not "Division 1 reserves".
    numbered = {label: found for label in playing if (found := _numbered(label))}
    ranks = {label: height for label in playing if (height := rank(label)) is not None}
    styles = {is_letter for _, is_letter in numbered.values()}
    if numbered and (len(ranks) == len(numbered) or len(styles) > 1):
        return meant | {label: found[0] for label, found in numbered.items()}
    unknown = [label for label in groups if could_be_one(label) and not is_known(label)]
    addresses = [address for label in unknown for address in set(groups[label])]
    # Lists that share people are not divisions. Nor are labels that each person has alone.
    if not numbered and len(unknown) < len(addresses) == len(set(addresses)):
        ranks |= {label: len(_HIGH) + MAX_DIVISIONS + at for at, label in enumerate(unknown)}
    order = sorted(set(ranks.values()))
    if not 1 < len(order) <= MAX_DIVISIONS:
        return meant
    return meant | {label: order.index(height) + 1 for label, height in ranks.items()}


def _plain(label: str) -> str:
    words = re.sub(r"(?<=[a-z])(?=[A-Z]\b)", " ", label[:100])  # "DivA"
    return " ".join(re.sub(r"[\W_]", " ", words.casefold()).split())


def _kernel(label: str) -> str:
    """Returns "premier" for "The Premier League 2027 (7 players)"."""
    return " ".join(_FILLER.sub("", _plain(label.partition("(")[0])).split())


@lru_cache(maxsize=1000)
def _numbered(label: str) -> tuple[int, bool] | None:
    """Returns the number, and whether it was written as a letter."""
    plain = _plain(label.removesuffix(".0"))
    match = next(filter(None, (pattern.search(plain) for pattern in _NUMBERED)), None)
    if match is None or _NUMBERED[1].search(plain, match.end()):  # Two are no answer.
        return None
    found = int(match[1]) if match[1] else _NUMBERS[match[2]]
    is_letter = match[2] in _SPELLINGS[0].split()
    return (found, is_letter) if 1 <= found <= MAX_DIVISIONS else None


@lru_cache(maxsize=1000)
def rank(label: str) -> int | None:
    """Lower is higher. Only the order means anything."""
    if found := number(label):
        return len(_HIGH) + found - 1
    # A title may name the league too, as in "Winter League: Premier".
    kernel = _kernel(re.split(r": | - ", label.partition("(")[0])[-1])
    for first, words in ((0, _HIGH), (100_000, _LOW)):
        for height, pattern in enumerate(words, start=first):
            if re.fullmatch(pattern, kernel):
                return height
    return None
