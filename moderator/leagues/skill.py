"""Skill ratings by OpenSkill's Plackett-Luce model, which handles ties and any player count."""

from collections.abc import Sequence
from dataclasses import dataclass

from openskill.models import PlackettLuce

SETTLED = 5  # A rating is provisional until this many games.
CAUTION = 3  # The standard deviations that a rating subtracts from the mean.

_MODEL = PlackettLuce()


@dataclass(frozen=True)
class Skill:
    mu: float = _MODEL.mu
    sigma: float = _MODEL.sigma
    games: int = 0
    wins: int = 0

    @property
    def rating(self) -> int:
        """A cautious estimate of the player's skill. Everyone begins at 1000."""
        return round(1000 + 40 * (self.mu - CAUTION * self.sigma))

    @property
    def is_provisional(self) -> bool:
        return self.games < SETTLED


def after_game(skills: Sequence[Skill], places: Sequence[int]) -> list[Skill]:
    teams = [[_MODEL.rating(each.mu, each.sigma)] for each in skills]
    rated = _MODEL.rate(teams, ranks=[*places])
    return [
        Skill(new.mu, new.sigma, old.games + 1, old.wins + 1 if place == 1 else old.wins)
        for (new,), old, place in zip(rated, skills, places, strict=True)
    ]
