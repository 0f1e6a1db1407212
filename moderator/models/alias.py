from django.db import models

from games.models import Player


class Alias(models.Model):
    """A name or an address that a member has given up. It is kept so that erasure can find it."""

    class Kind(models.TextChoices):
        NAME = "name"
        ADDRESS = "address"

    player = models.ForeignKey(Player, models.CASCADE, related_name="aliases")
    kind = models.CharField(max_length=10, choices=Kind)
    text = models.CharField(max_length=254)
    is_lost = models.BooleanField(default=False, help_text="A stranger may read this address now.")

    class Meta:
        verbose_name_plural = "aliases"
        constraints = [
            models.UniqueConstraint(fields=["player", "kind", "text"], name="one_of_each_alias")
        ]

    def __str__(self) -> str:
        return self.text
