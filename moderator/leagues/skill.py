"""Skill, by OpenSkill's Plackett-Luce model, which knows tables of any size and ties."""

from collections.abc import Sequence
from dataclasses import dataclass

from openskill.models import PlackettLuce

SETTLED = 5  # Games, before which a rating is provisional.
CAUTION = 3  # Standard deviations.

_MODEL = PlackettLuce()


@dataclass(frozen=True)
class Skill:
    mu: float = _MODEL.mu
    sigma: float = _MODEL.sigma
    games: int = 0
    wins: int = 0

    @property
    def rating(self) -> int:
        """What the model is sure that they are at least worth. Everyone begins at 1000."""
        return round(1000 + 40 * (self.mu - CAUTION * self.sigma))

    @property
    def is_provisional(self) -> bool:
        return self.games < SETTLED


def after_game(skills: Sequence[Skill], places: Sequence[int]) -> list[Skill]:
    teams = [[_MODEL.rating(each.mu, each.sigma)] for each in skills]
    rated = _MODEL.rate(teams, ranks=[*places])
    return [
        Skill(new.mu, new.sigma, old.games + 1, old.wins + (place == 1))
        for (new,), old, place in zip(rated, skills, places, strict=True)
    ]
