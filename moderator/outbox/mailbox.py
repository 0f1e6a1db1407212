"""The mail backend without EMAIL_URL: mail lands in the built-in mailbox."""

from collections.abc import Sequence
from email.utils import parseaddr

from django.core.mail import EmailMessage
from django.core.mail.backends.base import BaseEmailBackend

from moderator.models import MailboxMail


class Backend(BaseEmailBackend):
    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        for message in email_messages:
            for recipient in message.recipients():
                MailboxMail.objects.create(
                    recipient=parseaddr(recipient)[1],
                    game_id=message.extra_headers.get("X-Turnpost-Game"),
                    subject=str(message.subject),
                    preview=str(message.body).partition("\n")[0],
                    raw=message.message().as_bytes(),
                )
        return len(email_messages)
