"""What becomes of a mail that did not go. Nobody is blamed, and nothing given up, on a guess."""

import logging
from datetime import datetime

from django.core.mail.backends.base import BaseEmailBackend
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from games.models import Game, Player
from moderator.jobs import leases
from moderator.models import AddressFlag, OutgoingMail
from moderator.outbox import alarms, bouncing, notices, outages, smtp
from moderator.outbox.retry_policy import Setback
from moderator.transport import addresses, replies
from moderator.transport.replies import Fault

Status = OutgoingMail.Status

WITNESSES = 3  # More than one, as another address may be dead too.

logger = logging.getLogger(__name__)


def row(mail: OutgoingMail) -> QuerySet[OutgoingMail]:
    """The mail's queryset, which is empty if its lease expired and another worker finished it."""
    return OutgoingMail.objects.filter(pk=mail.pk, status=Status.WAITING)


def see_to(mail: OutgoingMail, setback: Setback, connection: BaseEmailBackend) -> bool:
    """Returns True if the trouble is this mail's alone, and False if it has paused the outbox."""
    # An outage may have ended since the mail was read.
    mail.refused_since = row(mail).values_list("refused_since", flat=True).first()
    if not _is_the_recipients(mail, setback, connection):
        return _see_to_doubt(mail, setback)
    if setback.code >= 500:
        _give_up(mail, setback, blames_recipient=True)
    else:
        _wait_alone(mail, setback, blames_recipient=True)
    return True


@transaction.atomic
def set_aside(mail: OutgoingMail, why: str) -> None:
    """Fails the mail for good. The bug is ours, so retries would only delay the holder's mail."""
    abandon(mail, Status.FAILED, why)
    alarms.sound(f"A mail to {mail.recipient} could not be written.", "sent-mail", mail.pk)


@transaction.atomic
def abandon(mail: OutgoingMail, status: Status, error: str = "") -> None:
    # Lock the game, or a mail being written now could assume that this one will be sent.
    if mail.game_id:
        Game.objects.select_for_update().get(pk=mail.game_id)
    emptied = {"position": "", "answer": None, "memo": None} if status == Status.SKIPPED else {}
    leases.release(row(mail), None, status=status, error=error, address=mail.recipient, **emptied)
    notices.hand_on_news(mail)


def _is_the_recipients(mail: OutgoingMail, setback: Setback, connection: BaseEmailBackend) -> bool:
    """Either the status says so, or the server would take a mail for someone else just now."""
    if not setback.is_at_the_recipient:
        return False
    if replies.fault_in(setback.words) == Fault.NO_MAILBOX:
        return True
    flagged = AddressFlag.objects.filter(kind=AddressFlag.Kind.BOUNCING).values("address")
    others = Player.objects.filter(is_active=True).exclude(email__in=flagged).order_by("-pk")
    others = others.exclude(email__in=(mail.recipient, addresses.PLACEHOLDER))
    witnesses = others.values_list("email", flat=True)[:WITNESSES]
    return (
        isinstance(connection, smtp.Backend)
        and any(map(connection.would_take, witnesses))
        and not connection.would_take(mail.recipient)  # A limit may have lifted this moment.
    )


def _see_to_doubt(mail: OutgoingMail, setback: Setback) -> bool:
    is_known_alone = mail.refused_since and replies.fault_in(setback.words) != Fault.LIMIT
    if is_known_alone and setback.may_be_the_mails:
        _wait_alone(mail, setback, blames_recipient=False)
        return True
    _put_off(mail, setback, outages.note(mail, setback))
    return False


def _wait_alone(mail: OutgoingMail, setback: Setback, *, blames_recipient: bool) -> None:
    now = timezone.now()
    since = mail.refused_since or now
    # A mail that went only after some tries is a sign of a quota, and no evidence.
    others = OutgoingMail.objects.filter(sent_at__gt=since + setback.patience, attempts=1)
    if now - since > setback.patience and (blames_recipient or others.exists()):
        _give_up(mail, setback, blames_recipient=blames_recipient)
        return
    logger.warning("Will try %s again: %r", mail, setback.error)
    _put_off(mail, setback, now + setback.wait(now - since), refused_since=since)


def _put_off(mail: OutgoingMail, setback: Setback, until: datetime, **changes: datetime) -> None:
    leases.release(row(mail), until, error=ascii(setback.error), **changes)


def _give_up(mail: OutgoingMail, setback: Setback, *, blames_recipient: bool) -> None:
    logger.error("Gave up on %s: %r", mail, setback.error)
    abandon(mail, Status.FAILED, ascii(setback.error))
    if blames_recipient:
        bouncing.flag(mail, mail.recipient, setback.words)
