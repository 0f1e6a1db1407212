from collections import Counter
from datetime import timedelta

import pytest
from django.utils import timezone

from games import audit
from games.models import Player
from moderator import tasks
from moderator.corrections import approval
from moderator.corrections.seats_and_clocks import Pause, SetClock
from moderator.inbox import handling
from moderator.models import Clock, IncomingMail, MailboxCursor, OutgoingMail
from moderator.reader import clock_terms
from tests.support.post import kind, prose_of, reply_to, text_of
from tests.support.railways import HEADER, OPERATING, PHASE_3
from tests.support.records import BUS, CARDS


def start(club, terms, record=BUS):
    return club.start(record, clock=clock_terms.read(terms))


def hours_left():
    return round((Clock.objects.get().deadline - timezone.now()) / timedelta(hours=1), 1)


def reminders(club, name):
    return [text_of(m).partition(".")[0] for m in club.post.to(name) if kind(m) == "reminder"]


def test_a_deadline_is_elapsed_time_shown_in_each_readers_zone(club, calendar):
    calendar.jump_to(2027, 3, 27, 12)
    start(club, "2 days")
    Player.objects.filter(name="Ben").update(time_zone="Europe/Paris")
    Player.objects.filter(name="Cy").update(time_zone="America/New_York")

    club.reply("Ann", "build pub 15 16")

    assert "Your deadline is Monday 29 March, 14:00 CEST" in prose_of(club.latest("Ben"))
    assert "Ben's deadline is Monday 29 March, 08:00 EDT" in prose_of(club.latest("Cy"))
    assert hours_left() == 48


def test_by_default_reminders_come_once_each_and_a_moderator_is_told(club, calendar):
    club.appoint("Sam")
    start(club, "2 days")

    calendar.wait(hours=35)
    assert reminders(club, "Ann") == []
    calendar.wait(days=6)

    assert reminders(club, "Ann") == [
        "Time is getting short",
        "Your time has run out",
        "The others are waiting",
    ]
    assert [mail["Subject"].endswith("is overdue") for mail in club.post.to("Sam")] == [True]
    club.reply("Ann", "build pub 15 16")
    assert hours_left() == 48


def test_half_a_turn_earns_no_fresh_clock(club, calendar):
    start(club, "2 days")
    calendar.wait(hours=10)

    club.reply("Ann", "build pub 15")

    assert hours_left() == 38


def test_the_safe_policy_finishes_the_turn_and_spends_nothing(club, calendar):
    game = start(club, "6 hours, then safe", PHASE_3)

    calendar.wait(hours=6)

    played = game.entries.filter(source="timeout")
    assert [entry.payload["order"].split()[0] for entry in played] == ["run", "pay", "done"]
    assert text_of(club.latest("Ann")).startswith("Your time ran out")
    assert "as time had run out" in prose_of(club.latest("Ben"))


def test_a_bank_drains_on_ones_own_turns_and_refills_all_the_time(club, calendar):
    start(club, "bank 2 days + 12 hours a day")
    assert hours_left() == 96

    calendar.wait(hours=72)
    club.reply("Ann", "build pub 15 16")
    calendar.wait(hours=24)
    club.reply("Ben", "build pub 21 22")
    club.reply("Cy", "build pub 10 17")

    assert hours_left() == 2 * (48 - 36 + 12)


def test_a_waiting_mail_is_read_first_and_counts_from_when_it_arrived(club, calendar):
    game = start(club, "bank 4 hours + 1 hour, then bot")
    calendar.wait(hours=1)
    reply = reply_to(club.latest("Ann"), "build pub 15 16")
    stuck = IncomingMail.objects.create(
        return_path="ann@example.org",
        recipient=reply["To"].addresses[0].addr_spec,
        raw=reply.as_bytes(),
        player_id=game.holders()[0].player_id,
    )

    calendar.wait(hours=9)
    handling.handle(stuck.pk)

    assert not game.holders()[0].is_bot
    assert Clock.objects.get().banks[0] > 3 * 3600


def test_clocks_stand_still_while_the_clubs_mailbox_cannot_be_read(club, calendar, settings):
    settings.TURNPOST_IMAP = "an account"
    MailboxCursor.objects.create(folder="inbox", since=timezone.now(), read_at=timezone.now())
    game = start(club, "8 hours, then bot")

    calendar.wait(days=2)

    assert (game.holders()[0].is_bot, hours_left(), reminders(club, "Ann")) == (False, 8, [])


@pytest.mark.parametrize(
    ("record", "order"), [(CARDS, "start 1; take 1"), (HEADER, "buy P1")], ids=["cards", "auction"]
)
def test_a_turn_that_comes_straight_back_has_a_fresh_clock(club, calendar, record, order):
    club.start(record, bots=["Ben", "Cy"], clock=clock_terms.read("6 hours, then safe"))
    calendar.wait(hours=5)

    club.reply("Ann", order)
    assert hours_left() == 6
    calendar.wait(hours=12)

    assert len(set(club.game.entries.filter(source="timeout").values_list("cause"))) == 2


def test_a_safe_move_does_not_run_on_into_a_turn_that_had_no_time(club, calendar):
    # Ann trades last, so Ben operates last and then has the priority.
    ending = "Ann: buy LV\nBen: pass\nCy: pass\nAnn: pass\nAnn: done"
    game = start(
        club, "4 hours, then safe", OPERATING.removesuffix("Ann: pass\nBen: pass\n") + ending
    )

    calendar.wait(hours=4)

    assert [e.payload["order"] for e in game.entries.filter(source="timeout")] == ["done"]
    assert "Your turn, Ben" in prose_of(club.latest("Ben"))


