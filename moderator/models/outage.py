from django.db import models
from django.utils import timezone

from moderator.models.outgoing import OutgoingMail


class Outage(models.Model):
    """A single row, which exists while the provider takes no mail from the club."""

    since = models.DateTimeField(default=timezone.now)
    said = models.TextField(help_text="The provider's latest words, without addresses or tokens.")
    retry_at = models.DateTimeField(default=timezone.now, help_text="Also the probe's lease.")
    suspect = models.ForeignKey(
        OutgoingMail,
        models.SET_NULL,
        null=True,
        related_name="+",
        help_text="The only mail refused so far, which may itself be the trouble.",
    )
    is_told_later = models.BooleanField(
        default=False, help_text="The provider takes a mail, and then sends it back."
    )

    def __str__(self) -> str:
        return self.said

    @classmethod
    def current(cls) -> "Outage | None":
        return next(iter(cls.objects.all()), None)

    @classmethod
    def of_all_mail(cls) -> "Outage | None":
        return next(iter(cls.objects.filter(suspect=None)), None)
