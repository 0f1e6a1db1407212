"""A mail that was held up is left out if a later one for the same seat can tell all of it."""

from dataclasses import replace
from datetime import timedelta

import msgspec
from django.db import transaction
from django.utils import timezone

from games.models import Game
from moderator.models import OutgoingMail
from moderator.outbox import failures, notices
from moderator.outbox.notices import Answer

Kind = OutgoingMail.Kind

HELD_UP = timedelta(minutes=1)

_AFTER_A_MOVE = (Kind.TURN, Kind.UPDATE, Kind.RESULT)
_OF_THE_MOMENT = (Kind.REMINDER, Kind.NUDGE)
_NEWS = (Kind.TURN, Kind.UPDATE, Kind.TALK, Kind.DIGEST)


def fold(mail: OutgoingMail) -> bool:
    """Returns True if the leased mail need not be sent."""
    if mail.holder is None or timezone.now() - mail.created_at < HELD_UP:
        return False
    answer = notices.answer_in(mail) or Answer()
    is_plain = not (replace(answer, remarks=()).has_news or answer.choices or answer.trial)
    if not (mail.kind in _OF_THE_MOMENT or (mail.kind in _NEWS and is_plain)):
        return False
    later = mail.holder.mails.filter(pk__gt=mail.pk, status=OutgoingMail.Status.WAITING)
    with transaction.atomic():
        Game.objects.select_for_update().get(pk=mail.holder.seat.game_id)
        heir = later.filter(kind__in=_AFTER_A_MOVE).order_by("pk").first()
        if heir is None:
            return False
        if answer.remarks and mail.kind in _NEWS:
            its_own = notices.answer_in(heir) or Answer()
            merged = replace(its_own, remarks=[*answer.remarks, *its_own.remarks])
            later.filter(pk=heir.pk).update(answer=msgspec.to_builtins(merged))
        failures.abandon(mail, OutgoingMail.Status.SKIPPED)
    return True
