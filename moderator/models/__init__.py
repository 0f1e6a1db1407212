from moderator.models.flag import AddressFlag
from moderator.models.incoming import IncomingMail, MailboxCursor
from moderator.models.mailbox import MailboxMail
from moderator.models.outgoing import OutgoingMail
from moderator.models.proposal import Proposal
from moderator.models.question import Question
from moderator.models.words import Note, Talk

__all__ = [
    "AddressFlag",
    "IncomingMail",
    "MailboxCursor",
    "MailboxMail",
    "Note",
    "OutgoingMail",
    "Proposal",
    "Question",
    "Talk",
]
