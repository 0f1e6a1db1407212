"""A secretary goes live alone."""

import base64
import hashlib
import io
import os
import pty
import re
import select
import stat
import subprocess
from email import message_from_bytes, policy
from urllib.parse import parse_qsl

import pytest
from aiosmtpd.smtp import AuthResult
from django.core.management import CommandError

from config import environment, providers, setup_questions
from moderator.checkup import domain
from moderator.checkup.round_trip import RoundTrip
from moderator.inbox import handling
from moderator.inbox.letter import Letter
from tests.support.club import at_once
from tests.support.post import CLUB, PostOffice, free_port, letter, prose_of
from tests.support.token_server import TokenServer
from tests.support.waiting import eventually


def answers(dovecot, smtp_port, password):
    club = [
        "Tuesday Gamers",
        "Lundon",
        "london",
        "none",
        "turns",
        CLUB,
        "2",
        "Mo",
        CLUB,
        "mo@example.org",
    ]
    servers = [f"127.0.0.1:{dovecot.port}", f"127.0.0.1:{smtp_port}"]
    return "\n".join([*club, "1", "1", *servers, "turns", password, "200", ""])


@pytest.fixture
def provider(dovecot):
    """An outgoing server that wants a password, delivers to Dovecot, and knows no tags."""

    class Provider(PostOffice):
        async def handle_RCPT(self, server, session, envelope, to, options):  # noqa: N802
            if "+" in to:
                return "550 No such user"
            return await super().handle_RCPT(server, session, envelope, to, options)

    def check(server, session, envelope, mechanism, login):
        return AuthResult(success=login.password.decode() == dovecot.password, handled=False)

    with Provider(authenticator=check, auth_require_tls=False) as office:
        office.forwards[CLUB] = dovecot.deliver
        yield office


@pytest.mark.filterwarnings("ignore:Session.login_data")
def test_setup_saves_the_answers_checks_them_and_the_club_is_live(service, dovecot, provider):
    done = service.run("setup", typed=answers(dovecot, provider.port, dovecot.password))
    print(done.stdout, done.stderr)

    assert done.returncode == 0
    for said in ("such as Europe/London", "Write it like turns@", "do without tags", "Mail works."):
        assert said in " ".join(done.stdout.split())
    assert "rebuilds mail" not in done.stdout
    assert dovecot.password not in done.stdout
    assert stat.S_IMODE((service.folder / "data" / "settings.toml").stat().st_mode) == 0o600

    service.start()
    assert "Welcome back, Mo" in service.get(re.search(r"/sign-in/\S+", done.stdout)[0])
    dovecot.deliver(letter("mo@example.org", "help").as_bytes())
    _, answer = eventually(lambda: provider.to("Mo")[1:] and provider.to("Mo"))
    assert answer["Reply-To"] == f"Tuesday Gamers <{CLUB}>"
    assert "ask a member to invite you" in prose_of(answer)
    assert "for a list of your games" in prose_of(answer)


def test_wrong_answers_are_kept_and_what_to_fix_is_said(service, dovecot):
    done = service.run("setup", typed=answers(dovecot, free_port(), "wrong"))

    said = " ".join(done.stdout.split())
    assert "It refused the sign-in. Most providers want an app password" in said
    assert "Nothing answers there." in said
    assert (done.returncode, "2 things to fix" in done.stderr) == (1, True)
    assert "[Tuesday Gamers]" in service.run("setup").stdout


def test_setup_that_is_broken_off_saves_nothing(service):
    assert "nothing was saved" in service.run("setup", typed="Tuesday Gamers\n").stderr
    assert "Run the setup command" in service.run("check_mail").stderr


def test_a_test_mail_that_never_comes_back_is_reported(service, post):
    done = service.mail_through(post).run("check_mail", "--wait=1")

    assert "The test mail did not come back." in done.stdout
    assert done.returncode == 1


def test_a_provider_that_rebuilds_mail_and_reaches_nobody_outside_is_found_out(club, settings):
    club.appoint("Mo")
    club.post.refusals["mo@example.org"] = "550 5.7.708 Access denied"

    def rebuilt(raw):
        mail = message_from_bytes(raw, policy=policy.SMTP)
        del mail["Reply-To"]
        mail.clear_content()
        at_once(lambda: handling.receive(CLUB, [CLUB], mail.as_bytes()))

    club.post.forwards[CLUB], settings.TURNPOST_SUBADDRESSING = rebuilt, False
    trip = RoundTrip()

    (fault,) = (finding.text for finding in trip.run(5) if finding.level == "FIX")

    assert "send to an outside address" in fault
    assert "Microsoft Support" in fault
    assert (trip.rebuilds, trip.loses_reply_to) == (True, True)


def test_a_known_provider_needs_only_a_password(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("\n\nabcd efgh\n\n"))

    values = setup_questions.about_mail("club@gmail.com", "")

    account, outgoing = (
        environment.imap_url(values["IMAP_URL"]),
        environment.email_url(values["EMAIL_URL"]),
    )
    assert (account.host, account.port, account.password) == ("imap.gmail.com", 993, "abcdefgh")
    assert (outgoing["EMAIL_HOST_USER"], outgoing["EMAIL_USE_TLS"]) == ("club@gmail.com", True)
    assert values["TURNPOST_DAILY_LIMIT"] == "500"


