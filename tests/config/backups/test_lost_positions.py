"""Orders for a position that a restore lost are never played on the one that takes its place."""

import pytest

from tests.support import pages
from tests.support.api import Caller
from tests.support.backups import empty, run
from tests.support.desk import Desk
from tests.support.post import address
from tests.support.records import BUS

pytestmark = pytest.mark.usefixtures("transactional_db", "no_workers", "folder")

SINCE = ["build pub 21", "build pub 22"]


@pytest.fixture
def desk(transactional_db):
    desk = Desk()
    desk.start(BUS)
    return desk


@pytest.fixture
def lose_a_move(desk, tmp_path):
    """Gives what `look` saw of the lost position. Another has its entry number afterwards."""

    def lose_a_move(look, times=1):
        run("backup", tmp_path / "club.zip")
        for time in range(times):
            if time:
                empty(), run("restore", tmp_path / "club.zip")
            desk.play("Ann", "build pub 15", "build pub 16")
            seen = look()
        empty(), run("restore", tmp_path / "club.zip")
        desk.play("Ann", *SINCE)
        return seen

    return lose_a_move


@pytest.mark.parametrize("times", [1, pytest.param(2, marks=pytest.mark.slow)])
def test_by_the_api(desk, lose_a_move, times):
    ben, path = Caller("Ben"), f"games/{desk.game.pk}/"
    lost = lose_a_move(lambda: ben.get(path).json()["position_number"], times)

    answer = ben.play(desk.game, "build pub 17", seen=lost)

    assert (answer.status_code, desk.orders) == (409, SINCE)
    assert ben.play(desk.game, "build pub 17").status_code < 300


def test_on_the_web(desk, lose_a_move):
    ben, path = pages.signed_in("Ben"), f"/games/{desk.game.pk}/"

    def form():
        inputs = pages.tree(ben.get(path)).css("#move [name=seen], .pulse")
        return {each.attributes["name"]: each.attributes["value"] for each in inputs}

    lost = lose_a_move(form)
    answer = ben.post(f"{path}orders/", {**lost, "orders": "build pub 17"}, follow=True)

    assert "moved on" in answer.text
    assert desk.orders == SINCE
    assert "moved" in ben.get(f"{path}pulse/", lost)["HX-Trigger"]
    ben.post(f"{path}orders/", {**form(), "orders": "build pub 17"})
    assert desk.orders == [*SINCE, "build pub 17"]


def test_by_mail(desk, lose_a_move):
    lost = lose_a_move(lambda: desk.latest("Ben"))

    assert desk.reply("Ben", "build pub 17", to=lost).outcome == "refused"
    assert "The position that it showed is lost, so nothing was played." in desk.memo_to("Ben")
    assert desk.orders == SINCE
    stranger = desk.reply("Ben", "build pub 17", to=lost, sender=address("Eve"))
    assert stranger.outcome == "unknown token"


@pytest.mark.slow
def test_a_position_that_the_backup_has_can_still_be_answered(desk, tmp_path):
    ann = Caller("Ann")
    seen = ann.get(f"games/{desk.game.pk}/").json()["position_number"]
    run("backup", tmp_path / "club.zip")
    empty(), run("restore", tmp_path / "club.zip")

    ann.play(desk.game, "build pub 15", seen=seen)

    assert desk.orders == ["build pub 15"]
