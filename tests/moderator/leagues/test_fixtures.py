import pytest

from games.models import Player, Source
from moderator.accounts import erasure
from moderator.corrections.history import Reopen
from moderator.corrections.seats_and_clocks import Handover
from moderator.leagues import fixtures, membership
from moderator.leagues.models import Entry, Fixture, Rating, Season
from moderator.leagues.scoreboard import State
from moderator.play import referee
from tests.support.leagues import (
    adjudicate,
    cancel,
    correct,
    headlines,
    holder,
)
from tests.support.pages import member


def test_resigning_forfeits_that_game_alone(org):
    org.begin("Ann Ben Cy", at_once=1)
    game = org.running()[0]
    referee.hand_to_bot(holder(game, "Ann"), Source.MAIL, "You resigned")
    adjudicate(game, ["Ann (bot 1)", "Ann (bot 2)", "Ann (bot 3)", "Ben", "Cy"])

    org.play_out()

    assert org.points() == {"Ann": 20, "Ben": 18, "Cy": 6}
    assert org.status("Ann") == "playing"


def _time_out(org):
    referee.hand_to_bot(holder(org.running("Ann")[0], "Ann"), Source.TIMEOUT, "Time ran out")


def _replace(org):
    game = org.running("Ann")[0]
    correct(game, Handover(holder(game, "Ann").seat.number, None))


def _suspend(org):
    Player.objects.filter(name="Ann").update(is_active=False)


@pytest.mark.parametrize(
    "vanish",
    [
        _time_out,
        _replace,
        _suspend,
        lambda org: erasure.erase(member("Ann")),
        lambda org: membership.leave(org.league, member("Ann")),
    ],
)
def test_a_dropouts_seats_go_to_a_reserve_and_they_are_last(org, vanish):
    league = org.begin("Ann Ben Cy", at_once=1).league
    for name in ("Ben", "Zoe"):
        membership.offer_to_stand_in(league, member(name))
    org.beat()
    vanish(org)

    org.play_out(["Zoe", "Ann", "Ben", "Cy"])

    board = org.board()
    assert [(row.entry.has_dropped_out, row.entry.seed) for row in board.rows][-1] == (True, 0)
    assert [[s.stand_in for s in t.seats if s.stand_in] for t in board.tables[1:]] == [["Zoe"]] * 2
    assert [[s.award.points for s in t.by_place] for t in board.tables[1:]] == [[0, 4, 1]] * 2
    assert len([each for each in headlines("Zoe") if "standing in" in each]) == 2
    org.beat(days=7)
    assert org.table() == [["Ben", "Cy"]]


def test_a_reserve_who_loses_a_seat_is_not_asked_again_until_they_offer(org):
    league = org.begin("Ann Ben Cy", games=4, at_once=1).league
    membership.offer_to_stand_in(league, member("Zoe"))
    membership.leave(league, member("Ann"))

    def next_game():
        adjudicate(org.running()[0], org.names)
        org.beat()
        return org.running("Zoe")

    [game] = next_game()
    referee.hand_to_bot(holder(game, "Zoe"), Source.TIMEOUT, "Time ran out")
    assert not next_game()
    assert headlines("Zoe")[-1] == "You are no longer a reserve in Spring League"
    membership.offer_to_stand_in(league, member("Zoe"))

    assert next_game()


def test_with_no_reserve_the_bot_stands_in_and_one_person_alone_does_not_play(org):
    league = org.begin("Ann Ben Cy", at_once=1).league
    membership.leave(league, member("Ann"))
    adjudicate(org.running()[0], org.names)
    org.beat()
    assert [each.is_bot for each in org.running()[0].holders()].count(True) == 1
    membership.leave(league, member("Ben"))

    org.play_out()

    assert [table.state for table in org.board().tables] == [*[State.FINISHED] * 2, State.VOID]
    assert org.points()["Cy"] == (1 + 4) * 3 / 2


def test_someone_let_back_in_is_not_dropped_again_for_the_same_timeout(org):
    org.begin("Ann Ben Cy", at_once=1)
    org.beat()
    _time_out(org)
    org.beat()
    assert headlines("Ann")[-1] == "You are out of Spring League, season 1"

    fixtures.reinstate(Entry.objects.get(player=member("Ann")))
    org.play_out()

    assert org.points()["Ann"] == 20
    assert org.status("Ann") == "playing"


@pytest.mark.parametrize(("substitutes_score", "points"), [(False, 0), (True, 10)])
def test_a_moderators_substitute_scores_as_the_rules_say_and_is_not_rated(
    org, substitutes_score, points
):
    org.begin("Ann Ben Cy", games=1, substitutes_score=substitutes_score)
    [game] = org.running()
    correct(game, Handover(holder(game, "Ann").seat.number, member("Zoe").pk))

    org.play_out(["Zoe", "Ben", "Cy"])

    assert org.points() == {"Ann": points, "Ben": 4, "Cy": 1}
    assert str(org.board().tables[0].by_place[0]) == "Zoe for Ann"
    assert sorted(Rating.objects.values_list("player__name", flat=True)) == ["Ben", "Cy"]


def test_a_reopened_game_leaves_the_standings_and_the_ratings_until_it_ends_again(org):
    org.begin("Ann Ben Cy", games=1)
    [game] = org.running()
    org.play_out()

    correct(game, Reopen())
    org.beat()
    assert set(org.points(1).values()) == {0}
    assert not Rating.objects.exists()
    adjudicate(game, ["Cy", "Ben", "Ann"])
    org.beat(hours=1)

    assert org.table(1) == [["Cy", "Ben", "Ann"]]
    assert Rating.objects.get(place=1).player == Entry.objects.get(rank=1).player == member("Cy")
    assert Season.objects.count() == 2


def test_a_cancelled_game_is_void_unless_it_is_played_again(org):
    org.begin("Ann Ben Cy", games=2)
    first, second = org.running()
    adjudicate(first, org.names)
    cancel(second)
    org.beat(days=2)
    assert org.season().closed_at is None
    assert org.points() == {"Ann": 20, "Ben": 8, "Cy": 2}

    fixtures.play_again(Fixture.objects.get(game=second))
    org.beat()
    org.play_out(["Cy", "Ben", "Ann"])

    assert org.points() == {"Ann": 11, "Cy": 11, "Ben": 8}
