"""Becoming a member, for someone who has shown that they read an address."""

from django.conf import settings
from django.db import transaction

from games.models import Player
from moderator import members
from moderator.models import Question
from moderator.outbox import memos


def is_welcome(address: str) -> bool:
    invitations = Question.objects.open().filter(
        kind=Question.Kind.INVITATION, address=address, proposal__closed_at=None
    )
    return settings.TURNPOST_JOINING or invitations.exists()


@transaction.atomic
def enrol(name: str, address: str, *, is_invited: bool = False) -> Player:
    """Creates a member, and tells the moderators unless another member sent an invitation."""
    player = members.trusted(name, address)
    if not is_invited:
        news = f"They asked to join from {address}, and confirmed it."
        memos.tell_moderators(memos.Memo(f"{player} has joined the club", [news]))
    return player
