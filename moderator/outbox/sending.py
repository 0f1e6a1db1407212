"""Sending what the outbox holds: at least once, in order for each player, with back-off."""

import logging
import smtplib
from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from itertools import islice

from django.core.mail import EmailMessage, get_connection
from django.core.mail.backends.base import BaseEmailBackend
from django.db import InterfaceError, OperationalError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from games.models import Game
from games.rules.grammar import tidy
from moderator.jobs import leases, queueing
from moderator.models import OutgoingMail
from moderator.outbox import alarms, bouncing, budget, drawing, notices, retry_policy
from moderator.outbox.composing import compose
from moderator.outbox.scene import Scene

IN_BULK = OutgoingMail.IN_BULK
Status = OutgoingMail.Status
Scenes = dict[int, Scene]  # Keyed by the number of the last ledger entry that the scene shows.

BUDGET_RETRY = timedelta(minutes=5)
AT_A_TIME = 20  # A task sends this many mails, then enqueues itself so that other tasks can run.

logger = logging.getLogger(__name__)


def games_with_mail_due() -> list[int | None]:
    due = OutgoingMail.objects.due().filter(needs_pictures=False).exclude(kind__in=IN_BULK)
    return list(due.values_list("game_id", flat=True).distinct())


def has_bulletins_due() -> bool:
    return OutgoingMail.objects.bulletins().due().exists()


def send_due(game_id: int | None) -> None:
    """Send a game's mail, or with None the memos other than bulletins."""
    if _send_some(_mails_of(game_id)):
        queueing.enqueue("send_mail", game_id)


def send_bulletins() -> None:
    if _send_some(_bulletins_in_turn()):
        queueing.enqueue("send_bulletins")


def send_now(game_id: int) -> None:
    """Sends in this process, for management commands: without Redis they cannot reach a worker."""
    drawing.draw_due(game_id)
    send_due(game_id)


def _send_some(leased: Iterator[tuple[OutgoingMail, Scenes]]) -> bool:
    """Sends one batch of mail. Returns True if there may be more."""
    connection, count = get_connection(), 0
    try:
        for mail, scenes in islice(leased, AT_A_TIME):
            count += 1
            if _is_within_budget(mail) and (message := _composed(mail, scenes)):
                _send(mail, message, connection)
    finally:
        _hang_up(connection)
    return count == AT_A_TIME


def _mails_of(game_id: int | None) -> Iterator[tuple[OutgoingMail, Scenes]]:
    """Leases a game's mails in order for each holder, so their newest is the one to answer."""
    queue = OutgoingMail.objects.waiting().filter(game=game_id).exclude(kind__in=IN_BULK)
    whole = queue.select_related("game", "holder__player", "holder__seat")
    while True:
        has_sent, holders = False, set()
        scenes: Scenes = {}  # Scenes are read after the mails, so they are never older.
        for mail in sorted(whole.all(), key=lambda each: each.pk):
            if (mail.holder_id is None or mail.holder_id not in holders) and _lease(mail):
                has_sent = True
                yield mail, scenes
            holders.add(mail.holder_id)
        if not (has_sent and queue.exists()):
            return


def _bulletins_in_turn() -> Iterator[tuple[OutgoingMail, Scenes]]:
    """Leases one bulletin at a time, leaving the other workers free for urgent mail."""
    bulletins = OutgoingMail.objects.bulletins()
    while not bulletins.filter(unfinished__gt=0, due_at__gt=timezone.now()).exists():
        mail = bulletins.order_by("due_at").first()
        if mail is None or not _lease(mail):
            return
        yield mail, {}


def _lease(mail: OutgoingMail) -> bool:
    is_ready = not mail.needs_pictures and mail.due_at <= timezone.now()
    return is_ready and leases.take(_row(mail), attempts=mail.attempts + 1)


def _is_within_budget(mail: OutgoingMail) -> bool:
    """Returns whether the mail may be sent now. Otherwise it is postponed or skipped."""
    verdict = budget.judge(mail)
    if verdict == budget.Verdict.WAIT:
        logger.warning("The day's sending budget is spent, so %s waits", mail)
        leases.release(_row(mail), timezone.now() + BUDGET_RETRY, attempts=mail.attempts)
    elif verdict == budget.Verdict.SKIP:
        _abandon(mail, Status.SKIPPED)
    return verdict == budget.Verdict.SEND


