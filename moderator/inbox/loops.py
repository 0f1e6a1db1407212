"""Breaks mail loops with auto-responders that do not mark their mail as automatic.

Only mail that plays nothing is counted, and a move starts the count again. So however fast
someone plays, this never slows them.
"""

import re
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from moderator import members
from moderator.inbox import strangers
from moderator.models import IncomingMail
from moderator.outbox import memos

Outcome = IncomingMail.Outcome

HOUR, DAY, WEEK = timedelta(hours=1), timedelta(days=1), timedelta(days=7)

# How many such mails from one sender are answered. The weekly limit catches slow responders.
LIMITS = {
    Outcome.REFUSED: {HOUR: 10, WEEK: 30},
    Outcome.ANSWERED: {HOUR: 60, WEEK: 200},
}
MAX_REPEATS = {HOUR: 10, WEEK: 30}  # Mails that all say the same.
MAX_HELD = 5  # Unconfirmed mails for one seat, in a day.


def is_cut(mail: IncomingMail, outcome: Outcome) -> bool:
    """Whether a mail with this outcome exceeds a limit, and should go unanswered."""
    if outcome == Outcome.HELD:
        assert mail.in_reply_to
        held = _within(DAY).filter(outcome=outcome, in_reply_to__holder=mail.in_reply_to.holder)
        return held.count() >= MAX_HELD
    if outcome not in LIMITS:
        return False
    alike = _since_last_move(mail).filter(outcome=outcome)
    if mail.in_reply_to is None and members.with_address(mail.sender) is None:
        if outcome == Outcome.REFUSED and (alike & _within(DAY)).exists():
            return True
        if strangers.has_had_enough(mail):
            return True
    if any((alike & _within(span)).count() >= most for span, most in LIMITS[outcome].items()):
        return True
    repeats = [
        at
        for at, each in alike.values_list("received_at", "reading")
        if _gist(each) == _gist(mail.reading)
    ]
    now = timezone.now()
    return any(sum(now - at < span for at in repeats) >= most for span, most in MAX_REPEATS.items())


def say_so(mail: IncomingMail) -> None:
    """Tells the member that answers are paused, once a day, in case a person is writing."""
    cut_before = _from_sender(mail).filter(outcome=Outcome.UNANSWERED) & _within(DAY)
    player = members.with_address(mail.sender)
    if player and mail.in_reply_to and not cut_before.exists():
        paragraphs = [
            "Many mails in a row have come from you that played nothing, as they do from an "
            "automatic responder. So your last one was not acted on, and others like it may "
            "get no answer for a while.",
            "Orders that can be played are still played at once, and a move ends the pause.",
        ]
        memo = memos.Memo("Answers to your mails are paused", paragraphs)
        mail.answer = memos.send(player.email, memo)


def _within(span: timedelta) -> QuerySet[IncomingMail]:
    return IncomingMail.objects.filter(received_at__gt=timezone.now() - span)


def _from_sender(mail: IncomingMail) -> QuerySet[IncomingMail]:
    """Anyone can forge mail with no token, so that is counted apart."""
    has_no_token = mail.in_reply_to is None
    return _within(WEEK).filter(sender=mail.sender, in_reply_to__isnull=has_no_token)


def _since_last_move(mail: IncomingMail) -> QuerySet[IncomingMail]:
    mails = _from_sender(mail)
    moves = mails.filter(outcome=Outcome.PLAYED).order_by("-pk")
    return mails.filter(pk__gt=moves.values_list("pk", flat=True).first() or 0)


def _gist(reading: dict[str, object] | None) -> object:
    """A responder says the same each time, but for a ticket's number or a date."""
    chat = re.sub("[0-9]", "", str(reading and reading["ignored"]))
    return reading and (reading["orders"], reading["commands"], chat)
