"""The provider's troubles are never a player's, and cost no mail and no time."""

import re
from datetime import timedelta
from itertools import pairwise

import pytest
from django.utils import timezone

from games.models import Source
from moderator import tasks
from moderator.inbox import handling
from moderator.jobs import health, leases
from moderator.models import AddressFlag, Clock, Outage, OutgoingMail
from moderator.outbox import memos, smtp
from moderator.reader import clock_terms
from tests.support import acting, pages
from tests.support.club import at_once
from tests.support.post import CLUB, free_port, kind, prose_of
from tests.support.provider import QUOTA, THROTTLE
from tests.support.records import BUS
from tests.support.waiting import eventually

STOREDRV = "STOREDRV.Submission.Exception"
TROUBLES = [
    ("DATA", f"554 5.2.0 {STOREDRV}:SubmissionQuotaExceededException"),
    ("DATA", f"554 5.2.2 mailbox full; {STOREDRV}:QuotaExceededException"),
    ("DATA", QUOTA),
    ("DATA", "550 Kontingent erschoepft"),
    ("DATA", "451 4.3.0 Later"),
    ("RCPT", "553 5.7.1 <turns@turnpost.localhost>: Sender address rejected: not owned by user"),
    ("RCPT", "550 5.1.1 <turns@turnpost.localhost>: Sender address rejected: User unknown"),
    ("RCPT", "554 5.7.1 <ann@example.org>: Recipient address rejected: Access denied"),
    ("RCPT", "552 5.2.2 Over quota"),
    ("RCPT", "550 No"),
    ("RCPT", "450 4.2.1 Slow down"),
    ("MAIL", "550 5.1.8 Access denied, bad outbound sender"),
    ("MAIL", "421 4.7.0 Try again later"),
    ("AUTH", THROTTLE),
    ("AUTH", "535 5.7.139 Authentication unsuccessful, SmtpClientAuthentication is disabled"),
]


@pytest.fixture
def wait(provider, time_machine, monkeypatch):
    """Lets time pass, with beat's sweep and its look at the clocks at each step."""
    time_machine.move_to(timezone.now(), tick=False)
    monkeypatch.setattr(health, "started_at", timezone.now())

    def wait(step=timedelta(seconds=3), **span):
        end = timezone.now() + timedelta(**span)
        while timezone.now() < end:
            time_machine.shift(step)
            tasks.check_clocks()
            tasks.sweep()

    return wait


MINUTES = timedelta(minutes=4)


def statuses():
    return set(OutgoingMail.objects.values_list("status", flat=True))


def play(game, name, order):
    game.refresh_from_db()
    holder = next(each for each in game.holders() if each.name == name)
    acting.submit(holder, [order], seen=game.position_number, source=Source.WEB)


@pytest.mark.parametrize(
    ("step", "reply"),
    [
        pytest.param(*each, marks=[pytest.mark.slow] * bool(n % 3))
        for n, each in enumerate(TROUBLES)
    ],
)
def test_the_accounts_trouble_pauses_all_mail_and_blames_nobody(
    club, provider, wait, client, caplog, step, reply
):
    provider.troubles[step] = reply
    club.start(BUS)

    wait(timedelta(seconds=9), seconds=45)

    assert (statuses(), AddressFlag.objects.count()) == ({"waiting"}, 0)
    assert len(provider.sign_ins) <= 3
    words = re.sub("<.*>", "<[address]>", reply)
    shown = client.get("/healthz")
    assert (shown.status_code, shown.text) == (503, f"mail is not going out: {words}\n")
    assert words in caplog.text

    provider.troubles.clear()
    wait(timedelta(seconds=40), minutes=2)
    assert (len(provider.mails), client.get("/healthz").text) == (3, "ok\n")


def test_one_mail_probes_an_outage_at_growing_intervals(provider, wait):
    provider.troubles["DATA"] = QUOTA
    for number in range(20):
        memos.send(f"member{number}@example.org", memos.Memo("Hello"))

    wait(timedelta(seconds=10), minutes=5)
    wait(timedelta(minutes=1), hours=1)

    times = provider.sign_ins[1:]
    gaps = [later - earlier for earlier, later in pairwise(times)]
    assert (gaps == sorted(gaps), gaps[0].seconds, gaps[-1].seconds) == (True, 10, 900)
    assert len(provider.said) == len(provider.sign_ins) < 12


@pytest.mark.backend
def test_racing_workers_send_one_probe(provider, wait, time_machine):
    provider.troubles["DATA"] = QUOTA
    for number in range(8):
        memos.send(f"member{number}@example.org", memos.Memo("Hello"))
    time_machine.shift(timedelta(minutes=1))

    assert at_once(*[tasks.send_backlog] * 4) == [None] * 4

    assert len(provider.said) == 3


