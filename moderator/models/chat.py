"""What players write beside a game. None of it is in the ledger, so all of it can be erased."""

from django.db import models
from django.utils import timezone

from games.models import Game, Tenure


class Talk(models.Model):
    game = models.ForeignKey(Game, models.PROTECT, related_name="talk")
    speaker = models.ForeignKey(Tenure, models.CASCADE, related_name="talk")
    text = models.TextField()
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f'{self.speaker} says "{self.text}"'


class Note(models.Model):
    """A private note, which only its writer may see."""

    holder = models.ForeignKey(Tenure, models.CASCADE, related_name="notes")
    text = models.TextField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"note {self.pk}"
