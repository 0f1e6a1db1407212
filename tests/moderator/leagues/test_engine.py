from dataclasses import replace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.models import Game
from games.rules.refusal import Refusal
from moderator.clocks import leave
from moderator.leagues import draw, engine, membership, secretary
from moderator.leagues.models import Entry, Fixture, League, Rating, Season
from moderator.leagues.rules import Format
from moderator.models import ClubClock, OutgoingMail
from tests.support.club import at_once
from tests.support.leagues import (
    CARDS,
    Organiser,
    adjudicate,
    headlines,
    memos_to,
    rows,
)
from tests.support.pages import member

pytestmark = pytest.mark.backend

FOUR, SIX = "Ann Ben Cy Dee", "Ann Ben Cy Dee Ed Fay"


def test_a_league_goes_from_sign_up_to_the_next_sign_up_by_itself(org):
    org.found(FOUR, at_once=1, break_days=3)

    org.beat(days=6)
    assert org.games().count() == 0
    org.beat(days=1)
    assert len(org.running()) == 1
    org.play_out()
    assert org.points() == {"Ann": 30, "Ben": 18, "Cy": 9, "Dee": 3}
    assert org.season(2).stage == Season.Stage.PLANNED
    org.beat(days=3)

    assert headlines("Ann") == [
        "You are entered in Spring League",
        "Spring League, season 1 has begun",
        "Spring League, season 1 is over",
        "Sign-up is open for Spring League, season 2",
    ]
    assert memos_to("Ben")[2]["paragraphs"][:2] == [
        "The season goes to Ann.",
        "You came 2nd, with 18 points.",
    ]


def test_the_season_has_the_schedule_that_was_previewed_or_does_not_begin(org):
    league = org.found(SIX)
    previewed = draw.make(league.current_season())
    membership.sit_out(league, member("Fay"))
    with pytest.raises(Refusal, match="have changed"):
        secretary.begin_now(league, previewed.fingerprint)
    membership.sign_up(league, member("Fay"))

    org.beat(days=7)

    [group] = previewed.groups
    assert [[seat.entry.player for seat in table.seats] for table in org.board().tables] == [
        [group.players[each] for each in table.players] for table in group.tables
    ]
    first = org.board().tables[0]
    assert [each.player for each in first.fixture.game.holders()] == [
        seat.entry.player for seat in first.seats
    ]


def test_workers_at_once_take_each_step_once(transactional_db, time_machine, monkeypatch):
    monkeypatch.setattr("moderator.jobs.queueing.enqueue", lambda *_: None)  # Mail is slow to draw.
    org = Organiser(time_machine)
    org.found("Ann Ben Cy", games=2)
    time_machine.shift(7 * 24 * 3600)

    assert at_once(*[engine.run] * 3) == [None] * 3
    assert (Entry.objects.count(), Fixture.objects.count(), Game.objects.count()) == (3, 2, 2)
    for game in org.running():
        adjudicate(game, org.names)
    assert at_once(*[engine.run] * 3) == [None] * 3

    assert (Season.objects.count(), Rating.objects.count()) == (2, 6)
    assert len(headlines("Ann")) == len(set(headlines("Ann"))) == 4
    assert League.objects.get().fault == ""


def test_a_quiet_round_costs_the_same_however_much_has_been_played(org):
    org.begin("Ann Ben Cy", games=1)

    def quiet_round():
        org.play_out()
        org.beat(hours=1)
        with CaptureQueriesContext(connection) as queries:
            engine.run()
        org.beat(days=7)
        return [query["sql"].split()[0] for query in queries]

    first = quiet_round()

    assert quiet_round() == first
    assert "INSERT" not in first


def test_one_leagues_fault_stops_no_other_and_clears_when_mended(org, time_machine):
    broken = org.found(FOUR, name="Broken", titles=(CARDS,))
    good = broken.stored_rules
    broken.seasons.update(stored_rules=good | {"clock": "whenever"})
    org.found(FOUR)
    time_machine.shift(7 * 24 * 3600)

    engine.run()

    assert org.running()
    assert "Clocks" in League.objects.get(name="Broken").fault
    assert not Entry.objects.filter(season__league=broken).exists()
    broken.seasons.update(stored_rules=good)
    org.beat()


def test_rules_are_frozen_when_a_season_begins(org):
    league = org.found("Ann Ben Cy", games=2)
    secretary.amend(league, league.name, replace(league.rules, games=1))
    secretary.begin_now(league)
    secretary.amend(league, league.name, replace(league.rules, points={3: (3, 2, 1)}))

    org.play_out()
    org.beat(days=7)
    org.play_out()

    assert (org.points(1)["Ann"], org.points(2)["Ann"]) == (10, 3)


