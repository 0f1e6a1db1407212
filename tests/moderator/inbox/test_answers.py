"""An answer belongs to the mail that asked, and other words cost one tap."""

import pytest
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from games.models import Game, Player
from moderator.models import Proposal, StandingOrder
from tests.support import pages
from tests.support.post import kind, prose_of, reply_to
from tests.support.railways import PHASE_3
from tests.support.records import BUS, CARDS

OFFERED = PHASE_3 + "Ann: buy P3 100\n"
FRAMES = [
    "CAUTION: from outside. Ticket 17\n\n{}",
    "{}\n\n-- \nHon. Treasurer\n01632 960 123",
    "{}\n\nAnn Smith\nLine Manager, 12 Station Road\nOffice: 020 7946 0000",
    "{}\n\nThis mail is confidential. Do not copy, share or pass it on.",
]


def is_over(club):
    return Game.objects.get(pk=club.game.pk).to_move is None


@pytest.mark.parametrize("yes", ["Yes, see you there!", "Yes", "Agreed"])
@pytest.mark.parametrize(
    ("record", "name", "first"),
    [
        (BUS, "Ann", ("Ann", "A pub on 15, I guess")),
        (BUS, "Ann", ("Ann", "Ben is bluffing")),
        (CARDS, "Ann", ("Ben", "end game")),
        (OFFERED, "Cy", ("Ann", "status")),
    ],
)
def test_a_yes_to_table_talk_settles_nothing(club, record, name, first, yes):
    game = club.start(record)
    club.reply(*first)
    club.reply("Ben", "say Coming on Friday?")
    before = club.orders

    club.reply(name, yes)

    assert (club.orders, is_over(club), game.talk.count()) == (before, False, 1)


def test_a_yes_to_the_wrong_mail_has_the_question_put_again(club):
    club.start(CARDS)
    earlier = club.latest("Ben")
    club.reply("Ann", "end game")

    (asked,) = club.receive(reply_to(earlier, "agree"))
    assert "Ann would like to end the game" in prose_of(asked)
    club.reply("Ben", "yes")

    assert is_over(club)


def test_a_closed_question_takes_no_answer_and_passes_none_on_to_another(club):
    club.start(BUS)
    (asked,) = club.reply("Ann", "A pub on 15, I guess")
    club.reply("Ann", "no")
    club.reply("Ben", "end game")
    club.reply("Cy", "agree")

    (answer,) = club.receive(reply_to(asked, "yes"))

    assert "has closed" in prose_of(answer)
    assert (club.orders, is_over(club)) == ([], False)


@pytest.mark.parametrize(("to", "words"), [(-2, "agree"), (-1, "I accept"), (-1, "accept")])
def test_an_answer_to_a_request_accepts_no_offer(club, to, words):
    club.start(OFFERED)
    club.reply("Ben", "end game")

    (answer,) = club.receive(reply_to(club.post.to("Cy")[to], words))

    assert (kind(answer), club.orders[-1]) == ("ask", "buy P3 100")


def test_a_standing_order_below_a_yes_is_kept(club):
    club.start(BUS)
    club.reply("Ann", "Two pubs, 15 and 16, I guess")

    club.reply("Ann", "yes\nauto next action bus")

    assert (len(club.orders), StandingOrder.objects.get().text) == (2, "next action bus")


@pytest.mark.parametrize(
    ("answer", "talk"), [("yes", []), ("yes and say", ["How is the knee, Ben?"])]
)
def test_chat_beside_a_move_is_passed_on_if_the_player_says_so(club, answer, talk):
    game = club.start(BUS)

    (asked,) = club.reply("Ann", "build pub 15\n\nHow is the knee, Ben?")
    club.reply("Ann", answer)

    prose = prose_of(asked)
    assert prose.index("How is the knee") < prose.index('Write "yes"') < prose.index('with "say"')
    assert (club.orders, [each.text for each in game.talk.all()]) == (["build pub 15"], talk)


def test_a_member_can_have_their_other_words_always_passed_on(club):
    game = club.start(BUS)

    (told,) = club.reply("Ann", "chat always")
    club.reply("Ann", "build pub 15\n\nLovely weather here")
    assert "no longer holds a move back" in prose_of(told)
    assert (club.orders, game.talk.get().text) == (["build pub 15"], "Lovely weather here")

    assert kind(club.reply("Ann", "A pub on 16, I guess")[0]) == "ask"


@pytest.mark.parametrize(
    "words", ["to Ben only: gang up", "(for Benjamin) gang up", "gang up, Ben", "Benny, gang up"]
)
def test_words_that_may_be_for_one_player_reach_nobody_unless_they_are_for_all(club, words):
    game = club.start(BUS)

    club.reply("Ann", f"say {words}")
    assert not game.talk.exists()

    club.tap("Ann", "say to all:")
    assert game.talk.get().text == words


