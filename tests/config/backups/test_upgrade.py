import shutil
from pathlib import Path

import pytest
from django.core.management import CommandError
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from config.backups import archive, backup, release
from config.backups.schema import Schema
from games.models import Game, Source
from games.rules.refusal import Refusal
from games.titles.bus import Bus
from tests.support import acting
from tests.support.backups import BUILT, rows_in, run, start
from tests.support.records import BUS, CARDS

pytestmark = [
    pytest.mark.backend,
    pytest.mark.usefixtures("transactional_db", "no_workers", "folder"),
]


class CarelessFix(Bus):
    def apply(self, position, order):
        if str(order) == "build pub 15":
            raise Refusal("Building", "No pub may stand at 15.")
        return super().apply(position, order)


class CarefulFix(CarelessFix):
    """As the manual says to do it, with `Bus` as the earlier version."""

    rules_version = Bus.rules_version + 1


def test_rules_that_break_a_game_stop_the_upgrade_before_any_change(install):
    start(CARDS)
    game = start()
    run("migrate", "account", "0008")
    install(CarelessFix())

    with pytest.raises(CommandError) as stopped:
        run("upgrade")

    fault, advice = str(stopped.value).splitlines()
    assert fault.startswith(f"Game {game.pk} (Friday) does not replay: entry 2: ")
    assert "No pub may stand at 15." in fault
    assert "nothing was changed. Go back to the Turnpost that you had" in advice
    assert stopped.value.returncode == 3
    assert Schema().is_behind
    assert list(backup.shelf().iterdir()) == []

    assert run(*advice.partition("run: ")[2].split()) == "The club is upgraded.\n"
    assert not Schema().is_behind
    assert len(rows_in(*backup.shelf().glob("before-upgrade-*"))["games_game"]) == 2


def test_a_fix_under_a_new_rules_version_leaves_games_in_progress_as_they_were(install):
    def build(game):
        game = Game.objects.get(pk=game.pk)
        acting.submit(game.holders()[0], ["build pub 15"], seen=1, source=Source.WEB)

    start(BUILT)
    begun = start(BUS)
    install(CarefulFix(), Bus())

    assert run("upgrade", "--no-backup") == "The club is upgraded.\n"
    build(begun)
    new = start(BUS)
    with pytest.raises(Refusal, match="No pub may stand at 15"):
        build(new)
    assert run("verify_ledger") == "3 games verified.\n"

    install(Bus())
    with pytest.raises(CommandError, match=f"Game {new.pk} .* needs version 3 of its rules"):
        run("upgrade", "--no-backup")


@pytest.mark.parametrize("is_first_release", [True, False])
def test_the_version_before_can_restore_the_backup_of_an_upgrade(
    folder, monkeypatch, is_first_release
):
    def maker(path):
        with archive.reading(Path(path)) as reader:
            return reader.maker.version

    start()
    before = "0.1.0" if is_first_release else release.version()
    if is_first_release:
        (folder / "checked_by").write_text("0" * 64)
    monkeypatch.setattr(release, "version", lambda: "99.0")

    by_hand = run("backup", folder / "before.zip").strip()
    run("upgrade")

    assert maker(by_hand) == maker(*backup.shelf().glob("before-upgrade-*")) == before
    assert maker(run("backup").strip()) == "99.0"


def test_rules_that_crash_are_named_too(install):
    class Crashing(Bus):
        def apply(self, position, order):
            return {}[order]

    start()
    install(Crashing())

    with pytest.raises(CommandError, match=r"raise KeyError at line \d+ of \S+.py"):
        run("upgrade", "--no-backup")


def test_with_the_same_code_no_game_is_read(django_assert_max_num_queries):
    start()

    with django_assert_max_num_queries(5) as asked:
        assert run("upgrade") == "The club is up to date.\n"

    (about_games,) = (each["sql"] for each in asked if "games_" in each["sql"])
    assert about_games.startswith('SELECT "games_game"."title" AS "title" FROM')  # Any missing.
    assert not backup.shelf().exists()


def test_a_change_to_a_titles_data_is_a_change_of_code(settings, tmp_path):
    shutil.copy(settings.BASE_DIR / "pyproject.toml", tmp_path)
    settings.BASE_DIR = tmp_path
    (board := tmp_path / "games" / "board.json").parent.mkdir()
    board.write_text("[1]")
    release.note_checked()
    (board.parent / "rules.md").write_text("Prose changes no game.")
    assert release.is_checked()

    board.write_text("[2]")
    assert not release.is_checked()


def test_a_database_that_a_later_version_upgraded_is_left_alone():
    recorder = MigrationRecorder(connection)
    recorder.record_applied("games", "0099_dice")
    try:
        for command in ("upgrade", "backup"):
            with pytest.raises(CommandError, match=r"a later Turnpost .*games.0099_dice"):
                run(command)
    finally:
        recorder.record_unapplied("games", "0099_dice")
