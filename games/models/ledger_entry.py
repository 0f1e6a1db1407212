import hashlib
import json
from datetime import UTC

from django.db import models

from games.models.game import Game


class Kind(models.TextChoices):
    """What an entry says. docs/ledger.md gives each kind's payload."""

    START = "start"
    ORDER = "order"
    STRIKE = "strike"
    HANDOVER = "handover"
    END = "end"
    ADJUSTMENT = "adjustment"
    SHUFFLE = "shuffle"
    CLOCK = "clock"


class Source(models.TextChoices):
    MAIL = "mail"
    WEB = "web"
    API = "api"
    FORCED = "forced"
    STANDING_ORDER = "standing order"
    BOT = "bot"
    TIMEOUT = "timeout"
    MODERATOR = "moderator"
    IMPORT = "import"


def last_entry_at(via: str = "") -> models.Subquery:
    """Gives the time of a game's last entry. `via` is a lookup path, such as "seat__game__"."""
    game, number = models.OuterRef(f"{via}pk"), models.OuterRef(f"{via}head_number")
    return models.Subquery(LedgerEntry.objects.filter(game=game, number=number).values("at"))


class LedgerEntry(models.Model):
    """One link of a game's chain. Triggers refuse any change, so nothing personal may go here."""

    game = models.ForeignKey(Game, models.PROTECT, related_name="entries", db_index=False)
    number = models.PositiveIntegerField(help_text="From 1, with no gaps.")
    kind = models.CharField(max_length=20, choices=Kind)
    version = models.PositiveSmallIntegerField(default=1, help_text="Of the payload's format.")
    payload = models.JSONField()
    seat = models.PositiveSmallIntegerField(null=True)
    source = models.CharField(max_length=20, choices=Source)
    at = models.DateTimeField()
    cause = models.PositiveIntegerField(
        help_text="The first entry of the submission that this is part of, or that set it off."
    )
    key = models.CharField(
        max_length=64,
        blank=True,
        help_text="On a submission's first entry: a digest to know it by.",
    )
    previous_hash = models.CharField(max_length=64)
    hash = models.CharField(max_length=64)

    class Meta:
        ordering = ["game_id", "number"]
        verbose_name_plural = "ledger entries"
        constraints = [
            models.UniqueConstraint(fields=["game", "number"], name="one_entry_a_number"),
            models.UniqueConstraint(
                fields=["game", "seat", "key"], condition=~models.Q(key=""), name="played_once"
            ),
        ]

    def __str__(self) -> str:
        return f"game {self.game_id}, entry {self.number}"

    def digest(self) -> str:
        """Computes `hash`. Players hold these hashes, so the algorithm can never change."""
        content = [
            self.previous_hash,
            self.number,
            self.kind,
            self.version,
            self.payload,
            self.seat,
            self.source,
            self.at.astimezone(UTC).isoformat(timespec="microseconds"),
            self.cause,
            self.key,
        ]
        canonical = json.dumps(content, sort_keys=True, separators=(",", ":"))
        return hashlib.sha256(canonical.encode()).hexdigest()