@pytest.mark.parametrize("frame", FRAMES)
def test_a_banner_or_a_signature_costs_one_read_back_until_it_is_forgotten(club, frame):
    game = club.start(BUS)

    club.reply("Ann", frame.format("build pub 15"))
    club.reply("Ann", frame.format("yes and say").replace("17", "18"))
    assert "From now on I take" in prose_of(club.latest("Ann"))
    club.reply("Ann", frame.format("build pub 16"))
    assert (len(club.orders), game.talk.count()) == (2, 0)

    club.reply("Ann", frame.format("forget signature"))
    assert Player.objects.get(name="Ann").signature == []


@pytest.mark.parametrize("frame", FRAMES)
def test_a_request_and_an_invitation_can_be_answered_under_a_banner(club, frame):
    club.start(CARDS)
    club.reply("Ann", "end game")
    club.reply("Ben", frame.format("agree"))
    assert not is_over(club)
    club.reply("Ben", frame.format("yes"))
    assert is_over(club)

    club.write("Ann", "start bus with zoe@example.org for 3")
    club.reply("Ann", "yes")
    for _ in range(2):
        club.reply("Zoe", frame.format("Hi Ann, yes please"))
    assert Proposal.objects.get().players.get(email="zoe@example.org").signature


@pytest.mark.parametrize(
    "words",
    [
        "build pub 15\nsay Good luck\nActually wait, not yet",
        "say Good luck\nPrivate: I am bluffing",
        "say Nice move; note block Ben",
        "note plan for next round\nbuild pub 15",
        "build pub 15\nSorry, build pub 16",
        "build pub 15\nName change please",
        "Away until Friday. Pub on 15",
    ],
)
def test_a_command_or_an_apology_swallows_no_other_words(club, words):
    game = club.start(BUS)

    (asked,) = club.reply("Ann", words)

    assert (kind(asked), club.orders, game.talk.count()) == ("ask", [], 0)


@pytest.mark.parametrize(
    "replies",
    [
        ["OK\nmoderator What happens if I agree?"],
        ["OK, I will think about it"] * 2,
        ["yes\nundo"],
        ["No, not yet", "OK\nstatus"],
    ],
)
def test_a_request_is_not_agreed_by_half_a_yes(club, replies):
    club.start(CARDS)
    club.reply("Ann", "end game")

    for words in replies:
        club.reply("Ben", words)

    assert not is_over(club)


def test_a_counter_offer_has_the_offer_put_again_with_its_figure_shown(club):
    club.start(OFFERED)

    (asked,) = club.reply("Cy", "Yes, for 120")

    assert 'That leaves out "for 120"' in prose_of(asked)
    assert club.orders[-1] == "buy P3 100"


def test_words_that_differ_each_time_can_be_set_aside(club):
    club.start(BUS)
    club.reply("Ann", "build pub 15\n-- \nFortune favours the bold")
    club.reply("Ann", "yes\n-- \nA stitch in time")

    club.reply("Ann", "yes, ignore the rest\n-- \nLook before you leap")

    assert (club.orders, Player.objects.get(name="Ann").signature) == (["build pub 15"], [])


def test_a_no_with_other_words_to_an_invitation_gets_a_tap(club):
    pages.member("Ann")
    club.write("Ann", "start bus with zoe@example.org for 3")
    club.reply("Ann", "yes")

    (asked,) = club.reply("Zoe", "No thanks, not this time")
    assert 'Write "no" to decline' in prose_of(asked)
    club.tap("Zoe", "no")

    assert not Proposal.objects.get().invitations.open().exists()


def test_a_request_to_the_club_with_other_words_is_read_back(club):
    club.start(BUS)
    club.write("Ann", "help")

    (asked,) = club.reply("Ann", "start bus with bot, bot\nBut only next month")

    assert 'That leaves out "But only next month"' in prose_of(asked)
    assert Game.objects.count() == 1
    club.reply("Ann", "yes\nstart bus with bot, bot")
    assert Game.objects.count() == 2


@pytest.mark.django_db
def test_the_account_page_shows_and_forgets_a_line_of_a_signature():
    pages.start(BUS)
    Player.objects.update(signature=["Hon. Treasurer", "<b>Mill Lane</b>"])
    ann = pages.signed_in("Ann")

    page = ann.post("/account/signature/forget/", {"line": "Hon. Treasurer"}, follow=True)

    assert pages.words(page, "#words li span") == "<b>Mill Lane</b>"


@pytest.mark.slow
@pytest.mark.backend
def test_a_read_back_from_before_questions_were_one_kind_still_takes_its_yes(club):
    game = club.start(BUS)
    club.reply("Ann", "A pub on 16, I guess")
    before = ("moderator", "0010_questions_of_holders")
    MigrationExecutor(connection).migrate([before])
    old = MigrationExecutor(connection).loader.project_state(before).apps
    old.get_model("moderator", "Question").objects.all().delete()
    old.get_model("moderator", "ReadBack").objects.create(
        holder_id=game.holders()[0].pk,
        readings=[["build pub 15"]],
        position_number=game.position_number,
        made_at=game.entries.get().at,
    )
    call_command("migrate", verbosity=0)

    club.reply("Ann", "yes")

    assert club.orders == ["build pub 15"]
