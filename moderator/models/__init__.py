from moderator.models.incoming import IncomingMail
from moderator.models.mailbox import MailboxMail
from moderator.models.outgoing import OutgoingMail

__all__ = ["IncomingMail", "MailboxMail", "OutgoingMail"]