def test_setup_gets_a_refresh_token(monkeypatch, capsys):
    typed = "club\n\nhttp://localhost/?code=bad\nhttp://localhost/?code=good&scope=mail\n"
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))

    with TokenServer("access") as server:
        values = setup_questions.authorize(
            providers.OAuthServer("/authorize?", server.url, "mail"), CLUB
        )

    link = dict(parse_qsl(re.search(r"/authorize\?(\S+)", capsys.readouterr().out)[1]))
    proof = hashlib.sha256(server.requests[-1]["code_verifier"].encode()).digest()
    assert base64.urlsafe_b64decode(link["code_challenge"] + "=") == proof
    assert values["OAUTH_REFRESH_TOKEN"] == server.refresh_token


def test_the_domains_records_are_checked(dns, settings):
    settings.TURNPOST_ADDRESS = "turns@mail.club.example"
    raw = letter(settings.TURNPOST_ADDRESS, "Test").as_bytes()

    def levels(raw):
        return [found.level for found in domain.check(Letter.open(raw, "x"), is_own_domain=True)]

    assert levels(dns.sign(raw, "club.example", publish=False)) == ["FIX"] * 3
    dns.records["mail.club.example"] = ["unrelated", "v=spf1 mx ~all"]
    dns.records["_dmarc.club.example"] = ["v=DMARC1; p=none"]
    assert levels(dns.sign(raw, "club.example")) == ["OK"] * 3
    assert levels(dns.sign(raw, "club.example") + b"A footer") == ["OK", "FIX", "OK"]
    assert levels(raw) == ["OK", "Note", "OK"]
    dns.is_broken = True
    assert levels(raw) == ["Note"]


def test_spf_is_checked_on_the_return_path_that_a_mail_service_gave(dns, settings):
    settings.TURNPOST_ADDRESS = "turns@club.example"
    dns.records["pm.service.example"] = ["v=spf1 ip4:192.0.2.1 ~all"]
    probe = Letter.open(letter("turns@club.example", "Test").as_bytes(), "b@pm.service.example")

    assert next(domain.check(probe, is_own_domain=True)).level == "OK"


@pytest.mark.parametrize(
    ("address", "typed", "incoming", "outgoing"),
    [
        ("club@gmx.de", "", "club%40gmx.de:pw@imap.gmx.net", "club%40gmx.de:pw@mail.gmx.net:587"),
        ("club@gmx.fr", "", "club%40gmx.fr:pw@imap.gmx.com", "club%40gmx.fr:pw@mail.gmx.com:587"),
        ("club@me.com", "", "club:pw@imap.mail.me.com", "club%40me.com:pw@smtp.mail.me.com:587"),
        (
            "turns@club.example",
            "5\nmo@icloud.com\n",
            "mo:pw@imap.mail.me.com",
            "mo%40icloud.com:pw@smtp.mail.me.com:587",
        ),
    ],
)
def test_servers_and_user_names_are_the_providers(monkeypatch, address, typed, incoming, outgoing):
    monkeypatch.setattr("sys.stdin", io.StringIO(f"\n{typed}pw\n\n"))

    values = setup_questions.about_mail(address, "")

    assert values["IMAP_URL"] == f"imap+ssl://{incoming}"
    assert values["EMAIL_URL"] == f"smtp+tls://{outgoing}"


def test_a_club_is_warned_off_outlook_com_and_not_off_microsoft_365(monkeypatch, capsys):
    for address, is_warned in (("club@hotmail.co.uk", True), ("a@club.onmicrosoft.com", False)):
        monkeypatch.setattr("sys.stdin", io.StringIO("\n"))
        with pytest.raises(CommandError, match="nothing was saved"):
            setup_questions.about_mail(address, "")
        assert ("5.7.139" in capsys.readouterr().out) == is_warned

    assert providers.of("club@hotmail.co.uk").smtp == "smtp-mail.outlook.com"
    assert providers.of("turns@live.club.example") is None


def test_in_a_container_lmtp_listens_where_a_published_port_reaches(monkeypatch, settings, capsys):
    settings.TURNPOST_SMTP = environment.endpoint("0.0.0.0:2525")
    monkeypatch.setattr("sys.stdin", io.StringIO("2\n\n\n\n\n"))

    assert setup_questions.about_mail(CLUB, "")["TURNPOST_LMTP"] == "0.0.0.0:2424"
    assert "lmtp:inet:127.0.0.1:2424" in capsys.readouterr().out


def test_a_terminal_takes_a_pasted_code_longer_than_its_line_buffer(service):
    keyboard, terminal = pty.openpty()
    code = "from config.setup_questions import ask; print('Got', len(ask('Code')))"
    command = [*service.command, "shell", "-v0", "-c", code]
    shown = bytearray()

    def shows(pattern):
        if select.select([keyboard], [], [], 0.1)[0]:
            shown.extend(os.read(keyboard, 1 << 16))
        return re.search(pattern, shown)

    with subprocess.Popen(command, env=service.env, stdin=terminal, stdout=terminal) as asking:
        try:
            eventually(lambda: shows(b"Code: "))
            for piece in [b"x" * 500] * 10 + [b"\n"]:
                os.write(keyboard, piece)
                shows(b"")
            assert eventually(lambda: shows(rb"Got (\d+)\s"))[1] == b"5000"
        finally:
            asking.kill()
            os.close(keyboard)
            os.close(terminal)
