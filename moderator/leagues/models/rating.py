from django.db import models

from games.models import Game, Player
from moderator.leagues.skill import Skill


class Rating(models.Model):
    """A player's skill at a title after one game.

    `leagues.ratings` can rebuild these rows, except for which seats an erased member held.
    A title's rows are always written in the order of play, so a player's last is their latest.
    """

    game = models.ForeignKey(Game, models.PROTECT, related_name="ratings")
    title = models.CharField(max_length=40)
    at = models.DateTimeField()
    player = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="ratings")
    person = models.BigIntegerField(help_text="The player's id, which outlasts their erasure.")
    seat = models.PositiveSmallIntegerField()
    place = models.PositiveSmallIntegerField(help_text="Among those who are rated.")
    mu = models.FloatField()
    sigma = models.FloatField()
    games = models.PositiveIntegerField(help_text="Their rated games of the title, with this one.")
    wins = models.PositiveIntegerField()
    is_latest = models.BooleanField(default=False, help_text="So a ranking reads no history.")

    class Meta:
        indexes = [
            models.Index(fields=["title", "player", "id"]),
            models.Index(fields=["title", "at"]),
            models.Index(
                fields=["title", "player", "mu", "sigma"],
                condition=models.Q(is_latest=True),
                name="latest_ratings",
            ),
        ]

    def __str__(self) -> str:
        return f"rating {self.pk}"

    @property
    def skill(self) -> Skill:
        return Skill(self.mu, self.sigma, self.games, self.wins)


class Bookmark(models.Model):
    """A single row that records how far results have been read from the ledger."""

    entry_id = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return f"read up to ledger row {self.entry_id}"
