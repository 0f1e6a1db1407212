"""Mail with a good token from a doubtful sender."""

from email import policy

import pytest

from games.models import Player
from moderator.inbox import handling, loops
from tests.support.post import CLUB, kind, prose_of, recipient, reply_to
from tests.support.records import BUS


@pytest.fixture(autouse=True)
def game(club):
    return club.start(BUS)


def raw_reply(club, text="build pub 15"):
    return reply_to(club.latest("Ann"), text).as_bytes(policy=policy.SMTP)


def deliver(raw, **fields):
    handling.receive("ann@example.org", [CLUB], raw, **fields)


@pytest.mark.parametrize(
    "sender",
    [
        "ben@example.org",
        '"ann@example.org" <eve@example.org>',
        "ann@example.org, e@example.org",
        None,
    ],
)
def test_a_forged_sender_moves_nothing_and_only_the_holder_hears(club, sender):
    (question,) = club.reply("Ann", "build pub 15", From=sender)

    assert (recipient(question), kind(question)) == ("ann@example.org", "confirm")
    assert 'It asks for "build pub 15"' in prose_of(question)
    assert (club.orders, club.outcomes) == ([], ["held"])


def test_whoever_is_forwarded_a_turn_mail_can_neither_move_nor_confirm(club):
    turn = club.latest("Ann")
    for text in ("build pub 15", "yes", "mine", "status", *["build pub 16"] * 10):
        club.receive(reply_to(turn, text, From="eve@example.org"))

    assert club.orders == []
    assert club.post.to("Eve") == []
    assert [kind(mail) for mail in club.post.to("Ann")[1:]] == ["confirm"] * loops.MAX_HELD


def test_a_reply_to_all_is_played_once_and_the_others_replies_not_at_all(club):
    turn = club.latest("Ann")
    to_all = reply_to(turn, "build pub 15", Cc=f"{CLUB}, ben@example.org")
    tagged = turn["Reply-To"].addresses[0].addr_spec
    handling.receive("ann@example.org", [tagged, CLUB], to_all.as_bytes())
    bens = reply_to(turn, "build pub 16", From="ben@example.org", Cc=f"{CLUB}, ann@example.org")
    handling.receive("ben@example.org", [tagged, CLUB], bens.as_bytes())

    assert club.orders == ["build pub 15"]
    assert club.outcomes == ["played", "held"]


def test_the_holder_confirms_by_reply_and_only_once(club):
    (question,) = club.reply("Ann", "build pub 15", From="ann@work.example")

    club.receive(reply_to(question, "Yes please!"))
    (again,) = club.receive(reply_to(question, "yes"))

    assert club.orders == ["build pub 15"]
    assert "answered already" in prose_of(again)


@pytest.mark.parametrize("text", ["no", "Yes, but at 16", "yes\nno", "", "Who is this?"])
def test_only_a_clear_yes_releases_it(club, text):
    club.reply("Ann", "build pub 15", From="ann@work.example")

    (answer,) = club.reply("Ann", text)

    assert club.orders == []
    assert ("dropped" if text == "no" else "has been done yet") in prose_of(answer)


def test_released_orders_are_refused_if_the_game_has_moved_on(club):
    turn = club.latest("Ann")
    (question,) = club.reply("Ann", "build pub 15", From="ann@work.example")
    club.receive(reply_to(turn, "build pub 16"))

    (answer,) = club.receive(reply_to(question, "yes"))

    assert "The game has moved on" in prose_of(answer)
    assert club.orders == ["build pub 16"]


def test_someone_whose_known_address_is_an_alias_can_claim_their_real_one(club):
    real = {"From": "real@example.org"}
    club.reply("Ann", "build pub 15", **real)
    (again,) = club.reply("Ann", "yes", **real)
    assert (recipient(again), club.orders) == ("ann@example.org", [])

    club.reply("Ann", "mine", **real)
    assert club.orders == ["build pub 15"]
    assert not Player.objects.get(name="Ann").owns("real@example.org")

    club.reply("Real", "yes")
    assert Player.objects.get(name="Ann").owns("real@example.org")


