"""The players' side of the mail: a real SMTP server that keeps what it gets, and their replies."""

import os
import socket
from contextlib import suppress
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from itertools import cycle
from urllib.parse import parse_qs, unquote, urlsplit

from aiosmtpd.controller import Controller
from selectolax.lexbor import LexborHTMLParser

CLUB = "turns@turnpost.localhost"


# Below those that the system hands out, and apart for each test process, so none is taken twice.
_PORTS = cycle(range(first := 10_000 + os.getpid() % 100 * 200, first + 200))


def free_port():
    for port in _PORTS:
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    return None


def address(name):
    return f"{name.lower()}@example.org"


def text_of(mail):
    return mail.get_body(("plain",)).get_content().replace("\r\n", "\n")


def prose_of(mail):
    """The text with its line breaks undone."""
    return " ".join(text_of(mail).split())


def html_of(mail):
    return mail.get_body(("html",)).get_content()


def links(mail):
    return [a.attrs["href"] for a in LexborHTMLParser(html_of(mail)).css('a[href^="mailto:"]')]


def taps(mail):
    """What each of a mail's links would write."""
    return [parse_qs(urlsplit(link).query)["body"][0].strip() for link in links(mail)]


def tapped(mail, link):
    """The mail that a phone makes of a link."""
    target, reply = urlsplit(link), EmailMessage()
    fields = parse_qs(target.query)
    reply["From"], reply["To"] = mail["To"], unquote(target.path)
    reply["Subject"], reply["Message-ID"] = fields["subject"][0], make_msgid(domain="example.org")
    reply.set_content(fields["body"][0])
    return reply


def picture_names(mail):
    return [part.get_filename() for part in mail.walk() if part.get_content_maintype() == "image"]


def kind(mail):
    return mail["X-Turnpost-Kind"]


def reply_to(mail, text, **headers):
    """A reply as a mail app writes it. A header given as None is left out."""
    reply = EmailMessage()
    usual = {
        "From": mail["To"],
        "To": mail["Reply-To"],
        "Subject": f"Re: {mail['Subject']}",
        "Date": formatdate(),
        "Message-ID": make_msgid(domain="example.org"),
        "In-Reply-To": mail["Message-ID"],
        "References": f"{mail.get('References', '')} {mail['Message-ID']}".strip(),
    }
    for name, value in (usual | {k.replace("_", "-"): v for k, v in headers.items()}).items():
        if value is not None:
            reply[name] = value
    quoted = "".join(f"> {line}\n" for line in text_of(mail).splitlines())
    reply.set_content(f"{text}\n\nOn Monday, {mail['From']} wrote:\n{quoted}")
    return reply


def letter(sender, text, subject="Hello", **headers):
    """A new mail to the club's plain address."""
    mail = EmailMessage()
    mail["From"], mail["To"], mail["Subject"] = sender, CLUB, subject
    mail["Date"], mail["Message-ID"] = formatdate(), make_msgid(domain="example.org")
    for name, value in headers.items():
        mail[name.replace("_", "-")] = value
    mail.set_content(text)
    return mail


def recipient(mail):
    return mail["To"].addresses[0].addr_spec


class PostOffice:
    def __init__(self, **server_options):
        self.port = free_port()
        self.forwards = {}  # What else takes the mail of an address, given it raw.
        self.mails = []
        self.refusals = {}  # The SMTP answer for an address.
        self._server = Controller(
            self, "127.0.0.1", self.port, server_hostname="example.org", **server_options
        )

    def __enter__(self):
        self._server.start()
        return self

    def __exit__(self, *_):
        self._server.stop()

    async def handle_RCPT(self, server, session, envelope, recipient, options):  # noqa: N802
        if recipient in self.refusals:
            return self.refusals[recipient]
        envelope.rcpt_tos.append(recipient)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        for recipient in set(envelope.rcpt_tos) & set(self.forwards):
            self.forwards[recipient](envelope.content)
        self.mails.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"

    def to(self, name):
        return [m for m in self.mails if recipient(m) == address(name)]
