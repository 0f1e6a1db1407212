"""Small pieces of English that reports, refusals and prompts share."""

import re
from collections.abc import Iterable, Sequence

NUMBER_WORDS = {"a": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}


def who(seat: int) -> str:
    """Stand in for a player's name. Reports go into the ledger, and names must stay out of it."""
    return f"{{{seat}}}"


def with_names(text: str, names: Sequence[str]) -> str:
    """Put names where `who` left room for them."""
    return re.sub(r"\{([0-9])\}", lambda match: names[int(match[1])], text)


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number} {noun if number == 1 else plural or noun + 's'}"


def listed(items: Iterable[object], conjunction: str = "and") -> str:
    """Joins items as in "1, 2 and 3"."""
    words = [str(item) for item in items]
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}"


def dashed(items: Iterable[object]) -> str:
    """Joins items as in "15-16-22"."""
    return "-".join(map(str, items))


def without_markdown(page: str) -> str:
    """A manual page as plain text: a line for each paragraph, list item and table row."""
    page = re.sub(r"(?m)^#+ |\*\*", "", page).replace("`", '"')
    return "\n\n".join(map(_plain_block, page.strip().split("\n\n")))


def _plain_block(block: str) -> str:
    if not block.startswith("|"):
        return re.sub(r"\n(?!- |[0-9]\. ) *", " ", block)
    rows = [[cell.strip() for cell in row.split("|")[1:-1]] for row in block.splitlines()]
    return "\n".join(
        ". ".join(f"{name}: {cell}" for name, cell in zip(rows[0], row, strict=True) if cell) + "."
        for row in rows[2:]
    )
