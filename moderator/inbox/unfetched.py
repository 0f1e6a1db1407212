"""Mail that an IMAP server will not hand over. It holds up no other, and is never forgotten."""

import logging
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from moderator.models import MailboxCursor, UnfetchedMail
from moderator.outbox import memos
from moderator.transport import replies

LONGEST_RETRY = timedelta(hours=1)
QUIET = timedelta(hours=6)  # A sick server may refuse every mail.
REMEDY = (
    "Later mail is read as usual. Open the club's mailbox in a browser, and look at what came "
    "then. If it is a move, ask its player to send it again. Deleting it there ends the tries."
)

logger = logging.getLogger(__name__)


@transaction.atomic
def note(cursor: MailboxCursor, uid: int, error: Exception) -> None:
    now, said = timezone.now(), replies.fit_to_show(str(error))
    mail, _ = UnfetchedMail.objects.select_for_update().get_or_create(cursor=cursor, uid=uid)
    mail.tries, mail.said = mail.tries + 1, said
    if mail.tries >= UnfetchedMail.PATIENCE:
        mail.due_at = now + min(now - mail.since + timedelta(minutes=1), LONGEST_RETRY)
    logger.warning("Cannot fetch %s, and will try again: %s", mail, said)
    lately = UnfetchedMail.objects.reported().filter(since__gt=now - QUIET)
    if mail.tries == UnfetchedMail.PATIENCE and not lately.exists():
        memo = memos.Memo("A mail to the club cannot be read", [described(mail), REMEDY])
        memos.tell_moderators(memo)
    mail.save()


def described(mail: UnfetchedMail) -> str:
    return (
        f"The provider will not hand over a mail in {mail.cursor}, which was first seen on "
        f'{timezone.localtime(mail.since):%-d %B at %H:%M}. It says "{mail.said}".'
    )
