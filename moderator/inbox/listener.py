"""The SMTP and LMTP listeners. They accept only the club's mail, and store it before saying 250."""

import asyncio
import logging
from typing import AnyStr

from aiosmtpd.controller import Controller
from aiosmtpd.lmtp import LMTP
from aiosmtpd.smtp import SMTP, Envelope, Session
from django.db import close_old_connections

from moderator.inbox import handling
from moderator.reader.mime import MAX_BYTES
from moderator.transport import addresses

MAX_RECIPIENTS = 10

logger = logging.getLogger(__name__)


class _Server(SMTP):
    line_length_limit = 1_000_000  # RFC 5321 says 1,000, which some mail apps ignore in HTML.


class _LocalServer(_Server, LMTP):
    """After the data, LMTP wants an answer for each recipient, and aiosmtpd gives only one."""

    _answers_owed = 1

    async def push(self, status: AnyStr) -> None:
        for _ in range(self._answers_owed):
            await super().push(status)
        begins_data = status[:3] in ("354", b"354")
        self._answers_owed = len(self.envelope.rcpt_tos) if begins_data and self.envelope else 1


class _Handler:
    async def handle_RCPT(  # noqa: N802
        self, server: SMTP, session: Session, envelope: Envelope, address: str, options: list[str]
    ) -> str:
        # Any token is accepted here, or the answer would tell a guesser which ones are live.
        if not addresses.is_ours(address):
            return "550 5.7.1 No such address here, and no relaying"
        if len(envelope.rcpt_tos) >= MAX_RECIPIENTS:
            return "452 4.5.3 Too many recipients"
        envelope.rcpt_tos.append(address)
        return "250 2.1.5 OK"

    async def handle_DATA(self, server: SMTP, session: Session, envelope: Envelope) -> str:  # noqa: N802
        await asyncio.to_thread(_store, envelope)
        return "250 2.0.0 Stored"

    async def handle_exception(self, error: Exception) -> str:
        """aiosmtpd's own answer is 500, which would make the sender give up."""
        logger.error("Could not store a mail, so its sender will try again: %r", error)
        return "451 4.3.0 Cannot store mail just now, try again later"


def _store(envelope: Envelope) -> None:
    close_old_connections()  # Django does this before and after each request too.
    try:
        return_path = (envelope.mail_from or "").strip("<>")
        handling.receive(return_path, envelope.rcpt_tos, envelope.original_content or b"")
    finally:
        close_old_connections()


class Listener(Controller):
    def __init__(self, host: str, port: int, *, lmtp: bool = False) -> None:
        self._server_class = _LocalServer if lmtp else _Server
        super().__init__(
            _Handler(),
            hostname=host,
            port=port,
            server_hostname=addresses.domain(),
            ident="Turnpost",
            data_size_limit=MAX_BYTES,
        )

    def factory(self) -> SMTP:
        return self._server_class(self.handler, **self.SMTP_kwargs)
