from moderator.leagues import demo
from moderator.leagues.models import Rating, Season
from moderator.leagues.scoreboard import State, of
from tests.support.leagues import adjudicate
from tests.support.pages import member


def test_the_demo_has_a_finished_season_and_one_in_play(db):
    names = ["Ann", "Ben", "Cy", "Dee", "Ed", "Fay", "Gil", "Hal"]

    demo.fill([member(name) for name in names], lambda game: adjudicate(game, names))

    finished, running = Season.objects.all()
    assert (finished.stage, running.stage) == ("closed", "running")
    assert [str(each) for each in of(finished).champions] == ["Ann"]
    assert {table.state for table in of(running).tables} == set(State) - {State.VOID}
    assert Rating.objects.values("player").distinct().count() == 8
