from django.db import models
from django.utils import timezone

from games.models import Game, Tenure
from moderator import addresses


class OutgoingMail(models.Model):
    """A mail that a seat's holder is owed. Once sent, it stays as the key to its reply token."""

    class Kind(models.TextChoices):
        TURN = "turn"
        UPDATE = "update"
        REFUSED = "refused"
        RESULT = "result"

    class Status(models.TextChoices):
        WAITING = "waiting"
        SENT = "sent"
        FAILED = "failed"

    game = models.ForeignKey(Game, models.PROTECT, related_name="mails")
    holder = models.ForeignKey(Tenure, models.CASCADE, related_name="mails")
    kind = models.CharField(max_length=20, choices=Kind)
    token = models.CharField(max_length=40, unique=True, default=addresses.new_token)
    created_at = models.DateTimeField(default=timezone.now)

    # The game when the mail was written. It may have moved on before the mail is sent.
    position_number = models.PositiveIntegerField()
    order_count = models.PositiveIntegerField()
    news_after = models.PositiveIntegerField(help_text="The last entry that they had been told of.")
    head_number = models.PositiveIntegerField()
    position = models.TextField(blank=True, help_text="Emptied once sent.")
    answer = models.JSONField(null=True, help_text="An `outbox.notices.Answer`. Null once sent.")

    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    due_at = models.DateTimeField(default=timezone.now, help_text="Also a sender's lease.")
    attempts = models.PositiveSmallIntegerField(default=0)
    sent_at = models.DateTimeField(null=True)
    error = models.TextField(blank=True)

    class Meta:
        indexes = [
            models.Index(
                fields=["game", "due_at"],
                condition=models.Q(status="waiting"),
                name="outbox_waiting",
            )
        ]

    def __str__(self) -> str:
        return f"outgoing mail {self.pk}"
