"""Handles replies to mail that the club has forgotten, because it was restored from a backup."""

import re

from games.models import Restore
from moderator import members
from moderator.inbox.letter import Letter
from moderator.models import IncomingMail, OutgoingMail
from moderator.outbox import memos
from moderator.outbox.memos import Memo
from moderator.transport import addresses


def is_answer_to_lost_mail(letter: Letter) -> bool:
    """Whether a member has answered, soon after a restore, with a token that we never stored."""
    member = members.with_address(letter.sender)
    return bool(
        re.fullmatch(addresses.TOKEN, letter.token)
        and member
        and member.is_active
        and Restore.objects.recent().exists()
        and not OutgoingMail.objects.filter(token=letter.token).exists()
    )


def refuse(mail: IncomingMail, letter: Letter) -> IncomingMail.Outcome:
    """The answer goes to the member's own address, so it tells a forger nothing."""
    paragraphs = [
        "The club was restored from a backup, and you have answered a mail that was sent after "
        "that backup was made. The position that it showed is lost, so nothing was played.",
        'Reply "games" to see where each of your games stands now.',
    ]
    memo = Memo(
        "Your reply was for a position that is gone", paragraphs, message_id=letter.message_id
    )
    mail.answer = memos.send(letter.sender, memo)
    return IncomingMail.Outcome.REFUSED
