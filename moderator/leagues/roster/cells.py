"""The addresses and the name in one cell of a roster."""

import re
from collections.abc import Iterable

SHOWN = 80  # The preview quotes this many characters of a line.

WORD = re.compile(r'[^\s<>()\[\],;:"|]+')
_NUMBERING = re.compile(r"^(?:[0-9]{1,3}[.)]?|[-*\u2022]) ")
_SUFFIX = re.compile(
    r"(?:, ?(?:[js]n?r|i{2,3}|iv|ph\.?d|m\.?d|esq|[mo]be)\.?){1,3}$", re.IGNORECASE
)
_CAPTION = re.compile(r"\b(?:mailto|name|e-?mail):", re.IGNORECASE)
_PUNCTUATION = " /=<>()[],;:|\"'-\u201c\u201d"
_ANSWERS = {"yes", "no", "y", "n", "x", "true", "false", "paid", "unpaid", "ok", "none", "tbc"}


def addresses(cell: str) -> list[str]:
    """Every word with an @ in it, whether or not it is a whole address."""
    words = WORD.findall(cell) if "@" in cell else []
    return list(dict.fromkeys(word.strip(".'").lower() for word in words if "@" in word))


def name(cell: str) -> str:
    """The words before an address, or else after it, with a given name before a surname."""
    marked = WORD.sub(lambda word: "@" if "@" in word[0] else word[0], _CAPTION.sub("", cell))
    before = marked.partition("@")[0]
    rest = before if any(map(str.isalpha, before)) else marked.replace("@", "")
    written = _NUMBERING.sub("", re.sub(r"(?:<>|\(\)|\[\])\.?", "", rest).strip()).strip(
        _PUNCTUATION
    )
    if written.count("(") > written.count(")"):
        written += ")"
    plain = _SUFFIX.sub("", written)
    family, _, given = plain.partition(",")
    whole = " ".join(f"{given} {family} {written.removeprefix(plain)}".replace(",", " ").split())
    is_initials = whole.isupper() and len(whole) < 3
    return whole.title() if (whole.isupper() or whole.islower()) and not is_initials else whole


def is_bare_address(cell: str) -> bool:
    return "@" in cell and not name(cell)


def could_be_name(cell: str) -> bool:
    is_short = len(cell) <= SHOWN and len(cell.split()) <= 6
    is_plain = is_short and not re.search(r"[@/?!=]|[0-9]{2}", cell)
    return is_plain and any(map(str.isalpha, cell)) and cell.casefold() not in _ANSWERS


def has_stray_space(cell: str) -> bool:
    """Whether an address has a stray space, like "ann smith@example.org", so its end is wrong."""
    before, at, _ = cell.casefold().partition("@")
    if not (at and re.fullmatch(r"\w[\w.'\s-]*", before)):
        return False
    *words, last = before.split()
    is_name = "-" in words or any(len(word) > 1 and word in last for word in words)  # Ann ann@...
    return bool(words) and not is_name


def quoted(cells: Iterable[str]) -> str:
    text = ", ".join(cells)
    return text if len(text) <= SHOWN else f"{text[: SHOWN - 1]}\u2026"


def letter(at: int) -> str:
    """A column's name in a spreadsheet."""
    return (letter(at // 26 - 1) if at >= 26 else "") + chr(ord("A") + at % 26)


def number(cell: str) -> float | None:
    """Reads "3rd", "=2" or "12,5", but not "1,234", which could be either of two numbers."""
    figures = r"[=#t']?\+?(-?[0-9]{1,9})(?:[.,]([0-9]{1,2}|[0-9]{4,17}))?(?:st|nd|rd|th|[.=])?"
    match = re.fullmatch(figures, cell.casefold())
    return float(f"{match[1]}.{match[2] or 0}") if match else None
