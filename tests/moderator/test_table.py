"""Nudges and rematches."""

from datetime import timedelta

from django.utils import timezone

from games.models import Game
from moderator.models import Proposal
from moderator.reader import clock_terms
from tests.support import pages
from tests.support.api import Caller
from tests.support.post import kind, prose_of, recipient, taps
from tests.support.railways import HEADER
from tests.support.records import BUS


def test_a_player_gets_one_nudge_a_day_whoever_asks(club, time_machine):
    game = club.start(BUS)
    nudge, answer = club.reply("Ben", "Nudge, please")
    assert (kind(nudge), recipient(nudge), nudge["Subject"]) == (
        "nudge",
        "ann@example.org",
        f"Your turn: {game}",
    )
    assert prose_of(nudge).startswith("A nudge from Ben. Your turn, Ann.")
    assert taps(nudge)[0].startswith("build")
    assert "You have sent Ann a nudge" in prose_of(answer)

    time_machine.move_to(timezone.now() + timedelta(hours=23))
    assert "Ann has had a nudge." in prose_of(*club.reply("Cy", "nudge"))
    assert "Ann has had a nudge." in pages.words(
        pages.post(pages.signed_in("Cy"), game, "requests", verb="nudge")
    )

    time_machine.move_to(timezone.now() + timedelta(hours=2))
    assert Caller("Cy").post(f"games/{game.pk}/nudge/").status_code == 200
    assert [kind(mail) for mail in club.post.to("Ann")] == ["turn", "nudge", "nudge"]


def test_nobody_is_nudged_on_leave_or_by_themselves(club):
    club.start(BUS)
    club.reply("Ann", "away for 3 days")

    assert "It was your own turn" in prose_of(*club.reply("Ann", "nudge"))
    assert "Ann is away until" in prose_of(*club.reply("Ben", "nudge"))


def finished(club):
    record = HEADER.replace("vanderbilt", "no-ranking: yes\nvanderbilt")
    game = club.start(record, bots=["Cy"], name="Sundays", clock=clock_terms.read("2 days"))
    assert "still going" in prose_of(*club.reply("Ann", "rematch"))
    club.reply("Ann", "end game")
    club.reply("Ben", "agree")
    return game


def test_a_rematch_has_the_same_players_options_and_clock(club):
    old = finished(club)
    club.tap("Ann", "rematch")
    assert Game.objects.count() == 1

    club.reply("Ben", "yes")

    new = Game.objects.exclude(pk=old.pk).get()
    assert {each.player for each in new.holders()} == {each.player for each in old.holders()}
    assert (new.name, new.clock.limit, new.match().position.is_ranked) == (
        "Sundays",
        timedelta(days=2),
        False,
    )


def test_two_who_ask_for_a_rematch_sit_at_one_table(club):
    old = finished(club)

    pages.post(pages.signed_in("Ann"), old, "requests", verb="rematch")
    assert Caller("Ben").post(f"games/{old.pk}/rematch/").status_code == 200
    again = Caller("Ben").post(f"games/{old.pk}/rematch/")

    assert "The rematch has begun" in again.text
    assert (Proposal.objects.count(), Game.objects.count()) == (1, 2)
