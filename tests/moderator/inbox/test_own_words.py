"""Replies in players' own words, by mail and in the order box."""

import json
from email.message import EmailMessage
from io import StringIO

import pytest
from django.core.management import call_command

from moderator.models import Proposal, StandingOrder
from tests.support import pages
from tests.support.post import html_of, kind, prose_of, reply_to, text_of
from tests.support.railways import AUCTION, HEADER, OPERATING, PHASE_3
from tests.support.records import BUS, CARDS

UNSURE = "A pub on 15 and a house on 16, I guess"
MEANT = ["build pub 15", "build home 16"]


def test_sure_words_are_played_at_once(club):
    club.start(BUS)

    club.reply("Ann", "Hello!\n\nA pub on 15 and a house on 16 please")

    assert club.orders == MEANT


@pytest.mark.parametrize(
    "yes", ["Yes", "OK deal", "sure, go ahead", "Hi,\nyes please\n\nAnn", "\N{THUMBS UP SIGN}"]
)
def test_unsure_words_are_read_back_briefly_and_played_on_a_yes(club, yes):
    club.start(BUS)

    (asked,) = club.reply("Ann", UNSURE)

    assert kind(asked) == "ask"
    assert 'I read this as "build pub 15, then build home 16"' in prose_of(asked)
    assert "Ann built a pub at 15." in prose_of(asked)
    assert "body=yes" in html_of(asked)
    assert "Where things stand" not in text_of(asked)
    assert club.orders == []

    club.reply("Ann", yes)

    assert club.orders == MEANT


@pytest.mark.parametrize(
    "answer",
    [
        "no",
        "Yes?",
        "yes, but wait until Ben is back",
        "Not sure",
        "OK, I will think about it",
        "Yes I saw it",
    ],
)
def test_anything_short_of_a_yes_plays_nothing(club, answer):
    club.start(BUS)
    club.reply("Ann", UNSURE)

    club.reply("Ann", answer)

    assert club.orders == []


def test_a_no_with_a_correction_is_read_back_afresh(club):
    club.start(HEADER + AUCTION)
    club.reply("Ann", "I guess I'll start the B&O at 70")
    first = club.latest("Ann")

    club.reply("Ann", "No, I meant 80")
    club.receive(reply_to(first, "yes"))  # This answers the one that was replaced.
    assert len(club.orders) == 7
    club.reply("Ann", "yes")

    assert club.orders[7] == "par B&O 80"


def test_one_of_several_readings_is_chosen_by_its_letter(club):
    club.start(OPERATING)
    (asked,) = club.reply("Ann", "lay G7 8")
    second = prose_of(asked).partition("Reading B")[2].split('"')[1]

    club.reply("Ann", "B")

    assert club.game.rules.guide.spoken(club.orders[-1]) == second


def test_a_read_back_lapses_when_the_position_changes(club):
    game = club.start(BUS)
    (asked,) = club.reply("Ann", UNSURE)
    pages.post(pages.signed_in("Ann"), game, "orders", orders="build office 21")

    (answer,) = club.receive(reply_to(asked, "yes"))

    assert "has lapsed" in prose_of(answer)
    assert club.orders == ["build office 21"]


def test_a_read_back_shows_no_hidden_card_and_keeps_no_news_from_the_next_mail(club):
    club.start(CARDS)
    pages.post(pages.signed_in("Ben"), club.game, "talk", text="Good luck")

    (asked,) = club.reply("Ann", "Start on 1 and draw blind, I guess")

    assert "take deck" in prose_of(asked)
    assert "red-orange" not in text_of(asked) + html_of(asked)


def test_talk_is_not_scolded_and_is_passed_on_after_a_yes(club):
    game = club.start(BUS)

    for number in range(12):
        (answer,) = club.reply("Ben", f"Ann, that was a cheeky {'very ' * number}offer!")
    assert kind(answer) == "ask"
    assert "turn" not in prose_of(answer)
    club.reply("Ben", "yes please")

    assert game.talk.get().text.startswith("Ann, that was a cheeky very")
    assert "cheeky" in prose_of(club.latest("Ann"))


def test_chat_beside_a_command_is_only_listed_and_orders_beside_a_request_refuse_it(club):
    club.start(BUS)

    (answer,) = club.reply("Ann", "status\nLovely weather")
    assert 'were not shown "Lovely weather"' in prose_of(answer)
    assert "Where things stand" in prose_of(answer)
    (answer,) = club.reply("Ann", "end game\nbuild a pub on 15")
    assert "One thing at a time" in prose_of(answer)


def test_orders_out_of_turn_can_be_queued_with_a_yes(club):
    club.start(BUS)

    (answer,) = club.reply("Ben", "build pub 21\nbuild home 22")
    assert 'This would work: "auto next build pub 21, then build home 22"' in prose_of(answer)
    club.reply("Ben", "Yes")
    club.reply("Ann", "build pub 15 16")

    assert club.orders[2:] == ["build pub 21", "build home 22"]


@pytest.mark.parametrize(("answer", "order"), [("Yes", "accept"), ("no", "decline")])
def test_a_yes_or_a_no_answers_an_offer(club, answer, order):
    club.start(PHASE_3 + "Ann: buy P3 100\n")

    club.reply("Cy", answer)

    assert club.orders[-1] == order