@pytest.mark.parametrize(
    "reply", ["550 5.1.1 No such user", "550 Unknown", "552 5.2.2 Over quota", "554 5.7.1 No"]
)
def test_a_recipient_is_blamed_when_others_would_be_taken(club, provider, wait, reply):
    provider.refusals["ann@example.org"] = reply

    club.start(BUS)

    assert AddressFlag.objects.values_list("address", "reason").get() == ("ann@example.org", reply)
    assert (len(provider.mails), len(provider.sign_ins), Outage.current()) == (2, 1, None)


def test_a_recipient_who_is_put_off_for_five_days_is_flagged_then(club, provider, wait):
    provider.refusals["cy@example.org"] = "450 4.1.2 Domain not found"
    club.start(BUS)

    wait(timedelta(hours=12), days=5)
    assert (AddressFlag.objects.count(), Outage.current()) == (0, None)
    wait(timedelta(hours=12), hours=12)
    assert AddressFlag.objects.get().address == "cy@example.org"


@pytest.mark.parametrize("disliked", [1, 3])
def test_mail_that_a_filter_dislikes_holds_up_no_other_for_long(club, provider, wait, disliked):
    provider.dislikes = b"Lottery"
    for number in range(disliked):
        memos.send(f"member{number}@example.org", memos.Memo("Lottery"))
    wait(seconds=6)
    memos.send("ann@example.org", memos.Memo("Hello"))
    wait(seconds=30)
    assert (len(provider.mails), Outage.of_all_mail()) == (1, None)
    memos.send("ann@example.org", memos.Memo("Hello again"))

    wait(timedelta(hours=1), hours=26)
    assert statuses() == {"sent", "waiting"}  # Nothing shows that other mail would still go.
    memos.send("ben@example.org", memos.Memo("Hello"))
    assert len(provider.mails) == 3

    wait(MINUTES, minutes=20)
    assert (statuses(), AddressFlag.objects.count()) == ({"sent", "failed"}, 0)


@pytest.mark.slow
def test_a_quota_that_frees_one_mail_at_a_time_loses_none(provider, wait, monkeypatch):
    monkeypatch.setattr("tests.support.provider.QUOTA", "550 Unknown words")
    monkeypatch.setattr("tests.support.provider.DAY", timedelta(hours=10))
    provider.cap = 1
    for number in range(5):
        memos.send(f"member{number}@example.org", memos.Memo("Hello"))

    wait(timedelta(minutes=30), hours=45)

    assert (statuses(), len(provider.mails)) == ({"sent"}, 5)


def test_after_a_week_each_player_gets_one_fresh_mail_and_has_lost_no_time(club, provider, wait):
    club.appoint("Mo")
    game = club.start(BUS, clock=clock_terms.read("2 days, then bot"))
    provider.troubles["AUTH"] = "535 5.7.8 Wrong password"
    for name, order in [("Ann", "build pub 15"), ("Ann", "build pub 16"), ("Ben", "build home 21")]:
        play(game, name, order)
    provider.mails.clear()

    wait(MINUTES, minutes=8)
    for _ in range(14):
        wait(timedelta(hours=12), hours=12)
    provider.troubles.clear()
    wait(MINUTES, minutes=20)

    kinds = {name: list(map(kind, provider.to(name))) for name in ("Ann", "Ben", "Cy", "Mo")}
    assert kinds == {"Ann": ["update"], "Ben": ["turn"], "Cy": ["update"], "Mo": ["moderator"]}
    turn = club.latest("Ben")
    assert timezone.now() - turn["Date"].datetime < timedelta(minutes=20)
    assert "Ann built a pub at 15 and 16." in prose_of(club.latest("Cy"))
    assert "535 5.7.8 Wrong password" in prose_of(club.latest("Mo"))
    assert Clock.objects.get().deadline - timezone.now() > timedelta(hours=47, minutes=30)
    club.reply("Ben", "build home 20")
    assert club.orders[-1] == "build home 20"


def test_an_outage_stops_the_clock_of_a_player_who_has_their_mail_too(club, provider, wait):
    game = club.start(BUS, clock=clock_terms.read("4 hours, then bot"))
    wait(MINUTES, hours=1)
    provider.troubles["MAIL"] = "421 Down"
    memos.send("ann@example.org", memos.Memo("Hello"))

    wait(MINUTES, hours=6)

    left = Clock.objects.get().deadline - timezone.now()
    assert timedelta(hours=2, minutes=50) < left <= timedelta(hours=3)
    assert not game.holders()[0].is_bot


