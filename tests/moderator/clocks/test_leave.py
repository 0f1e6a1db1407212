from datetime import date, timedelta

import pytest
from django.utils import timezone

from games.models import Player
from games.rules.refusal import Refusal
from moderator.clocks.leave import last_day
from moderator.models import Clock
from moderator.reader import clock_terms
from tests.support.post import prose_of
from tests.support.records import BUS, CARDS

TODAY = date(2027, 2, 24)  # A Wednesday.


@pytest.mark.parametrize(
    ("text", "day"),
    [
        *((text, date(2027, 3, 3)) for text in ("until 3 March", "till March 3rd", "until 3/3")),
        *((text, date(2027, 3, 3)) for text in ("until the 3rd", "until 2027-03-03", "for a week")),
        ("until the 3rd of Mar.", date(2027, 3, 3)),
        ("until Friday", date(2027, 2, 26)),
        ("until Wednesday", date(2027, 3, 3)),
        ("until tomorrow", date(2027, 2, 25)),
        ("for 10 days", date(2027, 3, 6)),
        ("until 15/3", date(2027, 3, 15)),
        ("until 3/15", date(2027, 3, 15)),
        ("until 2 January", date(2028, 1, 2)),
    ],
)
def test_dates_as_people_write_them(text, day):
    assert last_day(text, TODAY) == day


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("until 3/4", "4 March or 3 April"),
        ("until 1 January 2020", "has passed"),
        ("until March", "Write it like"),
        ("until 31 February", "Write it like"),
        ("for a while", "Write it like"),
        ("", "Write it like"),
    ],
)
def test_an_unclear_date_is_not_guessed(text, problem):
    with pytest.raises(Refusal, match=problem):
        last_day(text, TODAY)


def test_leave_stops_a_players_clocks_in_every_game_until_their_own_midnight(club, calendar):
    for record in (BUS, CARDS):
        club.start(record, clock=clock_terms.read("1 day"))
    Player.objects.filter(name="Ann").update(time_zone="America/New_York")
    calendar.wait(hours=4)

    (answer,) = club.reply("Ann", "Away until 15 March.")

    assert "until Tuesday 16 March, 00:00 EDT" in prose_of(answer)
    assert {f"{clock.deadline:%d %H:%M}" for clock in Clock.objects.all()} == {"17 00:00"}

    calendar.wait(days=2)
    club.reply("Ann", "back")
    assert {clock.deadline - timezone.now() for clock in Clock.objects.all()} == {
        timedelta(hours=20)
    }


def test_leave_has_an_allowance_which_only_days_taken_use_up(club, calendar):
    club.start(BUS)
    club.reply("Ann", "away for 4 weeks")
    calendar.outage(days=20)
    club.reply("Ann", "back")

    assert "You have 10 days left of 30" in prose_of(club.reply("Ann", "away for 2 weeks")[0])
    assert "are stopped" in prose_of(club.reply("Ann", "away for 10 days")[0])


@pytest.mark.parametrize(
    "text", ["2 days", "36h a move then safe", "Bank of 1 week plus 8 hours, then bot"]
)
def test_a_clocks_terms_read_back(text):
    terms = clock_terms.read(text)

    assert clock_terms.read(str(terms)) == terms


@pytest.mark.parametrize(
    "text", ["soon", "0 days", "99 weeks", "bank 3 days + 1 day", "2 days then cry"]
)
def test_bad_terms_are_refused(text):
    with pytest.raises(Refusal, match="Clocks"):
        clock_terms.read(text)
