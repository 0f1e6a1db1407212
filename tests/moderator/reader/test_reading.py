import json
import textwrap
from email import message_from_bytes
from email.message import EmailMessage

import pytest

from games.rules.registry import TITLES
from moderator.reader import mime, reading
from moderator.reader.sorting import Reading

RAILS = "18chesapeake"


def read(body, subtype="plain", title="bus", **options):
    message = EmailMessage()
    message.set_content(body, subtype, **options)
    return reading.read(
        message_from_bytes(message.as_bytes()), TITLES[title].grammar, ["Don", "Line"]
    )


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
        "line 15-16\npass\n\nOn 4 Jan 2027 at 09:15, The Club <t@club.example>\nwrote:\n> done",
        "*line 15-16*\n(2) pass.\n\nSent from my iPhone\n| action bus",
        "line 15-16\n-- \nAnn\n\nOn 4/1/2027 9:15, Club wrote:\n> action bus\npass",
    ],
)
def test_only_the_senders_own_lines_are_read(body):
    assert read(body).orders == ["line 15-16", "pass"]


@pytest.mark.parametrize(
    "header",
    [
        "Lähettäjä: Klubi\nLähetetty: 4.1.2027 9.15\nAihe: Bus",
        "보낸 사람: Club <t@club.example>\n보낸 날짜: 2027년 1월 4일",
        "*От:* Club [mailto:t@club.example]\n*Тема:* Bus",
        "-------- Wiadomość oryginalna --------\nOd: Klub\nData: 04.01.2027",
        "4 Oca 2027 Pzt 09:15 tarihinde Club <t@club.example> şunu yazdı:",
        "Op ma 4 jan 2027 om 09:15 schreef De Dinsdagclub <\nt@club.example>:",
        "Club wrote:",
        "---- Club wrote ----",
        "Von: Klub\nGesendet: Montag\nAn: Ann",
        "Club <t@club.example>\n04/01/2027 09:15\n\nTo\nAnn",
        ">>> Club <t@club.example> 01/04/27 9:15 AM >>>",
    ],
)
def test_a_quote_with_no_marks_is_dropped_in_any_language(header):
    assert read(f"pass\n{header}\n\naction bus").orders == ["pass"]


@pytest.mark.parametrize(
    "chat",
    [
        "Here is what I wrote:",
        "As I wrote on the train:",
        "--- my orders ---",
        "PS: hi\nNB: back at 10:30\nAlso: sorry",
    ],
)
def test_chat_that_looks_a_little_like_such_a_header_hides_no_order(chat):
    assert read(f"{chat}\npass").orders == ["pass"]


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

    assert reading.read(message, TITLES["bus"].grammar).orders == ["pass"]


