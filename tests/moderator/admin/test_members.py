from html import unescape

import pytest
from django.test import Client

from games import audit
from games.models import Player
from moderator import members
from moderator.accounts import addresses, tokens
from moderator.admin import site as panel
from moderator.models import OutgoingMail
from moderator.outbox import bouncing
from tests.support.desk import BUILT
from tests.support.post import address


def do(desk, who, action, page="", **fields):
    path = f"/panel/members/{desk.member(who).pk}/{page}"
    return unescape(desk.browser().post(path, {"do": action, **fields}, follow=True).text)


def test_a_newcomer_is_invited(desk):
    desk.browser().post("/panel/members/", {"name": " Dee  B ", "address": "Dee@Example.org"})

    assert members.with_address(address("Dee")).name == "Dee B"
    assert "Mo has made you a member" in desk.memo_to("Dee")


@pytest.mark.parametrize(
    ("name", "mail", "problem"),
    [
        ("Pass", "dee@example.org", "would read as an order"),
        ("Dee", "MO@example.org", "is Mo's address already"),
        ("Dee", "turns@turnpost.localhost", "own address"),
    ],
)
def test_a_bad_invitation_says_why(desk, name, mail, problem):
    page = desk.browser().post("/panel/members/", {"name": name, "address": mail})

    assert problem in unescape(page.text)
    assert Player.objects.count() == 1


def test_a_suspended_member_can_neither_play_nor_sign_in_until_restored(desk):
    desk.start(BUILT)
    bens = desk.browser(desk.member("Ben"))

    do(desk, "Ben", "suspend")
    assert desk.reply("Ben", "build pub 22").outcome == "unknown token"
    assert bens.get("/account/").status_code == 302
    assert "Mo has suspended Ben" in desk.remarks_to("Ann")

    do(desk, "Ben", "restore")
    assert desk.reply("Ben", "build pub 22").outcome == "played"


def test_a_change_of_address_is_made_in_the_open(desk):
    desk.start(BUILT)
    bouncing.flag(desk.latest("Ben"), address("Ben"), "550 Gone")
    assert "is Ann's address already" in do(desk, "Ben", "address", address=address("Ann"))

    do(desk, "Ben", "address", address="Ben@New.example")

    assert "Mo has moved your mail" in desk.memo_to("Ben")
    assert "Mo has changed the address of Ben" in desk.remarks_to("Ann")
    assert panel.to_do() == {}
    assert desk.reply("Ben", "build pub 22", sender="ben@new.example").outcome == "played"


def test_a_change_of_address_shuts_out_whoever_reads_the_old_one(desk):
    desk.start(BUILT)
    ben, old_mail = desk.member("Ben"), desk.latest("Ben")
    OutgoingMail.objects.filter(pk=old_mail.pk).update(status="sent", address=ben.email)
    session, key = desk.browser(ben), tokens.issue(ben, "Laptop")
    link = members.sign_in_link(desk.member("Ben"))
    held = desk.reply("Ben", "build pub 22", sender="thief@example.org")
    addresses.add(ben, "thief@example.org", as_main=True)
    asked = OutgoingMail.objects.latest("pk")
    assert Client().get(link).status_code == session.get("/account/").status_code == 200

    do(desk, "Ben", "address", address="ben@new.example")

    assert Client().post(link).status_code == 403
    assert session.get("/account/").status_code == 302
    assert tokens.use(key) is None
    desk.reply("Ben", "yes", to=held.answer)
    desk.reply("Ben", "yes", to=asked, sender="thief@example.org")
    forged = desk.reply("Ben", "build pub 22", to=old_mail, sender="ben@new.example")
    assert (len(desk.orders), members.addresses_of(ben)) == (3, ["ben@new.example"])
    desk.reply("Ben", "yes", to=forged.answer, sender="ben@new.example")
    assert desk.orders[-1] == "build pub 22"


def test_saving_the_same_address_or_ones_own_signs_nobody_out_here(desk):
    bens, mos = desk.browser(desk.member("Ben")), desk.browser()

    do(desk, "Ben", "address", address=address("Ben"))
    mos.post(f"/panel/members/{desk.moderator.pk}/", {"do": "address", "address": "m@new.example"})

    assert bens.get("/account/").status_code == mos.get("/panel/").status_code == 200


def test_a_moderator_mends_a_name_and_the_member_is_told(desk):
    game = desk.start(BUILT)
    assert "would read as an order" in do(desk, "Ben", "name", name="Pass")
    assert f"Someone in {game} has that name" in do(desk, "Ben", "name", name="cy")

    do(desk, "Ben", "name", name=" Ben  Ørsted ")

    assert members.with_address(address("Ben")).name == game.holders()[1].name == "Ben Ørsted"
    assert "Mo has changed your name from Ben to Ben Ørsted" in desk.memo_to("Ben")


def test_a_preview_gives_the_refusal_that_the_action_would(desk):
    page = do(desk, "Ben", "", preview="address", address=address("Mo"))

    assert "is Mo's address already" in page
    assert "Change nothing" not in page


def test_an_opponents_membership_is_left_to_an_impartial_moderator(desk):
    desk.start(BUILT)
    desk.moderator = desk.moderator_called("Ann")

    assert "leave this to Mo" in do(desk, "Ben", "address", address="ann2@example.org")
    assert "leave this to Mo" in do(desk, "Ben", "suspend")
    assert "Replace them there first" in do(desk, "Ben", "", "erase/", name="Ben")


def test_the_club_always_keeps_a_moderator(desk):
    assert "last moderator" in do(desk, "Mo", "dismiss")
    assert "cannot suspend yourself" in do(desk, "Mo", "suspend")
    assert "last moderator" in do(desk, "Mo", "", "erase/", name="Mo")

    do(desk, "Ned", "appoint")
    do(desk, "Mo", "dismiss")

    assert [each.name for each in Player.objects.filter(is_moderator=True)] == ["Ned"]
    assert desk.browser().get("/panel/").status_code == 403


def test_erasing_takes_the_name_and_leaves_the_game_whole(desk):
    game = desk.start(BUILT)
    desk.reply("Ben", "build pub 99")
    assert "type their name" in do(desk, "Ben", "", "erase/", name="Bob")

    do(desk, "Ben", "", "erase/", name="ben")

    audit.verify(game.pk)
    assert members.with_address(address("Ben")) is None
    assert "Ben" not in desk.browser().get(f"/panel/games/{game.pk}/").text