def test_too_few_entrants_wait_and_then_play_at_a_smaller_table(org):
    org.found("Ann", divisions=3)
    org.beat(days=7)
    org.beat(days=7)
    assert headlines("Sec") == ["Spring League, season 1 waits for more players"]

    membership.sign_up(org.league, member("Ben"))
    org.beat(days=7)

    assert [len(table.seats) for table in org.board().tables] == [2, 2, 2]
    assert "so this season has 1" in str(memos_to("Ben")[-1])


def test_titles_of_different_sizes_take_turns_or_share_a_season(org):
    league = org.found(FOUR, titles=(Format("bus", 4), Format("bus-cards", 2)), games=2)
    for mixes in (False, False, True):
        secretary.amend(league, league.name, replace(league.rules, mixes_titles=mixes))
        secretary.begin_now(league)
        org.play_out()

    played = [
        sorted((t.fixture.title, len(t.seats)) for t in org.board(n).tables) for n in (1, 2, 3)
    ]
    big, small = ("bus", 4), ("bus-cards", 2)
    assert played == [[big] * 2, [small] * 4, [big, small, small]]


def test_nobody_has_more_games_at_once_than_the_rules_allow_in_each_league(org):
    org.begin("Ann Ben Cy", name="Other", at_once=1)
    org.begin("Ann Ben Cy", at_once=2)
    org.beat()
    assert (len(org.running("Ann")), Game.objects.count()) == (2, 3)

    adjudicate(org.running()[0], org.names)
    org.beat()

    assert (len(org.running("Ann")), org.games().count()) == (2, 3)


def test_no_game_begins_for_a_player_on_leave_or_while_the_club_is_paused(org):
    org.found(FOUR, at_once=3)
    leave.go_away(member("Ann"), "for 10 days")
    org.beat(days=7)
    assert (len(org.running()), org.running("Ann")) == (1, [])

    ClubClock.objects.create(pk=1, is_paused=True)
    org.beat(days=5)
    assert org.running("Ann") == []
    ClubClock.objects.update(is_paused=False)
    org.beat()

    assert len(org.running("Ann")) == 3


def test_sitting_out_lasts_one_season_and_keeps_a_division(org):
    league = org.begin(f"{SIX} Gil", divisions=2, movers=0).league
    membership.sit_out(league, member("Ann"))
    org.play_out()
    org.beat(days=7)
    org.play_out()
    org.beat(days=7)

    assert org.table(2) == [["Ben", "Cy", "Dee"], ["Ed", "Fay", "Gil"]]
    assert "Ann" in org.table(3)[0]


def test_where_players_must_confirm_silence_is_a_no(org):
    league = org.begin(FOUR, must_confirm=True).league
    org.play_out()
    for name in ("Ann", "Cy", "Dee"):
        membership.sign_up(league, member(name))
    org.beat(days=7)

    assert org.table() == [["Ann", "Cy", "Dee"]]


def test_those_who_are_asked_first_play_only_if_they_say_so(org):
    league = org.found("Ann Ben")
    secretary.enrol(league, rows("Cy", "Dee", "Ed"), org.secretary, ask_first=True)
    membership.sign_up(league, member("Cy"))
    membership.sit_out(league, member("Ed"))
    for _ in range(2):
        org.beat(days=7)
        org.play_out()

    assert org.table(1) == org.table(2) == [["Ann", "Ben", "Cy"]]
    assert headlines("Dee") == headlines("Ed") == ["Will you play in Spring League?"]


def test_the_bulletin_comes_once_a_week_to_those_who_want_it(org):
    league = org.begin(FOUR).league
    membership.stop_bulletin(league, member("Ben"))
    org.beat(days=1)
    adjudicate(org.running()[0], org.names)
    for _ in range(13):
        org.beat(days=1)

    bulletins = OutgoingMail.objects.filter(kind=OutgoingMail.Kind.BULLETIN).order_by("pk")
    assert [mail.address[:3] for mail in bulletins] == ["sec", "ann", "cy@", "dee"] * 2
    first, second = (mail.memo for mail in bulletins.filter(address__startswith="sec"))
    assert [section["caption"] for section in first["sections"]] == ["Standings", "Results"]
    assert second["paragraphs"][0].startswith("This week 0 games finished. That makes 1 in all")


def test_a_retired_league_plays_its_season_out_and_can_be_revived(org):
    league = org.begin("Ann Ben Cy", games=1).league
    secretary.set_retired(league, True)
    org.play_out()
    assert league.current_season() is None
    with pytest.raises(Refusal, match="no further seasons"):
        membership.sign_up(league, member("Dee"))

    secretary.set_retired(league, False)

    assert headlines("Ann")[-1] == "Sign-up is open for Spring League, season 2"


def test_retiring_a_league_tells_its_members_and_those_invited_once(org):
    league = org.found("Ann Ben")
    secretary.enrol(league, rows("Cy"), org.secretary, ask_first=True)
    membership.leave(league, member("Ben"))

    for _ in range(2):
        secretary.set_retired(league, True)

    told = [headlines(name).count("Spring League is ending") for name in ("Ann", "Ben", "Cy")]
    assert told == [1, 0, 1]
