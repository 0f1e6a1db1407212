"""Sending what the outbox holds: at least once, in order for each player, with back-off."""

import logging
import re
import smtplib
from contextlib import suppress
from datetime import timedelta

from django.core.mail import get_connection
from django.core.mail.backends.base import BaseEmailBackend
from django.db import InterfaceError, OperationalError, transaction
from django.db.models import F
from django.utils import timezone

from games.models import Game
from games.rules.grammar import tidy
from moderator.models import OutgoingMail
from moderator.outbox import bouncing, budget, notices
from moderator.outbox.composing import compose

Status = OutgoingMail.Status

LEASE = timedelta(seconds=60)  # After this, a sender is taken to have died.
FIRST_RETRY = timedelta(seconds=5)
LONGEST_RETRY = timedelta(minutes=15)
BUDGET_RETRY = timedelta(minutes=5)
GIVE_UP_AFTER = timedelta(days=5)  # As RFC 5321 advises.

# Said with a 5xx, but about the club's account, and so no reason to give a mail up.
_OUR_TROUBLE = re.compile(
    r"5\.4\.5|(sending|relay) (quota|limit)|relay(ing| access)|authenticat", re.I
)

logger = logging.getLogger(__name__)


def games_with_mail_due() -> list[int | None]:
    due = OutgoingMail.objects.filter(status=Status.WAITING, due_at__lte=timezone.now())
    return list(due.values_list("game_id", flat=True).distinct())


def send_due(game_id: int | None) -> None:
    """Send a game's mail, or with None the memos."""
    connection = get_connection()
    try:
        while mail := _lease_next(game_id):
            if _is_within_budget(mail):
                _send(mail, connection)
    finally:
        _hang_up(connection)


def _lease_next(game_id: int | None) -> OutgoingMail | None:
    """No mail overtakes an earlier one to the same holder, so the newest is the one to answer."""
    waiting = OutgoingMail.objects.filter(status=Status.WAITING)
    queue = waiting.filter(game=game_id).order_by("pk")
    now, holders = timezone.now(), set()
    for mail_id, holder, due_at in list(queue.values_list("pk", "holder", "due_at")):
        untaken = waiting.filter(pk=mail_id, due_at=due_at)
        is_next = (holder is None or holder not in holders) and due_at <= now
        if is_next and untaken.update(due_at=now + LEASE, attempts=F("attempts") + 1):
            return queue.select_related("game", "holder__player", "holder__seat").get(pk=mail_id)
        holders.add(holder)
    return None


def _is_within_budget(mail: OutgoingMail) -> bool:
    """If it is not, put it off or drop it."""
    row, verdict = OutgoingMail.objects.filter(pk=mail.pk), budget.judge(mail)
    if verdict == budget.Verdict.WAIT:
        logger.warning("The day's sending budget is spent, so %s waits", mail)
        row.update(due_at=timezone.now() + BUDGET_RETRY, attempts=F("attempts") - 1)
    elif verdict == budget.Verdict.SKIP:
        _abandon(mail, Status.SKIPPED)
    return verdict == budget.Verdict.SEND


@transaction.atomic
def _abandon(mail: OutgoingMail, status: Status, error: str = "") -> None:
    if mail.game_id:  # Or a mail that is being written now could count on this one.
        Game.objects.select_for_update().get(pk=mail.game_id)
    row = OutgoingMail.objects.filter(pk=mail.pk)
    row.update(status=status, error=error, address=mail.recipient)
    if status == Status.SKIPPED:
        row.update(position="")
    notices.hand_on_news(mail)


def _send(mail: OutgoingMail, connection: BaseEmailBackend) -> None:
    row = OutgoingMail.objects.filter(pk=mail.pk)
    try:
        message = compose(mail)
        connection.open()
        connection.send_messages([message])
    except (OperationalError, InterfaceError):
        raise  # The lease will run out, and the sweep will try again.
    except Exception as error:
        _hang_up(connection)
        now = timezone.now()
        if _is_permanent(error) or now - mail.created_at > GIVE_UP_AFTER:
            logger.error("Gave up on %s: %r", mail, error)
            _abandon(mail, Status.FAILED, ascii(error))
            if isinstance(error, smtplib.SMTPRecipientsRefused):
                for code, text in error.recipients.values():
                    reason = tidy(f"{code} {text.decode('ascii', 'replace')}")[:200]
                    bouncing.flag(mail, mail.recipient, reason)
        else:
            ours = not isinstance(error, OSError)
            logger.warning("Will try %s again: %r", mail, error, exc_info=ours)
            wait = min(FIRST_RETRY * 2 ** min(mail.attempts - 1, 10), LONGEST_RETRY)
            row.update(due_at=now + wait, error=ascii(error))
    else:
        emptied = {"position": "", "answer": None, "memo": None, "error": ""}
        row.update(status=Status.SENT, sent_at=timezone.now(), address=mail.recipient, **emptied)


def _is_permanent(error: Exception) -> bool:
    """Only a 5xx about this recipient or this mail. A wrong password, say, can still be mended."""
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        answers = list(error.recipients.values())
    elif isinstance(error, smtplib.SMTPDataError):
        answers = [(error.smtp_code, error.smtp_error)]  # type: ignore[list-item]
    else:
        return False
    return all(code >= 500 and not _OUR_TROUBLE.search(str(text)) for code, text in answers)


def _hang_up(connection: BaseEmailBackend) -> None:
    with suppress(OSError):
        connection.close()
