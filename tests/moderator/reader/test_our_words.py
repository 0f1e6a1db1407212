"""Our own mail, however an app quotes it, is never taken for the player's."""

import textwrap
from email.message import EmailMessage

import pytest
from selectolax.lexbor import LexborHTMLParser

from moderator.models import OutgoingMail
from moderator.reader import our_words, reading
from tests.support.post import html_of, text_of
from tests.support.railways import AUCTION, HEADER, OPERATING, PHASE_3
from tests.support.records import BUS, CARDS

ATTRIBUTION = "On 4 Jan 2027 at 09:15, Club <club@example.org> wrote:"


def replies_to(mail):
    page = LexborHTMLParser(html_of(mail)).body
    rewrapped = [part for line in text_of(mail).splitlines() for part in textwrap.wrap(line, 40)]
    links = LexborHTMLParser(html_of(mail).replace("</a>", " &lt;mailto:a@example.org&gt;</a>"))
    for subtype, quote in [
        ("plain", "".join(f"> {line}\n" for line in rewrapped)),
        ("plain", text_of(mail)),
        ("plain", page.text(separator="\n")),
        ("plain", links.body.text()),
        ("html", f"<blockquote type=cite>{page.html}</blockquote>"),
    ]:
        reply = EmailMessage()
        top = f"pass\n\n{ATTRIBUTION}\n" if subtype == "plain" else "<p>pass</p>"
        reply.set_content(top + quote, subtype)
        yield reply


@pytest.mark.parametrize(
    "record",
    [
        BUS,
        CARDS + "Ann: start 1; take 1\nBen: start 7; take 1\n",
        HEADER,
        HEADER + AUCTION,
        OPERATING,
        PHASE_3,
    ],
    ids=range(6),
)
def test_no_line_of_our_own_mail_looks_foreign(club, record):
    title = club.start(record).rules
    words = bytes(OutgoingMail.objects.get(kind="turn").words)

    for reply in replies_to(club.latest("Ann")):
        cut = reading.read(reply, title.grammar).cut

        assert len(cut) > 10
        assert our_words.typed_into(cut, words, title.grammar) == []
