from django.db import models
from django.utils import timezone

from games.models import Tenure


class Notice(models.Model):
    """Something that Turnpost has told one player about a game. Nobody else may read it."""

    holder = models.ForeignKey(Tenure, models.CASCADE, related_name="notices")
    text = models.TextField()
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"notice {self.pk}"
