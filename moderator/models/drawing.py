from django.db import models
from django.utils import timezone

from games.models import Game


class Drawing(models.Model):
    """A picture of a position, kept while mails that show it wait to go."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="drawings", db_index=False)
    head_number = models.PositiveIntegerField()
    name = models.CharField(max_length=40)
    png = models.BinaryField()
    made_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["game", "head_number", "name"], name="drawn_once")
        ]

    def __str__(self) -> str:
        return f"{self.name} of game {self.game_id} at entry {self.head_number}"
