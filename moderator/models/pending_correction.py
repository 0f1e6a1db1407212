from django.db import models
from django.utils import timezone

from games.models import Game, Player


class PendingCorrection(models.Model):
    """A correction that awaits approval, as its moderator has a stake. It lapses at any entry."""

    game = models.OneToOneField(Game, models.PROTECT, related_name="pending_correction")
    moderator = models.ForeignKey(Player, models.CASCADE, related_name="+")
    change = models.JSONField(help_text="A `corrections.draft.Change`.")
    reason = models.TextField()
    reshuffle = models.BooleanField(default=False)
    waiting_for = models.JSONField(default=list, help_text="Seats. Empty if it needs a moderator.")
    made_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"pending correction {self.pk}"

    @property
    def asker(self) -> str:
        return str(self.moderator)