def _composed(mail: OutgoingMail, scenes: Scenes) -> EmailMessage | None:
    if leases.is_poison(mail):
        logger.error("%s was set aside. %s", mail, leases.POISON_REASON)
        _set_aside(mail, leases.POISON_REASON)
        return None
    try:
        if mail.game_id and mail.head_number not in scenes:
            scenes[mail.head_number] = Scene(mail)
        return compose(mail, scenes.get(mail.head_number))
    except (OperationalError, InterfaceError):
        raise  # The lease will run out, and the sweep will try again.
    except Exception as error:
        logger.exception("%s was set aside", mail)
        _set_aside(mail, ascii(error))
        return None


def _send(mail: OutgoingMail, message: EmailMessage, connection: BaseEmailBackend) -> None:
    is_connected = False
    try:
        connection.open()
        is_connected = True
        connection.send_messages([message])
    except (OperationalError, InterfaceError):
        raise  # The built-in mailbox is in the database.
    except Exception as error:
        _hang_up(connection)
        if is_connected and not isinstance(error, OSError):
            logger.exception("%s was set aside", mail)
            _set_aside(mail, ascii(error))
        elif is_connected and retry_policy.is_permanent(error):
            _give_up(mail, error)
        else:
            _put_off(mail, error, with_all=not is_connected or retry_policy.is_general(error))
    else:
        emptied = {"position": "", "answer": None, "memo": None, "error": ""}
        sent = {"status": Status.SENT, "sent_at": timezone.now(), "address": mail.recipient}
        _row(mail).update(**sent, **emptied, words=getattr(message, "words", b""))


def _put_off(mail: OutgoingMail, error: Exception, *, with_all: bool) -> None:
    """Schedules a retry. If the server takes no mail at all, `with_all` postpones all due mail."""
    now = timezone.now()
    age = now - mail.created_at
    if age > retry_policy.GIVE_UP_AFTER:
        _give_up(mail, error)
        return
    logger.warning("Will try %s again: %r", mail, error)
    until = now + (retry_policy.pause(error) if with_all else retry_policy.wait(age))
    leases.release(_row(mail), until, error=ascii(error))
    if with_all:
        with transaction.atomic():
            others = OutgoingMail.objects.due().filter(needs_pictures=False)
            free = others.select_for_update(skip_locked=True).values("pk")
            OutgoingMail.objects.filter(pk__in=free).update(due_at=until, error=ascii(error))


def _give_up(mail: OutgoingMail, error: Exception) -> None:
    logger.error("Gave up on %s: %r", mail, error)
    _abandon(mail, Status.FAILED, ascii(error))
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        for code, text in error.recipients.values():
            reason = tidy(f"{code} {text.decode('ascii', 'replace')}")[:200]
            bouncing.flag(mail, mail.recipient, reason)


@transaction.atomic
def _set_aside(mail: OutgoingMail, why: str) -> None:
    """Fails the mail for good. The bug is ours, so retries would only delay the holder's mail."""
    _abandon(mail, Status.FAILED, why)
    alarms.sound(f"A mail to {mail.recipient} could not be written.", "sent-mail", mail.pk)


@transaction.atomic
def _abandon(mail: OutgoingMail, status: Status, error: str = "") -> None:
    # Lock the game, or a mail being written now could assume that this one will be sent.
    if mail.game_id:
        Game.objects.select_for_update().get(pk=mail.game_id)
    position = "" if status == Status.SKIPPED else mail.position
    leases.release(
        _row(mail), status=status, error=error, address=mail.recipient, position=position
    )
    notices.hand_on_news(mail)


def _row(mail: OutgoingMail) -> QuerySet[OutgoingMail]:
    """The mail's queryset, which is empty if its lease expired and another worker finished it."""
    return OutgoingMail.objects.filter(pk=mail.pk, status=Status.WAITING)


def _hang_up(connection: BaseEmailBackend) -> None:
    with suppress(OSError):
        connection.close()