def test_nobody_comes_back_from_leave_to_a_forfeit_with_no_warning(club, calendar):
    start(club, "2 days, then bot")
    calendar.wait(hours=45)
    club.reply("Ann", "I'm away for 2 days, sorry")

    calendar.wait(hours=15 + 48 + 11)

    assert reminders(club, "Ann") == ["Time is getting short"] * 2
    assert hours_left() == 1


@pytest.mark.parametrize("first_to_wake", ["beat", "a move"])
def test_time_that_the_service_was_down_is_given_back(club, calendar, first_to_wake):
    start(club, "bank 2 days + 12 hours, then bot")
    calendar.wait(hours=10)

    calendar.outage(days=9)
    if first_to_wake == "a move":
        club.reply("Ann", "build pub 15 16")
    tasks.check_clocks()

    assert min(Clock.objects.get().banks) >= 43 * 3600
    assert reminders(club, "Ann") == []


def test_time_runs_only_from_when_the_turn_mail_could_be_sent(club, calendar):
    club.post.refusals["ann@example.org"] = "451 Try later"
    game = start(club, "4 hours, then bot")
    calendar.wait(hours=20)
    club.post.refusals.clear()
    tasks.sweep()

    calendar.wait(hours=3)

    assert not game.holders()[0].is_bot
    assert hours_left() == 1


@pytest.mark.parametrize("trouble", ["bounce", "held reply"])
def test_a_player_who_may_not_be_to_blame_is_left_to_a_moderator(club, calendar, trouble):
    club.appoint("Sam")
    game = start(club, "4 hours, then bot")
    if trouble == "bounce":
        game.mails.filter(kind="turn").update(status=OutgoingMail.Status.FAILED)
    else:
        club.reply("Ann", "build pub 15 16", From="ann@work.example")

    calendar.wait(hours=5)

    assert not game.holders()[0].is_bot
    assert club.latest("Sam")["Subject"].endswith("is overdue")


def test_a_suspended_player_does_not_lose_their_seat_to_the_clock(club, calendar):
    game = start(club, "4 hours, then bot")
    club.appoint("Sam")
    Player.objects.filter(name="Ann").update(is_active=False)

    calendar.wait(hours=5)

    assert not game.holders()[0].is_bot
    assert "They are suspended" in prose_of(club.latest("Sam"))
    assert f"/panel/games/{game.pk}/" in prose_of(club.latest("Sam"))


def test_a_moderator_pauses_a_game_or_the_club_and_no_reply_goes_stale(club, calendar, client):
    game = start(club, "2 days, then bot")
    first = club.latest("Ann")
    sam = club.appoint("Sam")
    client.force_login(sam)
    calendar.wait(hours=8)

    def correct(change):
        game.refresh_from_db()
        approval.propose(sam, game.pk, change, "Holidays", seen=game.head_number)

    correct(Pause(paused=True))
    client.post("/panel/games/clocks/", {"paused": "yes"})
    correct(Pause(paused=False))
    calendar.wait(days=3)
    assert "The clock is paused" in client.get(f"/games/{game.pk}/").text
    client.post("/panel/games/clocks/", {"paused": "no"})

    assert hours_left() == 40
    correct(SetClock("3 days"))
    assert hours_left() == 72
    club.receive(reply_to(first, "build pub 15"))
    assert club.orders == ["build pub 15"]


def test_a_game_that_is_started_by_mail_can_have_a_clock(club, calendar):
    club.appoint("Ann")

    club.write("Ann", "start bus-cards with a bot, clock 3 days then safe")
    club.reply("Ann", "yes")

    assert (hours_left(), Clock.objects.get().policy) == (72, "safe")


@pytest.mark.slow
def test_a_month_with_leave_an_outage_and_a_vanished_player(club, calendar):
    """Ann answers in 20 hours, Ben in 40 and takes a week off, and Cy vanishes on day 8."""
    game = start(club, "2 days, then bot")
    Player.objects.filter(name="Ben").update(time_zone="Europe/London")
    began = turn_began = timezone.now()
    bens_leave = (timedelta(days=13), timedelta(days=21))
    has_left = has_been_down = False
    while (elapsed := timezone.now() - began) < timedelta(days=31):
        calendar.wait(hours=1)
        if elapsed >= timedelta(days=4) and not has_been_down:
            has_been_down = True
            calendar.outage(days=3)
            turn_began += timedelta(days=3)
        if elapsed >= bens_leave[0] and not has_left:
            has_left = True
            assert "Your clocks are stopped" in prose_of(
                club.reply("Ben", "away until 30 March")[0]
            )
        seen = game.position_number
        game.refresh_from_db()
        turn_began = turn_began if seen == game.position_number else timezone.now()
        name = game.match().names[game.to_move]
        is_absent = {"Ben": bens_leave[0] <= elapsed < bens_leave[1], "Cy": elapsed.days >= 8}
        patience = timedelta(hours=40 if name == "Ben" else 20)
        if not is_absent.get(name) and timezone.now() - turn_began >= patience:
            match, orders = game.match(), []
            while match.to_move == game.to_move:
                orders.append(
                    match.title.apply(match.position, match.title.bot(match.position)).order
                )
            club.reply(name, "\n".join(orders))

    sent = OutgoingMail.objects.filter(kind="reminder").values_list(
        "holder__name", "position_number"
    )
    assert [holder.is_bot for holder in game.holders()] == [False, False, True]
    assert set(Counter(sent).values()) == {1}
    assert Counter(name for name, _ in sent).keys() == {"Ben", "Cy"}
    assert reminders(club, "Cy") == ["Time is getting short"]
    assert list(game.entries.filter(source="timeout").values_list("seat", flat=True)) == [2]
    assert game.order_count > 15
    audit.verify(game.pk)
