"""What becomes of a mail that went, and came back. As with a refusal, blame needs evidence."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from games.models import Player
from moderator.models import AddressFlag, Bounce, OutgoingMail
from moderator.outbox import bouncing, outages
from moderator.outbox.retry_policy import GIVE_UP_A_5XX_AFTER, LONGEST_RETRY, Returned, Setback
from moderator.transport import replies
from moderator.transport.replies import Fault

Status = OutgoingMail.Status

RETURNABLE = timedelta(days=1)  # A sent mail keeps its words this long, in case it comes back.
TOGETHER = timedelta(hours=1)  # Bounces within this time may have one cause.


@transaction.atomic
def see_to(mail: OutgoingMail, words: str, *, is_providers: bool) -> None:
    """`is_providers` says that the words are our own provider's, and no other server's."""
    fault, status = replies.fault_in(words), replies.status_in(words)
    if fault == Fault.SET_UP and not is_providers:  # "Relay access denied" is then about theirs.
        fault = Fault.UNKNOWN
    if fault == Fault.NO_MAILBOX or not Player.objects.filter(email=mail.address).exists():
        # Whoever is no member could forge a notice, so theirs never pauses the outbox.
        return _give_up(mail, words, blames_recipient=fault in (Fault.NO_MAILBOX, Fault.UNKNOWN))
    sign = status if fault == Fault.UNKNOWN else fault
    Bounce.objects.create(mail=mail, address=mail.address, sign=sign)
    alike = Bounce.objects.filter(sign=sign, at__gt=timezone.now() - TOGETHER)
    if (is_providers and fault != Fault.UNKNOWN) or _are_unrelated(alike, fault, words):
        _pause_the_club(mail, words, alike)
    elif fault == Fault.UNKNOWN and not status.startswith("4"):
        _give_up(mail, words, blames_recipient=True)
    else:
        _try_later(mail, words, blames_recipient=fault != Fault.UNTRUSTED)
    return None


def _are_unrelated(alike: QuerySet[Bounce], fault: Fault, words: str) -> bool:
    """Whether so many recipients have failed alike that the cause must be the club's."""
    addresses = set(alike.values_list("address", flat=True))
    domains = {address.rpartition("@")[2] for address in addresses}
    status = replies.status_in(words)
    if fault == Fault.UNTRUSTED:  # That is about us, even if one large provider says it of all.
        return len(addresses) > 1
    if fault == Fault.UNKNOWN:  # RFC 3463 has class 7 for a policy, and others for the recipient.
        return len(domains) > 2 and status.startswith("5.7.")
    is_their_own = status.startswith("4") or any(f" {domain} " in words for domain in domains)
    return len(domains) > 1 or (len(addresses) > 2 and not is_their_own)


def _pause_the_club(mail: OutgoingMail, words: str, alike: QuerySet[Bounce]) -> None:
    setback = _setback(words)
    until = outages.note(mail, setback, is_proven=True)
    for each in alike.select_related("mail"):
        flags = AddressFlag.objects.filter(address=each.address, since__gte=each.at)
        flags.filter(kind=bouncing.BOUNCING).delete()
        if each.mail == mail or each.mail.status == Status.FAILED:
            _send_again(each.mail, setback, until, refused_since=None)


def _try_later(mail: OutgoingMail, words: str, *, blames_recipient: bool) -> None:
    """Only this mail waits, and its player's clock with it."""
    now = timezone.now()
    since = mail.refused_since or now
    until = now + max(LONGEST_RETRY, now - since)
    if now - since > GIVE_UP_A_5XX_AFTER or not _send_again(mail, _setback(words), until, since):
        _give_up(mail, words, blames_recipient=blames_recipient)


def _send_again(
    mail: OutgoingMail, setback: Setback, until: datetime, refused_since: datetime | None
) -> bool:
    """Returns False if its words are gone, and so it has failed."""
    row = OutgoingMail.objects.filter(pk=mail.pk).exclude(status=Status.WAITING)
    is_fresh = mail.sent_at is None or timezone.now() - mail.sent_at < RETURNABLE
    if not (is_fresh and (mail.holder_id or mail.memo)):
        row.update(status=Status.FAILED, error=ascii(setback.error))
        return False
    row.update(
        status=Status.WAITING,
        sent_at=None,
        due_at=until,
        refused_since=refused_since,
        error=ascii(setback.error),
        needs_pictures=settings.TURNPOST_PICTURES and mail.game_id is not None,
    )
    return True


def _give_up(mail: OutgoingMail, words: str, *, blames_recipient: bool) -> None:
    """A flag puts the address on the moderators' list. Without one, the mail itself is listed."""
    is_listed = not (blames_recipient or mail.is_for_stranger)
    sent = OutgoingMail.objects.filter(pk=mail.pk, status=Status.SENT)
    sent.update(
        status=Status.FAILED, error=ascii(_setback(words).error), is_dismissed=not is_listed
    )
    if blames_recipient:
        bouncing.flag(mail, mail.address, words)


def _setback(words: str) -> Setback:
    return Setback.of(Returned(550, words.removeprefix("550").strip(" -").encode()))
