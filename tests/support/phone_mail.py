"""A mail as a phone shows it."""

import base64
from email import message_from_bytes, policy
from typing import NamedTuple

SCREEN = {"width": 390, "height": 700}


class Measure(NamedTuple):
    screens: float
    kilobytes: float
    first_tap: float  # In screens from the top.


def show(page, raw, *, with_pictures=True):
    mail = message_from_bytes(raw, policy=policy.default)
    html = mail.get_body(("html",)).get_content()
    for part in mail.walk():
        if part["Content-ID"]:
            data = base64.b64encode(part.get_content()).decode() if with_pictures else ""
            html = html.replace(
                f"cid:{part['Content-ID'].strip('<>')}", f"data:image/png;base64,{data}"
            )
    page.set_viewport_size(SCREEN)
    page.set_content(html)


def measure(page, raw):
    show(page, raw)
    height, tap = page.evaluate(
        """[document.body.offsetHeight,
            document.querySelector("a[href^=mailto]")?.getBoundingClientRect().top ?? 0]"""
    )
    return Measure(height / SCREEN["height"], len(raw) / 1000, tap / SCREEN["height"])
