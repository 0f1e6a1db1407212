import pytest

from moderator.inbox import handling
from moderator.models import AddressFlag
from tests.support.post import CLUB, prose_of
from tests.support.records import BUS


@pytest.fixture(autouse=True)
def game(club):
    club.appoint("Mo")
    return club.start(BUS)


def bounce(mail, action="failed", returned=None):
    to = mail["To"].addresses[0].addr_spec
    returned = f"Message-ID: {mail['Message-ID']}" if returned is None else returned
    report = (
        "From: MAILER-DAEMON@example.org\n"
        "Content-Type: multipart/report; report-type=delivery-status; boundary=b\n\n"
        "--b\nContent-Type: message/delivery-status\n\nReporting-MTA: dns; example.org\n\n"
        f"Final-Recipient: rfc822; {to}\nAction: {action}\nDiagnostic-Code: smtp; 550 gone\n\n"
        f"--b\nContent-Type: text/rfc822-headers\n\n{returned}\n--b--\n"
    )
    handling.receive("", [CLUB], report.encode())


def flagged():
    return list(AddressFlag.objects.order_by("pk").values_list("address", flat=True))


@pytest.mark.parametrize("returned", [None, ""], ids=["with our header", "with nothing"])
def test_a_hard_bounce_flags_the_address_and_tells_a_moderator_once(club, returned):
    bounce(club.latest("Ann"), returned=returned)
    bounce(club.latest("Ann"), returned=returned)

    (notice,) = club.post.to("Mo")
    assert notice["Subject"] == "Mail is not reaching Ann"
    assert "550 gone" in prose_of(notice)
    assert flagged() == ["ann@example.org"]


@pytest.mark.parametrize("action", ["delayed", "delivered", "relayed"])
def test_a_delay_or_a_success_does_not(club, action):
    bounce(club.latest("Ann"), action)

    assert (flagged(), club.post.to("Mo"), club.outcomes) == ([], [], ["bounce"])


def test_a_bounce_with_a_wrong_token_flags_nobody(club):
    bounce(club.latest("Ann"), returned=f"Message-ID: <turn.{'a' * 24}@turnpost.localhost>")

    assert flagged() == []


def test_a_reply_from_the_address_clears_its_flag(club):
    bounce(club.latest("Ann"))
    club.reply("Ann", "build pub 15")

    assert flagged() == []


def test_refusals_by_the_server_count_too_and_a_moderators_own_does_not_loop(club):
    club.post.refusals |= {"cy@example.org": "550 No such user", "mo@example.org": "550 Gone"}

    club.reply("Ann", "build pub 15")

    assert flagged() == ["cy@example.org", "mo@example.org"]


def test_the_host_hears_of_an_invitation_that_bounced(club):
    club.write("Ann", "start bus with typo@example.org, bot")
    club.reply("Ann", "yes")

    bounce(club.latest("Typo"))

    assert club.latest("Ann")["Subject"] == "Your invitation to typo@example.org was not delivered"
