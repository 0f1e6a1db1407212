"""Guesses a mail's sender from its header. The guess only orders the work, and proves nothing."""

from moderator import members
from moderator.inbox.letter import Letter
from moderator.models import IncomingMail, OutgoingMail
from moderator.reader import mime

STRANGER = 0


def player_id(raw: bytes, recipient: str) -> int:
    """Returns the player who holds the mail's reply token, or else the owner of its address."""
    try:
        letter = Letter(raw, mime.parse_headers(raw), "", recipient, is_whole=False)
        token, sender = map(_if_printable, (letter.token, letter.sender))
    except Exception:  # The mail must still be stored. Its worker will report the error.
        return STRANGER
    holders = OutgoingMail.objects.filter(token=token).values_list("holder__player", "address")
    holder, address = next(iter(holders), (None, sender))
    if holder is None and (member := members.with_address(address)):
        return member.pk
    return holder or STRANGER


def identify_waiting() -> None:
    """Fills in the sender of waiting mail that an earlier release stored without one."""
    unknown = IncomingMail.objects.filter(outcome=IncomingMail.Outcome.WAITING, player_id=None)
    for pk in list(unknown.values_list("pk", flat=True)):
        for raw, recipient in unknown.filter(pk=pk).values_list("raw", "recipient"):
            unknown.filter(pk=pk).update(player_id=player_id(bytes(raw), recipient))


def _if_printable(text: str) -> str:
    """PostgreSQL refuses a query that has a null character in it."""
    return text if text.isprintable() else ""
