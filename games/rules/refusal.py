"""The ways in which rules say no. Their words reach players' inboxes."""

from dataclasses import dataclass
from enum import StrEnum


class Code(StrEnum):
    """The kinds of refusal that a program may need to tell apart."""

    REFUSED = "refused"
    FORBIDDEN = "forbidden"
    STALE = "stale"
    KEY_REUSED = "key_reused"
    MISSING_TITLE = "missing_title"


@dataclass
class Refusal(Exception):
    """Orders that cannot be played: the rule, the facts, and what would work."""

    rule: str
    problem: str
    instead: tuple[str, ...] = ()  # Orders that would be accepted, as one submission.
    line: str = ""  # What the player wrote.
    code: Code = Code.REFUSED

    def __str__(self) -> str:
        about = f'"{self.line}" is refused. ' if self.line else ""
        fix = f' This would work: "{", then ".join(self.instead)}".' if self.instead else ""
        return f"{about}{self.rule}: {self.problem}{fix}"


@dataclass
class BadSetting(Exception):
    """A header value with which no game can be set up."""

    name: str
    problem: str

    def __str__(self) -> str:
        return self.problem
