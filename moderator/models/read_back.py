from django.db import models
from django.utils import timezone

from games.models import Tenure


class ReadBack(models.Model):
    """What a player's latest reply was taken to mean. It waits for their yes."""

    holder = models.OneToOneField(Tenure, models.CASCADE, primary_key=True, related_name="+")
    readings = models.JSONField(
        default=list, help_text="Each is a list of lines. Empty once answered."
    )
    unused = models.JSONField(default=list, help_text="The words that the readings leave out.")
    position_number = models.PositiveIntegerField(help_text="It lapses in any other position.")
    made_at = models.DateTimeField(default=timezone.now)
    turn = models.TextField(
        blank=True, help_text="The turn in which the clock last waited for a yes."
    )
    arrived = models.DateTimeField(null=True, help_text="When that turn's first such reply came.")

    def __str__(self) -> str:
        return f"read-back for {self.holder_id}"
