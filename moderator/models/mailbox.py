from django.db import models
from django.utils import timezone


class MailboxMail(models.Model):
    """A mail in the built-in mailbox, which stands in for the players' own without EMAIL_URL."""

    delivered_at = models.DateTimeField(default=timezone.now)
    recipient = models.EmailField()
    game_id = models.PositiveBigIntegerField(null=True)
    subject = models.TextField()
    preview = models.TextField()
    raw = models.BinaryField()

    def __str__(self) -> str:
        return self.subject