def test_a_good_signature_plays(club, dns):
    deliver(dns.sign(raw_reply(club)))

    assert club.orders == ["build pub 15"]


@pytest.mark.parametrize("change", [(b"pub 15", b"pub 16"), (b"Subject: Re:", b"Subject: RE:")])
def test_a_signature_that_fails_is_held_until_the_holder_confirms(club, dns, change):
    deliver(dns.sign(raw_reply(club)).replace(*change, 1))
    assert "failed a signature check" in prose_of(club.latest("Ann"))
    assert club.orders == []

    # Whatever breaks their signatures will break this one too.
    deliver(dns.sign(raw_reply(club, "yes")) + b"Thanks\r\n")
    assert len(club.orders) == 1


@pytest.mark.parametrize("doubt", ["no key", "no DNS", "a list's", "rebuilt", "garbled", "another"])
def test_a_failure_that_is_not_definite_plays(club, dns, doubt):
    domain = "lists.example" if doubt == "a list's" else "example.org"
    raw = dns.sign(raw_reply(club), domain, publish=doubt != "no key") + b"Regards\r\n"
    dns.is_broken = doubt == "no DNS"
    if doubt == "garbled":
        raw = raw.replace(b"a=ed25519", b"a=nonsense")
    if doubt == "another":
        raw = dns.sign(raw)

    deliver(raw, is_rebuilt=doubt == "rebuilt")

    assert club.orders == ["build pub 15"]


def test_a_signature_of_part_of_the_body_does_not_outweigh_a_failure(club, dns):
    deliver(dns.sign(dns.sign(raw_reply(club)), length=True) + b"build pub 16\r\n")

    assert club.outcomes == ["held"]


@pytest.mark.parametrize(
    ("fields", "outcome"),
    [
        (["mx.club.example; dmarc=fail (p=none) header.from=example.org"], "held"),
        (["mx.club.example; dkim=fail header.i=@example.org; spf=pass"], "held"),
        (["mx.club.example; dmarc=fail", "mx.club.example; dmarc=pass"], "held"),
        (
            ["mx.club.example; dkim=fail header.d=example.org", "mx.club.example; dmarc=pass"],
            "held",
        ),
        (["mx.club.example; dkim=fail header.d=example.org; dmarc=pass"], "played"),
        (["mx.club.example; dkim=fail header.d=lists.example; spf=fail"], "played"),
        (["mx.club.example; dkim=temperror header.d=example.org"], "played"),
        (["mx.other.example; dmarc=fail"], "played"),
        (["((( ;;"], "played"),
        (["mx.club.example; none"], "played"),
    ],
)
def test_only_the_configured_servers_results_count(club, settings, fields, outcome):
    settings.TURNPOST_AUTHSERV_ID = "mx.club.example"
    written = "".join(f"Authentication-Results: {field}\r\n" for field in fields)

    deliver(written.encode() + raw_reply(club))

    assert club.outcomes == [outcome]


def test_results_are_ignored_unless_a_server_is_configured(club):
    deliver(b"Authentication-Results: mx.club.example; dmarc=fail\r\n" + raw_reply(club))

    assert club.outcomes == ["played"]


def test_a_mailbox_that_breaks_every_signature_is_noticed(club, dns):
    club.appoint("Mo")

    def broken(name, words):
        return dns.sign(reply_to(club.latest(name), words).as_bytes()) + b"Thanks\r\n"

    for name, orders in [("Ann", "build pub 15"), ("Ann", "build pub 16"), ("Ben", "build pub 21")]:
        deliver(broken(name, orders))
        club.reply(name, "yes")
    deliver(broken("Ben", "build pub 22"))

    assert len(club.orders) == 4
    assert club.latest("Mo")["Subject"] == "Honest replies keep failing their check"
