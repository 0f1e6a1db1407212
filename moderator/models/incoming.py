from django.db import models
from django.utils import timezone

from moderator.models.outgoing import OutgoingMail


class IncomingMail(models.Model):
    """One delivery to one of the club's addresses, byte for byte, and what came of it."""

    class Outcome(models.TextChoices):
        WAITING = "waiting"
        PLAYED = "played"
        REFUSED = "refused"
        DUPLICATE = "duplicate"
        AUTOMATIC = "automatic"
        UNKNOWN_TOKEN = "unknown token"
        UNKNOWN_SENDER = "unknown sender"
        FAILED = "failed"

    received_at = models.DateTimeField(default=timezone.now)
    return_path = models.TextField(blank=True, help_text="Empty for a bounce.")
    recipient = models.TextField()
    raw = models.BinaryField()

    outcome = models.CharField(max_length=20, choices=Outcome, default=Outcome.WAITING)
    in_reply_to = models.ForeignKey(
        OutgoingMail, models.SET_NULL, null=True, related_name="replies"
    )
    fingerprint = models.CharField(max_length=64, blank=True)
    error = models.TextField(blank=True)

    class Meta:
        indexes = [
            models.Index(
                fields=["received_at"], condition=models.Q(outcome="waiting"), name="inbox_waiting"
            )
        ]

    def __str__(self) -> str:
        return f"incoming mail {self.pk}"
