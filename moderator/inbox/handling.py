"""The life of an inbox row: stored first, then handled by a worker, exactly once."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from django.conf import settings
from django.db import InterfaceError, OperationalError, transaction
from django.utils import timezone

from games.models import Game, Source
from games.rules.refusal import Refusal
from moderator import doorbell, referee
from moderator.inbox import reading
from moderator.inbox.letter import Letter
from moderator.models import IncomingMail, OutgoingMail
from moderator.outbox import notices

Outcome = IncomingMail.Outcome

SWEEP_BATCH = 200

logger = logging.getLogger(__name__)


@transaction.atomic
def receive(return_path: str, recipients: Sequence[str], raw: bytes) -> None:
    """Store a delivery. Once this returns, the mail may be acknowledged."""
    printable_path = return_path if return_path.isprintable() else ascii(return_path)
    for recipient in dict.fromkeys(recipients):
        mail = IncomingMail.objects.create(return_path=printable_path, recipient=recipient, raw=raw)
        doorbell.ring("handle_mail", mail.pk)


def overdue() -> list[int]:
    """Mail whose task should have run by now."""
    cutoff = timezone.now() - timedelta(seconds=settings.SWEEP_SECONDS)
    waiting = IncomingMail.objects.filter(outcome=Outcome.WAITING, received_at__lt=cutoff)
    return list(waiting.order_by("received_at").values_list("pk", flat=True)[:SWEEP_BATCH])


def handle(mail_id: int) -> None:
    waiting = IncomingMail.objects.filter(pk=mail_id, outcome=Outcome.WAITING)
    mail = waiting.first()
    if mail is None:
        return
    try:
        # Parsing a large mail is slow, so it is done before any lock is taken.
        letter = Letter.open(bytes(mail.raw), mail.return_path, mail.recipient)
        with transaction.atomic():
            if waiting.select_for_update().values("pk"):
                mail.outcome = _act_on(mail, letter)
                mail.save(update_fields=["outcome", "in_reply_to", "fingerprint"])
    except (OperationalError, InterfaceError):
        raise  # The database's trouble, not the mail's. The sweep will try again.
    except Exception as error:
        logger.exception("Incoming mail %s was set aside", mail_id)
        waiting.update(outcome=Outcome.FAILED, error=ascii(error))


def _act_on(mail: IncomingMail, letter: Letter) -> Outcome:
    """Whoever lacks the token or the address is not answered, and so learns nothing."""
    if letter.is_automatic:
        return Outcome.AUTOMATIC
    live = OutgoingMail.objects.filter(holder__until_entry=None, holder__player__is_active=True)
    ours = live.select_related("holder__player", "holder__seat").filter(token=letter.token).first()
    if ours is None or ours.holder.player is None:
        return Outcome.UNKNOWN_TOKEN
    mail.in_reply_to = ours
    if not ours.holder.player.owns(letter.sender):
        return Outcome.UNKNOWN_SENDER

    game = referee.lock(ours.game_id)  # Two copies may be in two workers' hands.
    if ours.replies.filter(fingerprint=letter.fingerprint).exists():
        return Outcome.DUPLICATE
    mail.fingerprint = letter.fingerprint
    return _play(game, ours, letter)


def _play(game: Game, ours: OutgoingMail, letter: Letter) -> Outcome:
    answer = notices.Answer(letter.message_id)
    try:
        read = reading.read(letter.message, game.rules, [each.name for each in game.holders()])
        answer = replace(answer, orders=read.orders, ignored=read.ignored)
        referee.submit(
            ours.holder,
            read.orders,
            seen=ours.position_number,
            source=Source.MAIL,
            key=letter.fingerprint,
            answer=answer,
        )
    except Refusal as refusal:
        notices.refuse(game, ours.holder, replace(answer, refusal=refusal))
        return Outcome.REFUSED
    return Outcome.PLAYED
