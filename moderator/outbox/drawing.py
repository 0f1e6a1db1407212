"""The first stage of a game mail: its pictures are drawn, once for all the players.

They are stored until the mail has gone, so that no sender ever waits for a picture.
"""

import logging
from datetime import timedelta

from django.db import InterfaceError, OperationalError, transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from moderator.jobs import leases, queueing
from moderator.models import Drawing, OutgoingMail
from moderator.outbox import pictures
from moderator.outbox.content import Content
from moderator.outbox.scene import Scene

KEPT = timedelta(minutes=1)  # Keep a drawing this long, as a mail may be about to commit for it.

logger = logging.getLogger(__name__)


def games_with_pictures_due() -> list[int]:
    due = OutgoingMail.objects.due().filter(needs_pictures=True)
    return list(due.values_list("game_id", flat=True).distinct())


def draw_due(game_id: int) -> None:
    has_more = True
    while has_more:
        mails, has_more = _lease_next(game_id)
        if not mails:
            return
        drawings = _draw(mails)
        with transaction.atomic():
            Drawing.objects.bulk_create(
                drawings,
                update_conflicts=True,
                unique_fields=["game", "head_number", "name"],
                update_fields=["png", "made_at"],
            )
            rows = OutgoingMail.objects.filter(pk__in=[mail.pk for mail in mails])
            leases.release(rows.filter(needs_pictures=True), needs_pictures=False)
            queueing.enqueue("send_mail", game_id)


def clear_away() -> None:
    awaited = OutgoingMail.objects.waiting().filter(game=OuterRef("game"))
    Drawing.objects.filter(~Exists(awaited), made_at__lt=timezone.now() - KEPT).delete()


@transaction.atomic
def _lease_next(game_id: int) -> tuple[list[OutgoingMail], bool]:
    """Leases all the mails that show the earliest position not yet drawn. Says if others wait."""
    due = OutgoingMail.objects.due().filter(game=game_id, needs_pictures=True)
    free = due.select_for_update(skip_locked=True, of=["self"]).order_by("pk")
    found = list(free.select_related("game", "holder__seat"))
    mails = [mail for mail in found if mail.head_number == found[0].head_number]
    leases.take(OutgoingMail.objects.filter(pk__in=[mail.pk for mail in mails]))
    return mails, len(mails) < len(found)


def _draw(mails: list[OutgoingMail]) -> list[Drawing]:
    """If drawing fails the mails go without pictures, as their text has the same facts."""
    first = mails[0]
    if leases.is_poison(first):
        logger.error("Workers keep dying on the pictures of %s, so it goes without", first)
        return []
    try:
        scene = Scene(first)
        wanted = (picture for mail in mails for picture in Content(mail, scene).pictures)
        shown = list({picture.name: picture for picture in wanted}.values())
        pngs = pictures.pngs([picture.svg for picture in shown])
    except (OperationalError, InterfaceError):
        raise  # The lease will run out, and the sweep will try again.
    except Exception:
        logger.exception("The pictures of %s could not be drawn, so it goes without", first)
        return []
    return [
        Drawing(game=first.game, head_number=first.head_number, name=picture.name, png=png)
        for picture, png in zip(shown, pngs, strict=True)
    ]
