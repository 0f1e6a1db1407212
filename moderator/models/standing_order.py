from django.db import models

from games.models import Tenure


class StandingOrder(models.Model):
    """A standing order, which only its holder may see. An `OrderBook` plays it."""

    holder = models.ForeignKey(Tenure, models.CASCADE, related_name="standing_orders")
    number = models.PositiveIntegerField()
    text = models.TextField(help_text='What follows "auto".')
    memory = models.JSONField(default=dict)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"standing order {self.pk}"