@pytest.mark.parametrize(("answer", "left"), [("Sure, go ahead", 0), ("No.", 3)])
def test_a_yes_or_a_no_answers_a_request_to_undo(club, answer, left):
    game = club.start(BUS)
    club.reply("Ann", "build pub 15 16")
    club.reply("Ben", "build pub 21")
    club.reply("Ann", "undo")

    club.reply("Ben", answer)

    assert (len(club.orders), game.motions.count()) == (left, 0)


def test_a_standing_order_takes_own_words(club):
    club.start(HEADER + AUCTION)

    club.reply("Ben", "autopass")
    club.reply("Cy", "auto keep buying the Camden & Amboy until it floats")

    assert [each.text for each in StandingOrder.objects.order_by("pk")] == [
        "pass",
        "buy C&A ipo until it floats",
    ]


def test_a_standing_orders_fallback_is_played_if_it_cannot_be(club):
    club.start(HEADER + AUCTION)
    club.reply("Ben", "auto next par PRR 80, else par LV 80")

    club.reply("Ann", "par PRR 70")

    assert club.orders[-2:] == ["par PRR 70", "par LV 80"]
    assert "its fallback had to be played" in prose_of(club.latest("Ben"))


def test_an_order_typed_into_our_quoted_mail_is_not_lost(club):
    club.start(PHASE_3)
    reply = reply_to(club.latest("Ann"), "run\npay\ndone")
    lines = reply.get_content().splitlines()
    reply.set_content("\n".join([*lines[:9], "> token F8", *lines[9:]]))

    (asked,) = club.receive(reply)

    assert 'That leaves out "token F8"' in prose_of(asked)
    assert club.orders[-1] == "pass"


def test_words_below_an_unmarked_quote_hold_the_move_back(club):
    club.start(BUS)
    ours = club.latest("Ann")
    reply = reply_to(ours, "")
    header = "From: Club <club@example.org>\nSent: 4 January 2027 09:15\nTo: Ann"
    reply.set_content(f"build pub 15\n\n{header}\n\n{text_of(ours)}\nPS not yet")

    (asked,) = club.receive(reply)

    assert 'That leaves out "PS not yet".' in prose_of(asked)


def test_a_turn_with_a_gap_is_given_back_to_edit_and_takes_no_yes(club):
    club.start(PHASE_3)

    (refused,) = club.reply("Ann", "Run and pay. Then buy a 6 train and end my turn")
    club.reply("Ann", "yes")

    assert "body=run%0D%0Apay%0D%0A%3F%3F%3F" in html_of(refused)
    assert club.orders[-1] == "pass"


def test_an_order_below_a_signature_mark_is_not_lost(club):
    club.start(BUS)

    (asked,) = club.reply("Ann", "build pub 15\n-- \nAnn\nand build a house on 16")

    assert 'That leaves out "and build a house on 16"' in prose_of(asked)


def test_requests_to_the_club_take_own_words_and_games_works_anywhere(club):
    club.start(BUS)

    club.write("Ann", "Can we start a game of 18Chesapeake with ben@example.org?")
    club.reply("Ann", "OK, go ahead")
    club.write("Zoe", "Hi, I'd like to join please")

    assert Proposal.objects.get().title == "18chesapeake"
    assert 'asks for "join"' in prose_of(club.latest("Zoe"))
    assert "it is Ann's turn" in prose_of(club.reply("Cy", "games")[0])


@pytest.mark.django_db
def test_the_order_box_plays_sure_words_and_offers_a_reading_of_others():
    game, ann = pages.start(BUS), pages.signed_in("Ann")

    page = pages.post(ann, game, "orders", orders=UNSURE)
    assert pages.words(page, "#preview button[name=replace]") == "; ".join(MEANT)
    assert game.entries.count() == 1

    pages.post(ann, game, "orders", orders="A pub on 15 and a house on 16")
    assert [entry.payload["order"] for entry in game.entries.all()[1:]] == MEANT


@pytest.mark.django_db
def test_the_order_box_carries_out_talk_and_names_a_command_that_it_cannot():
    game, ann = pages.start(BUS), pages.signed_in("Ann")

    page = pages.post(ann, game, "orders", orders="build pub 15\nsay Lovely day\nresign")
    assert 'For "resign"' in page.text.replace("&quot;", '"')
    assert (game.entries.count(), game.talk.count()) == (1, 0)

    pages.post(ann, game, "orders", orders="build pub 15\nsay Lovely day")
    assert (game.entries.count(), game.talk.get().text) == (2, "Lovely day")


def test_read_mail_gives_the_verdict_after_a_record_with_no_database(tmp_path):
    (tmp_path / "record.txt").write_text(BUS)
    for number, text in enumerate(["Pub on 15", UNSURE, "build pub 99", "Lovely weather"]):
        mail = EmailMessage()
        mail["From"] = "ann@example.org"
        mail.set_content(text)
        (tmp_path / f"{number}.eml").write_bytes(mail.as_bytes())
    printed = StringIO()

    files = sorted(tmp_path.glob("*.eml"))
    call_command("read_mail", "--after", tmp_path / "record.txt", *files, stdout=printed)

    shown = map(json.loads, printed.getvalue().splitlines())
    assert [(each["verdict"], each["plays"]) for each in shown] == [
        ("play", MEANT[:1]),
        ("ask", MEANT),
        ("refuse", []),
        ("talk", []),
    ]


def test_encrypted_mail_is_refused_with_the_reason(club):
    club.start(BUS)
    reply = reply_to(club.latest("Ann"), "")
    reply.set_content(b"\x30\x03\x02\x01\x00", "application", "pkcs7-mime")

    (answer,) = club.receive(reply)

    assert "I cannot open encrypted mail" in prose_of(answer)
