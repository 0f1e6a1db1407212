"""The commands, on a game that has been corrected."""

import json

import pytest
from django.core.management import CommandError, call_command

from games.models import Game
from moderator.corrections.history import Replace, RollBack
from moderator.corrections.present import Adjudicate, Adjust
from tests.support.desk import Desk
from tests.support.records import CARDS
from tests.support.tampering import drop_triggers


@pytest.fixture
def game(transactional_db, monkeypatch):
    monkeypatch.setattr("moderator.jobs.queueing.enqueue", lambda *_: None)  # No mail need go.
    desk = Desk()
    desk.start(CARDS + "Ann: start 1; take red-yellow\nBen: start 7; take deck\n")
    desk.correct(RollBack(4), reshuffle=True)  # Entries 6 and 7.
    desk.correct(Replace(4, "start 12"))
    desk.correct(Adjust("set the score of seat 2 to 4"))
    desk.correct(Adjudicate((1, 2)))
    return desk.game


def test_its_export_names_no_moderator_and_replays(game, capsys, tmp_path):
    call_command("export_game", game.pk)
    (path := tmp_path / "record.txt").write_text(text := capsys.readouterr().out)

    call_command("replay", path, trace=True)

    last = json.loads(capsys.readouterr().out.splitlines()[-1])
    assert text.strip().endswith(
        "Ben: start 12\n! set the score of seat 2 to 4\n! end with places 1, 2"
    )
    assert "Mo" not in text
    assert (last["result"], last["places"]) == ({"Ann": 0, "Ben": 4}, {"Ann": 1, "Ben": 2})


def rewriting(number, **payload):
    def tamper(game):
        entry = game.entries.get(number=number)
        entry.payload |= payload
        entry.save()

    return tamper


def swap_the_fresh_deal(game):
    first, fresh = game.sealed_deals.order_by("pk")
    fresh.settings = first.settings
    fresh.save()


@pytest.mark.parametrize(
    ("tamper", "report"),
    [
        (rewriting(6, entries=[]), ", entry 6: its content does not match its hash"),
        (swap_the_fresh_deal, ", entry 7: no sealed deal matches"),
        (lambda game: game.entries.filter(number=8).delete(), ", entry 8: it is missing"),
        (rewriting(9, adjustment="set the score of seat 1 to 9"), ", entry 9: its content"),
        (rewriting(10, places=[2, 1]), ", entry 10: its content"),
        (lambda _: Game.objects.update(is_cancelled=True), ": the stored ending differs"),
    ],
)
def test_verify_ledger_names_a_correction_that_was_tampered_with(game, capsys, tamper, report):
    call_command("verify_ledger")
    drop_triggers()
    tamper(game)

    with pytest.raises(CommandError, match="1 of 1 game failed"):
        call_command("verify_ledger")

    assert capsys.readouterr().err.startswith(f"game {game.pk}{report}")
