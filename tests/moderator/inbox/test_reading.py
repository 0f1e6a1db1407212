from email import message_from_bytes
from email.message import EmailMessage

import pytest
from hypothesis import given
from hypothesis import strategies as st

from games.rules.refusal import Refusal
from games.rules.registry import TITLES
from moderator.inbox import reading
from moderator.inbox.letter import Letter


def read(body, subtype="plain", title="bus", **options):
    message = EmailMessage()
    message.set_content(body, subtype, **options)
    return reading.read(message_from_bytes(message.as_bytes()), TITLES[title], ["Don", "Line"])


@pytest.mark.parametrize(
    "body",
    [
        "line 15-16\npass\n\nOn Monday, T <t@club.example> wrote:\n> action bus",
        "> action bus\n\nline 15-16; pass",
        "line 15-16\n >> action bus\npass\n-- \naction bus",
        "1. line 15-16\n2) pass",
        "- line\xa015\u201316\n\u2022 pa\u200bss",
        "line 15-16\npass\n-----Original Message-----\naction bus",
        "line 15-16\npass\nFrom: Turnpost <t@club.example>\naction bus",
    ],
)
def test_only_the_senders_own_lines_are_read(body):
    assert read(body) == reading.Reading(["line 15-16", "pass"], [])


def test_a_mail_with_only_html():
    html = "<style>pass</style><div>line <b>15</b>-16<br>pass</div><blockquote>action bus"

    assert read(html, "html").orders == ["line 15-16", "pass"]


def test_flowed_lines_are_rejoined():
    body = "line 15-16 \n22\npass\n"

    assert read(body, params={"format": "flowed"}).orders == ["line 15-16 22", "pass"]


def test_attachments_are_not_read():
    message = EmailMessage()
    message.set_content("pass")
    message.add_attachment("action bus", filename="notes.txt")
    message.add_attachment(b"\xff\xd8", "image", "jpeg")

    assert reading.read(message, TITLES["bus"]).orders == ["pass"]


@pytest.mark.parametrize(
    ("title", "line"),
    [
        *(("bus", line) for line in ("biuld pub 15", "build pub", "pub 15", "action vrom", "pas")),
        *(("bus", line) for line in ("vroom", "line 15-16?", "3 passengers at 11", "15-16")),
        *(("bus-cards", line) for line in ("keep", "take red-bleu", "drve 7-10", "swap 3")),
    ],
)
def test_a_slip_is_passed_on_to_be_refused_and_never_skipped(title, line):
    assert read(line, title=title).orders == [line]


@pytest.mark.parametrize("title", ["bus", "bus-cards"])
@pytest.mark.parametrize(
    "line",
    [
        "Sorry for the 2 day wait",
        "Take care,",
        "Take your time everyone",
        "Pass my regards to Ben",
        "Sent from my iPhone",
        "Office: 020 7946 0000",
        "Don",
        "Line",
    ],
)
def test_chat_is_ignored(title, line):
    assert read(line, title=title).orders == []


@pytest.mark.parametrize("body", ["hi\n" * 201, "> quoted\n" * 60_000], ids=["lines", "size"])
def test_a_mail_past_the_limits_is_refused(body):
    with pytest.raises(Refusal, match="Mail too long"):
        read(body)


PIECES = [
    b"Content-Type: multipart/mixed; boundary=b\n",
    b"Content-Type: text/html; charset=",
    b"Content-Type: text/plain; format=flowed; charset*=",
    b"Content-Transfer-Encoding: base64\n",
    *(b"From: ", b"Subject: =?x?b?", b"Message-ID: <", b"\n\n", b"\n--b\n", b"idna", b"pass\n"),
]


@given(st.lists(st.sampled_from(PIECES) | st.binary(max_size=12), max_size=12).map(b"".join))
def test_no_bytes_crash_the_reader(raw):
    letter = Letter.open(raw, "ann@example.org", "turns@turnpost.localhost")
    read = reading.read(letter.message, TITLES["bus"])

    assert letter.is_automatic in (True, False)
    assert all(text.isprintable() for text in (letter.sender, letter.message_id, letter.token))
    assert all(line.isprintable() for line in read.orders + read.ignored)
