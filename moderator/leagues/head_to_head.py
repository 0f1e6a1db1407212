"""How one player has fared against another."""

from collections import Counter
from dataclasses import dataclass
from typing import Self


@dataclass(frozen=True)
class HeadToHead:
    ahead: int
    level: int
    behind: int

    @classmethod
    def of(cls, leads: Counter[int]) -> Self:
        """`leads` counts games under the keys 1 for ahead, 0 for level and -1 for behind."""
        return cls(leads[1], leads[0], leads[-1])

    @property
    def games(self) -> int:
        return self.ahead + self.level + self.behind

    def __str__(self) -> str:
        level = f"{self.level}\u2013" if self.level else ""
        return f"{self.ahead}\u2013{level}{self.behind}"
