"""What a player's mail app would do with one of our mails: show it, and reply to it."""

import base64
import smtplib
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from urllib.parse import parse_qs, urlencode, urlsplit

from django.conf import settings
from selectolax.lexbor import LexborHTMLParser


class OpenedMail:
    def __init__(self, raw: bytes) -> None:
        self._message = message_from_bytes(raw, policy=policy.default)

    @property
    def text(self) -> str:
        return self._body("plain")

    def html(self, reply_page: str) -> str:
        """The HTML part with its pictures inlined. Tap-to-reply links fill in the page's form."""
        tree = LexborHTMLParser(self._body("html"))
        pictures = {
            f"cid:{part['Content-ID'].strip('<>')}": base64.b64encode(part.get_content()).decode()
            for part in self._message.walk()
            if part["Content-ID"]
        }
        for image in tree.css("img"):
            image.attrs["src"] = f"data:image/png;base64,{pictures[image.attrs['src'] or '']}"
        for link in tree.css("a"):
            link.attrs["target"] = "_top"
            target = urlsplit(link.attrs["href"] or "")
            if target.scheme == "mailto":
                orders = parse_qs(target.query)["body"][0]
                link.attrs["href"] = f"{reply_page}?{urlencode({'text': orders})}"
        return tree.html or ""

    def send_reply(self, text: str) -> None:
        """Answer through the real SMTP listener, quoting the mail."""
        original, reply = self._message, EmailMessage()
        reply["From"], reply["To"] = original["To"], original["Reply-To"]
        reply["Subject"] = f"Re: {original['Subject']}"
        reply["Date"], reply["Message-ID"] = formatdate(), make_msgid(domain="turnpost.localhost")
        reply["In-Reply-To"] = reply["References"] = original["Message-ID"]
        quoted = "".join(f"> {line}\n" for line in self.text.splitlines())
        reply.set_content(f"{text}\n\n{original['From']} wrote:\n{quoted}")
        host, port = settings.TURNPOST_SMTP.local
        with smtplib.SMTP(host, port, local_hostname="localhost", timeout=10) as smtp:
            smtp.send_message(reply)

    def _body(self, subtype: str) -> str:
        part = self._message.get_body((subtype,))
        return str(part.get_content()) if part else ""
