"""Actions for tests that need no door. Each raises its refusal."""

from games.models import Game, Source
from moderator.actions import Actor, orders


def actor(holder, source=Source.WEB):
    """Someone who is looking at the latest position."""
    return Actor(holder, source, Game.objects.get(pk=holder.seat.game_id).position_number)


def submit(holder, lines, *, seen, source=Source.WEB, **options):
    return orders.submit(Actor(holder, source, seen), lines, **options).or_raise().entries
