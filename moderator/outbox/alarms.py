"""Telling the moderators that something was set aside, because of a fault in Turnpost itself."""

from datetime import timedelta

from django.utils import timezone

from moderator.models import OutgoingMail
from moderator.outbox import memos, page_links

QUIET = timedelta(hours=6)  # One bug may hit many mails, including the alarm itself.


def sound(what: str, page: str, row_id: int) -> None:
    """Mails the moderators, at most once in `QUIET`. `page` names the row's page in the panel."""
    alarms = OutgoingMail.objects.filter(kind=OutgoingMail.Kind.ALARM)
    if alarms.filter(created_at__gt=timezone.now() - QUIET).exists():
        return
    paragraphs = [
        what,
        "The fault is Turnpost's, and its log has the details. All other play goes on.",
        page_links.in_the_panel("To see to it", page, row_id),
        "Anything else that is set aside in the next hours is shown only in the panel.",
    ]
    memo = memos.Memo("Something was set aside for you", paragraphs)
    memos.tell_moderators(memo, kind=OutgoingMail.Kind.ALARM)