@pytest.mark.parametrize(
    ("title", "line"),
    [
        *(("bus", line) for line in ("biuld pub 15", "build pub", "pub 15", "action vrom", "pas")),
        *(("bus", line) for line in ("vroom", "line 15-16?", "3 passengers at 11", "15-16")),
        *(("bus-cards", line) for line in ("keep", "take red-bleu", "drve 7-10", "swap 3")),
        (RAILS, "sel PRR 2"),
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


@pytest.mark.parametrize(
    "html",
    [
        "<p>pass</p><p><s>action bus</s></p><p style='display:none'>action bus</p>",
        "<blockquote style='margin:0 0 0 40px;border:none'>pass</blockquote>",
        "<div style='white-space:pre-wrap'>Hi\npass</div><div class=yahoo_quoted>action bus</div>",
        "pass<div id=x_divRplyFwdMsg>Club</div><div>action bus</div>",
        "<div class=gmail_quote><blockquote>action bus</blockquote>pass</div>",
        "<table><tr><td>pass</td></tr></table><!-- action bus -->",
    ],
)
def test_html_is_read_as_its_writer_saw_it(html):
    assert read(html, "html").orders == ["pass"]


def test_a_quote_that_only_the_text_part_marks_is_still_a_quote():
    message = EmailMessage()
    message.set_content("pass\n> action bus")
    message.add_alternative("<p>pass</p><div class=unheard-of>action bus</div>", "html")

    assert reading.read(message, TITLES["bus"].grammar).orders == ["pass"]


@pytest.mark.parametrize(
    ("written", "label"),
    [
        *(("utf-8", label) for label in ("iso-8859-1", "us-ascii", "x-none", "idna")),
        *(("cp1252", label) for label in ("utf-8", "iso-8859-1", "us-ascii")),
        ("utf-16", "utf-8"),
        ("utf-16-le", "utf-16"),
        ("gb18030", "gb2312"),
    ],
)
def test_text_is_read_under_the_labels_that_mail_apps_give_it(written, label):
    message = EmailMessage()
    message.set_content(
        "line 15\u201316".encode(written), "text", "plain", params={"charset": label}
    )

    assert reading.read(message, TITLES["bus"].grammar).orders == ["line 15-16"]


def test_spaces_that_a_relay_adds_to_lines_change_nothing():
    raw = b"Content-Transfer-Encoding: quoted-printable \n\nline 15=E2=80= \n=9316 \n"

    assert reading.read(mime.parse(raw), TITLES["bus"].grammar).orders == ["line 15-16"]


@pytest.mark.parametrize("dropped", ["text/html", "text/plain"])
def test_either_part_of_a_sample_mail_is_read_right_by_itself(shared, dropped):
    folder = shared / "mail" / "replies"
    for name, wanted in json.loads((folder / "expected.json").read_text()).items():
        message = mime.parse((folder / name).read_bytes())
        has_both = all(mime.body(message, subtype) for subtype in ("plain", "html"))
        if wanted["kind"] == "personal" and has_both and "run-together" not in name:
            for part in message.walk():
                if part.get_content_type() == dropped:
                    part.set_type("application/octet-stream")
            got = reading.read(message, TITLES[RAILS].grammar)
            assert (name, got.orders, got.unclear) == (name, wanted["orders"], [])


ROUTES = "run 5 J4-I5-H6-G7-F8-E9-D8-C7-B6, 4 H6-H4-G3-F2-E3-D2-C3-B2, 3 K3-J2-I3-H4-G5-F6, 2 F2-G3"


@pytest.mark.parametrize("width", range(68, 79))
@pytest.mark.parametrize("at_hyphens", [False, True])
def test_a_wrapped_line_is_put_back_together(width, at_hyphens):
    orders = ["lay F8 X1 r2", ROUTES, "pay", "train 3 from PRR 150", "token H6 SW", "done"]
    wrapped = textwrap.fill("; ".join(orders), width, break_on_hyphens=at_hyphens)

    assert read(wrapped, title=RAILS) == Reading(orders)


def test_an_order_below_a_full_line_is_clear_if_no_app_can_have_wrapped_it():
    full = "I thought about this for a long time and here is what I came up with"

    assert read(f"{full}\npass").unclear == ["pass"]
    assert read(f"{full}<br>pass", "html").unclear == []
    assert read(f"> {full}\npass").unclear == []


def test_a_heading_that_names_a_company_is_passed_on_with_its_order():
    got = read("Hello:\nFor B&O:\n- run\n- pay", title=RAILS)

    assert (got.orders, got.submission) == (["run", "pay"], ["For B&O: run", "pay"])
    assert got.ignored == ["Hello:"]


@pytest.mark.parametrize(
    ("text", "commands", "orders"),
    [
        ("Status please", ["status"], []),
        ('"help"', ["help"], []),
        ("pass; say Sorry; pass is all I have", ["say Sorry; pass is all I have"], ["pass"]),
        ("Try: line 15-16; pass", ["try"], ["line 15-16", "pass"]),
        ("Mail turn.\nTime zone New York", ["mail turn", "timezone New York"], []),
        (f"say {'ha ' * 21}ha\nand so on", [f"say {'ha ' * 22}and so on"], []),
        ("Moderator:\nI am stuck.\n\nWhy?", ["moderator I am stuck. Why?"], []),
        ("try something new\npass", ["try"], ["pass"]),
        (f"{'ha ' * 20}I must\nsay I am sorry\nModerator of the club", [], []),
        ("Try to catch me!\nName your price!\nHelp yourself", [], []),
        ("Note that Ben bluffs\nHi all, undo. Sorry!", ["note that Ben bluffs", "undo"], []),
        ("nudge later\naway until May, so hold this", [], []),
        ("Name: Ann Lee\nModerator\nNOTE: This email is confidential", [], []),
    ],
)
def test_commands_are_told_from_chat(text, commands, orders):
    got = read(text)

    assert (list(map(str, got.commands)), got.orders) == (commands, orders)


def test_a_signature_is_no_order_or_command_but_its_words_are_kept():
    html = "<div>pass</div><div class=gmail_signature>Ann<br>resign</div>"

    for got in (read("pass\n-- \nAnn\nresign"), read(html, "html")):
        assert (got.orders, got.commands, got.asides) == (["pass"], [], ["Ann", "resign"])


@pytest.mark.parametrize("rest", ["", "<blockquote>line 15-16</blockquote>"])
def test_struck_out_text_is_no_order_though_the_text_part_has_it(rest):
    message = EmailMessage()
    message.set_content("pass\nline 15-16")
    message.add_alternative(f"<p><s>pass</s></p>{rest}", "html")

    assert "pass" not in reading.read(message, TITLES["bus"].grammar).lines


@pytest.mark.parametrize(
    ("html", "orders"),
    [
        ("<blockquote>pass</blockquote><div id=divRplyFwdMsg>Club</div>action bus", ["pass"]),
        ("<blockquote>pass</blockquote><blockquote type=cite>action bus</blockquote>", ["pass"]),
        ("Club wrote:<blockquote>action bus</blockquote>pass", ["pass"]),
    ],
)
def test_an_indent_above_the_quote_is_the_senders_own(html, orders):
    assert read(html, "html").orders == orders


@pytest.mark.parametrize("body", ["line%2015-16%0D%0Apass%0D%0A", "line 15-16%0Apass\n\nAnn"])
def test_a_tap_that_the_app_left_encoded_is_decoded(body):
    assert read(body).orders == ["line 15-16", "pass"]
