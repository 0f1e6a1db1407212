"""Sending what the outbox holds: at least once, in order for each player, with back-off."""

import logging
import smtplib
from contextlib import suppress
from datetime import timedelta

from django.core.mail import get_connection
from django.core.mail.backends.base import BaseEmailBackend
from django.db import InterfaceError, OperationalError
from django.db.models import F
from django.utils import timezone

from moderator.models import OutgoingMail
from moderator.outbox.composing import compose

Status = OutgoingMail.Status

LEASE = timedelta(seconds=60)  # After this, a sender is taken to have died.
FIRST_RETRY = timedelta(seconds=5)
LONGEST_RETRY = timedelta(minutes=15)
GIVE_UP_AFTER = timedelta(days=5)  # As RFC 5321 advises.

logger = logging.getLogger(__name__)


def games_with_mail_due() -> list[int]:
    due = OutgoingMail.objects.filter(status=Status.WAITING, due_at__lte=timezone.now())
    return list(due.values_list("game_id", flat=True).distinct())


def send_due(game_id: int) -> None:
    connection = get_connection()
    try:
        while mail := _lease_next(game_id):
            _send(mail, connection)
    finally:
        _hang_up(connection)


def _lease_next(game_id: int) -> OutgoingMail | None:
    """No mail overtakes an earlier one to the same holder, so the newest is the one to answer."""
    waiting = OutgoingMail.objects.filter(status=Status.WAITING)
    queue = waiting.filter(game_id=game_id).order_by("pk")
    now, holders = timezone.now(), set()
    for mail_id, holder, due_at in list(queue.values_list("pk", "holder", "due_at")):
        untaken = waiting.filter(pk=mail_id, due_at=due_at)
        is_next = holder not in holders and due_at <= now
        if is_next and untaken.update(due_at=now + LEASE, attempts=F("attempts") + 1):
            return queue.select_related("game", "holder__player", "holder__seat").get(pk=mail_id)
        holders.add(holder)
    return None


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
            row.update(status=Status.FAILED, error=ascii(error))
        else:
            ours = not isinstance(error, OSError)
            logger.warning("Will try %s again: %r", mail, error, exc_info=ours)
            wait = min(FIRST_RETRY * 2 ** min(mail.attempts - 1, 10), LONGEST_RETRY)
            row.update(due_at=now + wait, error=ascii(error))
    else:
        row.update(status=Status.SENT, sent_at=timezone.now(), position="", answer=None, error="")


def _is_permanent(error: Exception) -> bool:
    """Only a 5xx about this recipient or this mail. A wrong password, say, can still be mended."""
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        return all(code >= 500 for code, _ in error.recipients.values())
    return isinstance(error, smtplib.SMTPDataError) and error.smtp_code >= 500


def _hang_up(connection: BaseEmailBackend) -> None:
    with suppress(OSError):
        connection.close()
