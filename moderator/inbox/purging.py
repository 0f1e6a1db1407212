"""Forgets the words of old mail, and later the mail itself, so that the database stays small."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from moderator.inbox.senders import STRANGER
from moderator.models import Bounce, IncomingMail, MailboxMail, OutgoingMail, Question
from moderator.models.incoming import OF_NO_GAME
from moderator.models.question import LIFE
from moderator.outbox.returns import RETURNABLE

Outcome, Status = IncomingMail.Outcome, OutgoingMail.Status

RECENT = timedelta(days=30)  # Earlier purges have seen to anything older.
ROWS_KEPT = timedelta(days=365)
STRANGERS_ROWS_KEPT = timedelta(days=60)  # Longer than `imap.LOOK_BACK`, so none is read twice.
AT_A_TIME = 5000  # Rows deleted in an hour, so that a first purge does not hold up the games.
MOST_OF_NO_GAME = 500  # Mails whose words are kept: so many of strangers', and so many of members'.

_FORGOTTEN = {
    "is_purged": True,
    "raw": b"",
    "reading": None,
    **dict.fromkeys(("error", "recipient", "return_path"), ""),
}


def purge() -> None:
    _forget_words()
    _delete_rows()


def make_room_for(mail: IncomingMail) -> None:
    """Anyone can send mail that belongs to no game, so only the newest is kept."""
    whose = Q(player_id=STRANGER) if mail.player_id == STRANGER else Q(player_id__gt=STRANGER)
    kept = IncomingMail.objects.filter(OF_NO_GAME, whose).order_by("-pk")
    if oldest := list(kept.values_list("pk", flat=True)[MOST_OF_NO_GAME:][:AT_A_TIME]):
        surplus = kept.filter(pk__in=oldest).exclude(outcome=Outcome.WAITING)
        asked_about = Question.objects.open().filter(mail__in=oldest).values("mail")
        surplus.filter(pk__in=asked_about).update(raw=b"")  # A yes needs only its reading.
        surplus.exclude(pk__in=asked_about).update(**_FORGOTTEN)


@transaction.atomic
def _forget_words() -> None:
    """Keeps the rows and their hashes, so that a duplicate is still recognised."""
    now = timezone.now()
    cutoff = now - timedelta(days=settings.TURNPOST_KEEP_MAIL_DAYS)
    kept = IncomingMail.objects.filter(received_at__lt=cutoff, is_purged=False)
    old = kept.exclude(outcome=Outcome.WAITING)
    Question.objects.open().filter(mail__in=old).update(settled_at=now)
    Question.objects.filter(asked_at__lt=min(cutoff, now - LIFE)).exclude(holder=None).delete()
    Question.objects.filter(asked_at__range=(cutoff - RECENT, cutoff)).update(unused=[])
    old.filter(outcome=Outcome.HELD).update(outcome=Outcome.DISCARDED)
    old.update(**_FORGOTTEN)
    remembered = OutgoingMail.objects.filter(created_at__lt=cutoff, created_at__gt=cutoff - RECENT)
    remembered.exclude(words=b"").update(words=b"")
    OutgoingMail.objects.filter(sent_at__range=(now - ROWS_KEPT, now - RETURNABLE)).forget_words()
    unsent = OutgoingMail.objects.filter(status=Status.FAILED, created_at__lt=cutoff)
    unsent.update(position="", answer=None, memo=None, is_dismissed=True)


def _delete_rows() -> None:
    """A running game keeps all its mail, as any of it may be answered."""
    now, words_kept = timezone.now(), timedelta(days=settings.TURNPOST_KEEP_MAIL_DAYS)
    cutoff = now - max(ROWS_KEPT, words_kept)
    spam = Q(player_id=STRANGER, received_at__lt=now - max(STRANGERS_ROWS_KEPT, words_kept))
    received = IncomingMail.objects.filter(spam | Q(received_at__lt=cutoff), is_purged=True)
    _delete_some(received.filter(game__to_move=None))
    sent = OutgoingMail.objects.filter(created_at__lt=cutoff).exclude(status=Status.WAITING)
    _delete_some(sent.filter(game__to_move=None))
    Bounce.objects.filter(at__lt=now - RETURNABLE).delete()
    _delete_some(MailboxMail.objects.filter(delivered_at__lt=cutoff))


def _delete_some(rows: QuerySet[IncomingMail | OutgoingMail | MailboxMail]) -> None:
    found = list(rows.values_list("pk", flat=True)[:AT_A_TIME])  # The search takes no lock.
    rows.filter(pk__in=found).only("pk").delete()
