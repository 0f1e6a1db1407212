"""Becoming a member, for someone who has shown that they read an address."""

from collections.abc import Sequence

import msgspec
from allauth.account.models import EmailAddress
from django.conf import settings
from django.db import transaction
from django.utils import timezone

from games.models import Player
from games.rules.refusal import Refusal
from games.rules.view import Choice
from moderator import members
from moderator.models import Question
from moderator.models.question import LIFE, QuestionQuerySet
from moderator.outbox import memos, page_links
from moderator.reader.commands import Command

MOST_WAITING = 50
WAITS = "Your request to join has gone to the club's moderators. You will get their answer by mail."


def takes_requests() -> bool:
    return bool(settings.TURNPOST_JOINING != "off")


def is_invited(address: str) -> bool:
    invitations = Question.objects.open().filter(kind=Question.Kind.INVITATION, address=address)
    return invitations.filter(proposal__closed_at=None).exists()


def needs_a_moderator(address: str) -> bool:
    is_asked = settings.TURNPOST_JOINING == "ask"
    return is_asked and members.with_address(address) is None and not is_invited(address)


@transaction.atomic
def enrol(name: str, address: str, *, is_known: bool = False) -> Player:
    """Creates a member, and tells the moderators unless a member has vouched for them."""
    player = members.trusted(name, address)
    if not is_known:
        news = f"They asked to join from {address}, and confirmed it."
        memos.tell_moderators(memos.Memo(f"{player} has joined the club", [news]))
    return player


def applications() -> QuestionQuerySet:
    """Those that wait. They never lapse, or a newcomer would get no answer."""
    waiting = Question.objects.filter(kind=Question.Kind.APPLICATION, settled_at=None)
    return waiting.exclude(address__in=EmailAddress.objects.filter(verified=True).values("email"))


def apply(name: str, address: str, commands: Sequence[Command] = ()) -> str:
    """Asks the moderators, and returns what to tell the newcomer. Raises `Refusal`."""
    if applications().filter(address=address).exists():
        return (
            "Your request to join still waits for a moderator. You will get their answer by mail."
        )
    earlier = Question.objects.filter(kind=Question.Kind.APPLICATION, address=address)
    if earlier.filter(settled_at__gt=timezone.now() - LIFE).exists():
        raise Refusal("Joining", "A moderator has answered you. You can ask again in two weeks.")
    if applications().count() >= MOST_WAITING:
        raise Refusal("Joining", "Too many requests to join are waiting. Try again in a few days.")
    question = Question.objects.create(
        kind=Question.Kind.APPLICATION,
        address=address,
        text=name,
        ask=msgspec.to_builtins(commands),
    )
    paragraphs = [
        f"They write from {address}, and have confirmed it. The name is only their own word.",
        "A member sees every game and league, and can have the club send invitations.",
        page_links.in_the_panel("To answer on the web", "application", question.pk),
    ]
    choices = [Choice("yes", "to let them in"), Choice("no", "to turn them down")]
    memos.tell_moderators(memos.Memo(f"{name} asks to join", paragraphs, choices=choices), question)
    return WAITS
