import secrets
from datetime import timedelta
from typing import Self

from django.db import models
from django.utils import timezone

RECENT = timedelta(days=90)  # For this long, someone may still reply to a lost position.

# An offset rises by more than any game can have lost, and 200 rises fit in 32 bits.
_RISES = range(100_000, 10_000_000)


class Restores(models.QuerySet["Restore"]):
    def recent(self) -> Self:
        return self.filter(at__gt=timezone.now() - RECENT)

    def add(self) -> None:
        """Records a restore. The offset rises randomly, as one backup may be restored twice."""
        last = self.aggregate(last=models.Max("position_offset"))["last"] or 0
        self.create(position_offset=last + secrets.choice(_RISES))


class Restore(models.Model):
    """A time at which the club was restored from a backup.

    Entries made since the backup are lost, and their numbers come again. So the positions that
    follow are shown to browsers and programs with an offset, which no lost position had.
    """

    at = models.DateTimeField(default=timezone.now)
    position_offset = models.PositiveIntegerField()

    objects = Restores.as_manager()

    def __str__(self) -> str:
        return f"restore {self.pk}"
