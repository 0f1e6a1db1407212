import re

from django.db import models

from games.models.game import Game
from games.models.player import Player

MAX_REASON = 300
REDACTED = "[redacted]"


class Reason(models.Model):
    """Who made a correction, and why. It is outside the hash, so that it can be erased."""

    class Check(models.TextChoices):
        NONE = "none"  # The moderator had no seat in the game, or no other member had one.
        MODERATOR = "moderator"
        TABLE = "table"

    game = models.ForeignKey(Game, models.PROTECT, related_name="reasons")
    entry = models.PositiveIntegerField(help_text="The last of the correction's own entries.")
    moderator = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="+")
    checked_by = models.CharField(max_length=10, choices=Check, default=Check.NONE)
    approver = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="+")
    text = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "entry"], name="one_reason_each")]

    def __str__(self) -> str:
        check = {
            self.Check.MODERATOR.value: f", with {self.approver or 'another moderator'}'s approval",
            self.Check.TABLE.value: ", with the other players' agreement",
        }.get(self.checked_by, "")
        why = f' The reason given: "{self.text}"' if self.text else ""
        return f"That was done by {self.moderator or 'a former moderator'}{check}.{why}"

    def without(self, words: str) -> str:
        """Returns the text with these words marked as taken out, or all of it if there are none."""
        if not words:
            return REDACTED
        found = rf"(?i){re.escape(REDACTED)}|(?<!\w){re.escape(words)}(?!\w)"
        return re.sub(found, REDACTED, self.text)