def test_a_bank_is_not_charged_while_the_budget_holds_the_turn_mail(club, wait, settings):
    game = club.start(BUS, clock=clock_terms.read("bank 3 days plus 1 hour"))
    settings.TURNPOST_DAILY_LIMIT = 3
    play(game, "Ann", "build pub 15")
    play(game, "Ann", "build pub 16")
    wait(MINUTES, hours=3)

    play(game, "Ben", "build home 21")
    play(game, "Ben", "build home 20")

    assert Clock.objects.get().banks[1] > timedelta(days=3, minutes=-10).total_seconds()


def test_a_moderator_sees_the_providers_words_and_can_try_now(club, provider, wait):
    club.appoint("Mo")
    provider.troubles["AUTH"] = TROUBLES[-1][1]
    club.start(BUS)
    browser = pages.signed_in("Mo")

    assert 'Mail is not going out. The reason is "535 5.7.139' in pages.words(
        browser.get("/panel/")
    )
    told = pages.words(browser.get("/panel/mail/flow/"))
    assert 'turns on "Authenticated SMTP"' in told
    assert "3 mails are waiting" in told

    provider.troubles.clear()
    assert "Mail is going out." in pages.words(browser.post("/panel/mail/flow/", follow=True))
    assert len(provider.mails) == 3


def test_an_outage_with_no_mail_left_to_try_ends(provider, wait):
    provider.troubles["MAIL"] = "421 Down"
    memos.send("ann@example.org", memos.Memo("Hello")).delete()

    wait(seconds=15)

    assert Outage.current() is None


@pytest.mark.backend
def test_the_count_of_attempts_stops_at_what_its_column_holds(club, wait, settings):
    settings.EMAIL_PORT = free_port()
    memos.send("ann@example.org", memos.Memo("Hello"))
    OutgoingMail.objects.update(attempts=32_767)

    wait(seconds=9)

    assert OutgoingMail.objects.get().attempts == 32_767


@pytest.mark.slow
@pytest.mark.backend
def test_a_slow_server_is_waited_for_and_gets_the_mail_once(provider, settings, monkeypatch):
    settings.EMAIL_TIMEOUT, provider.delay = 5, 8
    monkeypatch.setattr(leases, "LEASE", timedelta(seconds=5))

    def sweep_until_it_is_sent():
        eventually(lambda: provider.mails)
        eventually(lambda: tasks.sweep() or statuses() == {"sent"})

    at_once(lambda: memos.send("ann@example.org", memos.Memo("Hello")), sweep_until_it_is_sent)

    assert (len(provider.mails), statuses()) == (1, {"sent"})
    assert smtp.AFTER_DATA == 600


NOTICES = {
    "Gmail": (
        "Subject: Re: Your turn\nIn-Reply-To: {id}\n\n"
        "You have reached a limit for sending mail. Your message was not sent.\n"
    ),
    "Microsoft": (
        "Content-Type: multipart/report; report-type=delivery-status; boundary=b\n\n"
        "--b\nContent-Type: message/delivery-status\n\nReporting-MTA: dns; example.org\n\n"
        "Final-Recipient: rfc822; {to}\nAction: failed\n"
        "Diagnostic-Code: smtp;550 5.1.90 Your message can't be sent\n\n"
        "--b\nContent-Type: text/rfc822-headers\n\nMessage-ID: {id}\n--b--\n"
    ),
    "Exim": (
        "X-Failed-Recipients: {to}\n\nThis is a permanent error.\n\n  {to}\n"
        "    Domain club.example has exceeded the max emails per hour (101/100) allowed.\n\n"
        "Return-path: <turns@turnpost.localhost>\nMessage-ID: {id}\n"
    ),
}


def send_back(mail, notice):
    text = notice.format(id=mail["Message-ID"], to=mail["To"].addresses[0].addr_spec)
    handling.receive("", [CLUB], f"From: mailer-daemon@turnpost.localhost\n{text}".encode())


@pytest.mark.parametrize("notice", NOTICES.values(), ids=NOTICES)
def test_mail_that_comes_back_for_the_clubs_own_limit_goes_again(club, provider, wait, notice):
    club.start(BUS)
    club.write("Ben", "games")
    first = provider.mails[:]
    for mail in reversed(first):
        send_back(mail, notice)
    provider.mails.clear()

    wait(timedelta(minutes=1), minutes=15)
    (probe,) = provider.mails
    send_back(probe, notice)
    wait(timedelta(minutes=1), minutes=14)
    assert (len(provider.mails), bool(Outage.of_all_mail())) == (1, True)
    wait(timedelta(minutes=1), minutes=4)

    assert sorted(map(prose_of, provider.mails[1:])) == sorted(map(prose_of, first))
    assert (AddressFlag.objects.count(), Outage.current()) == (0, None)


def test_a_stranger_cannot_pause_the_outbox_with_such_a_notice(club, wait):
    (answer,) = club.write("Stranger", "help")

    send_back(answer, NOTICES["Gmail"])

    assert Outage.current() is None
