"""Tells the quote of our own mail from what a player typed into it, or below it.

A sent mail is remembered as a Bloom filter of its runs of three words. That is small, holds no
names or secrets, and survives any rewrapping.
"""

import re
from collections.abc import Iterator, Sequence
from zlib import crc32

from games.rules.contract import AnyTitle
from games.rules.phrasing import verdict
from moderator.reader.quotes import Cut

BITS, RUN = 2**14, 3
MOST_LINES = 1_000


def remembered(*texts: str) -> bytes:
    bits = bytearray(BITS // 8)
    for text in texts:
        for places in _runs(_words(text)):
            for place in places:
                bits[place // 8] |= 1 << place % 8
    return bytes(bits)


def foreign_orders(cut: Sequence[Cut], ours: bytes, title: AnyTitle) -> list[str]:
    """The lines that were cut, are not ours, and look like an order."""
    signature = [line.text for line in cut if line.is_signature]
    quoted = [line.text for line in cut if not line.is_signature][:MOST_LINES]
    foreign = _foreign(quoted, ours) if ours else []
    # If most of a quote is not ours, it is of some other mail, such as the player's own last.
    lines = [*signature, *(foreign if 2 * len(foreign) < len(quoted) else [])]
    return [line for line in lines if verdict.looks_like_an_order(title, line)]


def _foreign(lines: Sequence[str], ours: bytes) -> list[str]:
    words = [(number, word) for number, line in enumerate(lines) for word in _words(line)]
    known: set[int] = set()
    for start, places in enumerate(_runs([word for _, word in words])):
        if all(ours[place // 8] >> place % 8 & 1 for place in places):
            known.update(range(start, start + RUN))
    balance = [0] * len(lines)
    for index, (number, _) in enumerate(words):
        balance[number] += -1 if index in known else 1
    return [line for line, strangeness in zip(lines, balance, strict=True) if strangeness > 0]


def _words(text: str) -> list[str]:
    """Apps add a link's address, or a picture's name, when they turn HTML into text."""
    return re.findall(
        r"[^\W_]+", re.sub(r"<[^<>\s]*>|\[[^\[\]]*]|(?:mailto|https?):\S+", " ", text).casefold()
    )


def _runs(words: Sequence[str]) -> Iterator[tuple[int, int]]:
    for start in range(len(words) - RUN + 1):
        code = crc32(" ".join(words[start : start + RUN]).encode("utf-8", "replace"))
        yield code % BITS, code // BITS % BITS
