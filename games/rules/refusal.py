"""The ways in which rules say no. Their words reach players' inboxes."""

from dataclasses import dataclass


@dataclass
class Refusal(Exception):
    """Orders that cannot be played: the rule, the facts, and what would work."""

    rule: str
    problem: str
    instead: tuple[str, ...] = ()  # Orders that would be accepted, as one submission.
    line: str = ""  # What the player wrote.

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
