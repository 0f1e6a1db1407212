"""Mail that nobody asked for, to the club's address and to made-up tags."""

import smtplib
import threading
from contextlib import suppress

from tests.support.post import CLUB, letter

SENDER = "offers@spam.example"
MAILS = 30


def flood(port: int) -> None:
    threading.Thread(target=_send, args=[port], daemon=True).start()


def _send(port: int) -> None:
    with suppress(OSError), smtplib.SMTP("127.0.0.1", port, "spam.example", 60) as smtp:
        for number in range(MAILS):
            mail = letter(SENDER, f"Offer {number} ends soon.")
            mail.add_attachment(bytes(200_000), "image", "jpeg")
            tags = [CLUB.replace("@", f"+tag{each}@") for each in range(10)]
            smtp.send_message(mail, SENDER, tags if number % 2 else [CLUB])
