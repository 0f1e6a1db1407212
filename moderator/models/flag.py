from django.db import models
from django.utils import timezone


class AddressFlag(models.Model):
    """A warning about mailing an address, which need not be a member's."""

    class Kind(models.TextChoices):
        BOUNCING = "bouncing"
        NO_INVITATIONS = "no invitations"

    address = models.EmailField()
    kind = models.CharField(max_length=20, choices=Kind)
    is_suppressed = models.BooleanField(
        default=False, help_text="The provider drops all mail to it, so a reply proves nothing."
    )
    reason = models.TextField(blank=True)
    since = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["address", "kind"], name="one_flag_a_kind")]

    def __str__(self) -> str:
        return f"{self.address}: {self.kind}"
