from django.db import models
from django.utils import timezone

from moderator.models.outgoing import OutgoingMail


class Bounce(models.Model):
    """A member's mail that came back. Several alike show that the trouble is the club's."""

    mail = models.ForeignKey(OutgoingMail, models.CASCADE, related_name="+")
    address = models.EmailField()
    sign = models.CharField(max_length=20, help_text="A `replies.Fault`, or else the status code.")
    at = models.DateTimeField(default=timezone.now, db_index=True)
    is_told = models.BooleanField(default=False, help_text="The moderators were mailed about it.")

    def __str__(self) -> str:
        return f"bounce of {self.mail_id}"
