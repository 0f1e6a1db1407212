from html import unescape

import pytest

from games import audit
from games.models import Player
from moderator import members
from moderator.admin import site as panel
from moderator.outbox import bouncing
from tests.support.desk import BUILT
from tests.support.post import address


def do(desk, who, deed, page="", **fields):
    path = f"/panel/members/{desk.member(who).pk}/{page}"
    return unescape(desk.browser().post(path, {"do": deed, **fields}, follow=True).text)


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
    assert panel.needs() == {}
    assert desk.reply("Ben", "build pub 22", sender="ben@new.example").outcome == "played"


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
