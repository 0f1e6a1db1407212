from django.db import models
from django.utils import timezone

from games.models import Player


class ApiToken(models.Model):
    """A program's key to a member's seats. The key itself is shown once, and never stored."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=60)
    digest = models.CharField(max_length=64, unique=True, help_text="SHA-256 of the key.")
    created_at = models.DateTimeField(default=timezone.now)
    used_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name
