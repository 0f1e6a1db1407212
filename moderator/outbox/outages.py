"""Pausing the whole outbox while the provider takes no mail, and trying it with one at a time."""

import logging
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from moderator.jobs import leases, queueing
from moderator.models import Outage, OutgoingMail
from moderator.outbox import memos
from moderator.outbox.deadlines import when
from moderator.outbox.retry_policy import Returned, Setback
from moderator.transport import replies

WORTH_TELLING = timedelta(hours=1)
A_FEW = 6  # The mails of one table, all of which a spam filter may dislike.
RETURN_TIME = timedelta(minutes=2)  # A mail that is not back by then has gone through.

logger = logging.getLogger(__name__)


def is_paused() -> bool:
    return Outage.objects.filter(retry_at__gt=timezone.now()).exists()


def lease_the_probe() -> bool:
    """Returns True to only one worker, once the wait is over."""
    now = timezone.now()
    return bool(Outage.objects.filter(retry_at__lte=now).update(retry_at=now + leases.LEASE))


def keep_the_probe() -> None:
    until = timezone.now() + leases.LEASE
    Outage.objects.filter(retry_at__lt=until).update(retry_at=until)


def release_the_probe() -> None:
    """The probe has shown nothing about the account, so the next mail may try."""
    Outage.objects.update(retry_at=timezone.now())


@transaction.atomic
def note(mail: OutgoingMail, setback: Setback, *, is_proven: bool = False) -> datetime:
    """Begins or prolongs the outage. Returns when the mail should be tried again."""
    now, said = timezone.now(), replies.fit_to_show(setback.words, setback.mail_text)
    outage, is_new = Outage.objects.select_for_update().get_or_create(pk=1)
    is_alone = (
        not is_proven and setback.may_be_the_mails and (is_new or outage.suspect_id == mail.pk)
    )
    until = now + setback.wait(now - outage.since)
    outage.said, outage.suspect = said, mail if is_alone else None
    outage.is_told_later = isinstance(setback.error, Returned)
    # Only another mail can show whether this one is the trouble, so the next need not wait.
    outage.retry_at = now if is_alone else until
    outage.save()
    seconds = (until - now).total_seconds()
    logger.warning("Mail is not going out. The next try is in %.0f s. Reason: %s", seconds, said)
    return until


@transaction.atomic
def end() -> None:
    """The provider has taken the probe."""
    outage, now = Outage.objects.select_for_update().first(), timezone.now()
    if outage is None:
        return
    if outage.is_told_later:
        Outage.objects.update(is_told_later=False, retry_at=now + RETURN_TIME)
        return
    outage.delete()
    logger.warning("Mail is going out again")
    # If only a few were refused, they may have been the trouble. From now on each waits alone.
    refused = _free().exclude(error="")
    refused.update(refused_since=now if refused.count() <= A_FEW else None)
    _free().update(due_at=now)
    if outage.suspect_id is None and now - outage.since > WORTH_TELLING:
        _tell_moderators(outage)


@transaction.atomic
def try_now() -> None:
    now = timezone.now()
    if Outage.objects.update(retry_at=now):
        _free().update(due_at=now)
        queueing.enqueue("send_backlog")


def end_if_idle() -> None:
    """With no mail to probe it, an outage would stop the clocks for ever."""
    over = Outage.objects.filter(retry_at__lte=timezone.now())
    if over.exists() and not OutgoingMail.objects.sendable().exists():
        over.delete()


def _free() -> QuerySet[OutgoingMail]:
    """Waiting mail that no worker has leased or locked."""
    free = OutgoingMail.objects.waiting().filter(unfinished=0).select_for_update(skip_locked=True)
    return OutgoingMail.objects.filter(pk__in=free.values("pk"))


def _tell_moderators(outage: Outage) -> None:
    paragraphs = [
        f'No mail went out from {when(outage.since, None)} until now. The reason was "{outage}".',
        *filter(None, [replies.advice(outage.said)]),
        "The waiting mail is going now, and the games' clocks stood still meanwhile.",
    ]
    memos.tell_moderators(memos.Memo("The club's mail was held up", paragraphs))
