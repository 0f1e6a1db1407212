import pytest

from games.models import Player
from games.rules.refusal import Refusal
from moderator.corrections import approval
from moderator.corrections.history import RollBack
from moderator.corrections.present import Adjust
from moderator.corrections.seats_and_clocks import Handover
from moderator.models import Clock, Motion, PendingCorrection
from moderator.reader import clock_terms
from tests.support.desk import BUILT
from tests.support.records import CARDS

GIFT = Adjust("set the score of seat 1 to 9")


def approve(desk, approver):
    approval.approve(approver, desk.game.pk, PendingCorrection.objects.get().pk)
    desk.game.refresh_from_db()


def test_a_moderator_who_plays_waits_for_another(desk):
    game, ann = desk.start(BUILT), desk.moderator_called("Ann")

    assert str(desk.correct(GIFT, by=ann)) == "Mo"

    assert game.head_number == 4
    assert "Ann's score went from 0 to 9" in desk.memo_to("Mo")
    assert f"/panel/corrections/{PendingCorrection.objects.get().pk}/" in desk.memo_to("Mo")
    with pytest.raises(Refusal, match="your own"):
        approve(desk, ann)
    assert "No request is waiting" in desk.reply("Ben", "agree").error
    approve(desk, desk.moderator)
    assert desk.story[-1] == 'That was done by Ann, with Mo\'s approval. The reason given: "A slip"'


def test_so_does_one_who_played_or_would_be_seated(desk):
    desk.start(BUILT)
    ann = desk.moderator_called("Ann")
    desk.correct(Handover(0, None))

    assert str(desk.correct(GIFT, by=ann)) == "Mo"
    approval.drop(ann, desk.game.pk, PendingCorrection.objects.get().pk)
    assert str(desk.correct(Handover(0, desk.moderator.pk))) == "Ann"


def test_the_only_moderator_needs_every_other_players_agreement(desk):
    game, before = desk.start(BUILT), desk.latest("Ben")
    desk.leave_it_to("Ann")

    assert str(desk.correct(GIFT)) == "Ben and Cy"

    assert "Ann's score went from 0 to 9" in desk.remarks_to("Cy")
    assert desk.reply("Ben", "agree", to=before).answer.kind == "ask"
    assert desk.reply("Ann", "agree").outcome == "refused"
    assert desk.reply("Ben", "agree").outcome == "answered"
    assert game.head_number == 4
    assert desk.reply("Cy", "agree").outcome == "played"
    assert "with the other players' agreement" in desk.story[-1]


def test_one_objection_ends_it(desk):
    game = desk.start(BUILT)
    desk.leave_it_to("Ann")
    desk.correct(GIFT)

    desk.reply("Ben", "object")

    assert "Ben has objected" in desk.memo_to("Ann")
    assert "Ben has objected" in desk.remarks_to("Cy")
    assert (game.head_number, PendingCorrection.objects.exists()) == (4, False)


def test_it_lapses_when_the_game_moves_on(desk):
    desk.start(BUILT)
    desk.correct(GIFT, by=desk.moderator_called("Ann"))
    pending = PendingCorrection.objects.get()

    desk.play("Ben", "build pub 22")

    assert "was not made The game moved on" in desk.memo_to("Ann")
    with pytest.raises(Refusal, match="no longer waits"):
        approval.approve(desk.moderator, desk.game.pk, pending.pk)


def test_a_yes_to_one_request_is_never_taken_for_another(desk):
    desk.start(BUILT)
    desk.leave_it_to("Ann")
    desk.reply("Ben", "end game")
    about_ending = desk.latest("Cy")

    desk.correct(GIFT)

    assert not Motion.objects.exists()
    assert desk.reply("Cy", "agree", to=about_ending).answer.kind == "ask"
    assert 2 in PendingCorrection.objects.get().waiting_for
    assert "One request at a time" in desk.reply("Ben", "end game").error
    with pytest.raises(Refusal, match="Another correction"):
        desk.correct(RollBack(2))


def test_a_player_who_has_vanished_is_not_asked_about_being_replaced(desk):
    desk.start(BUILT)
    desk.leave_it_to("Ann")
    assert str(desk.correct(Handover(1, None))) == "Cy"

    desk.start(CARDS + "Ann: start 1; take deck", clock=clock_terms.read("1 day"))
    draft = desk.preview(Handover(1, None))
    assert str(approval.checkers(desk.moderator, draft, Handover(1, None))) == "Ben"
    Clock.objects.update(stage=Clock.Stage.OVERDUE)
    assert not desk.correct(Handover(1, None))


def test_a_correction_dies_with_its_moderators_office(desk):
    desk.start(BUILT)
    desk.correct(GIFT, by=desk.moderator_called("Ann"))
    Player.objects.filter(name="Ann").update(is_moderator=False)

    with pytest.raises(Refusal, match="no longer a moderator"):
        approve(desk, desk.moderator)


def test_the_shuffle_is_drawn_only_once_it_is_approved(desk):
    game = desk.start(CARDS + "Ann: start 1; take deck")

    desk.correct(RollBack(2), by=desk.moderator_called("Ann"), reshuffle=True)
    assert game.sealed_deals.count() == 1
    assert "would be shuffled afresh" in desk.memo_to("Mo")

    approve(desk, desk.moderator)
    assert game.sealed_deals.count() == 2
