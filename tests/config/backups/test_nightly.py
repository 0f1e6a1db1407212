import os
import time

import pytest
from django.core.management import CommandError

from config.backups import backup, nightly
from moderator import members
from moderator.models import OutgoingMail
from tests.support.backups import rows_in, start
from tests.support.waiting import eventually


def aged(path, days):
    path.parent.mkdir(exist_ok=True)
    path.touch()
    os.utime(path, (moment := time.time() - days * 86400, moment))
    return path


def nightlies(folder):
    return sorted((folder / "backups").glob("nightly-*"))


@pytest.fixture
def club_folder(transactional_db, no_workers, folder, settings):
    settings.TURNPOST_BACKUPS = 3
    return folder


def test_a_service_that_was_off_at_night_catches_up(service):
    service.env["TURNPOST_BACKUPS"] = "7"  # Which is the default on SQLite alone.
    data = service.folder / "data"
    missed = aged(data.mkdir() or data / "backups" / "nightly-2020-01-01-033000.zip", days=2)

    service.start()

    (made,) = eventually(lambda: set(nightlies(data)) - {missed})
    assert len(rows_in(made)["games_player"]) == 1


def test_there_is_one_a_night_from_a_clubs_first_night_on(club_folder):
    start()
    nightly.attend()
    assert nightlies(club_folder) == []

    aged(club_folder / "secret_key", days=1)
    nightly.attend()
    nightly.attend()

    assert [len(rows_in(path)["games_game"]) for path in nightlies(club_folder)] == [1]


def test_only_so_many_are_kept_and_those_that_were_asked_for_are_never_removed(club_folder):
    def shelve(occasion, *ages):
        names = {age: f"{occasion}-2020-01-01-{abs(age):06}.zip" for age in ages}
        return [aged(backup.shelf() / name, age) for age, name in names.items()]

    kept = [*shelve("nightly", 1, 2), *shelve("before-upgrade", 1, 29), *shelve("turnpost", 900)]
    gone = [*shelve("nightly", 3, 4, -400), *shelve("before-upgrade", 31)]
    gone.append(aged(backup.shelf() / ".nightly.zip.abc.unfinished", days=1))

    nightly.attend()

    assert [path for path in kept + gone if path.exists()] == kept
    assert len(nightlies(club_folder)) == 3


def test_with_backups_off_none_is_made_or_removed(club_folder, settings):
    settings.TURNPOST_BACKUPS = 0
    old = aged(backup.shelf() / "nightly-2020-01-01-033000.zip", days=9)

    nightly.attend()

    assert nightlies(club_folder) == [old]


def test_moderators_hear_of_a_backup_that_failed(club_folder):
    members.introduce(members.first_moderator(), "Mo", "mo@example.org")
    aged(club_folder / "secret_key", days=1)
    backup.shelf().write_text("A file, where the folder should be.")

    with nightly.watchman() as is_alive:
        mail = eventually(OutgoingMail.objects.first)
        assert is_alive()

    assert (mail.address, mail.memo["headline"]) == ("mo@example.org", "Last night's backup failed")
    assert mail.memo["paragraphs"][0].startswith("Cannot write ")


def test_a_backup_that_fails_still_clears_old_ones_away(club_folder, monkeypatch):
    shelf = club_folder / "backups"
    old = [aged(shelf / f"nightly-2020-01-0{day}-033000.zip", days=10 - day) for day in range(1, 6)]
    monkeypatch.setattr(backup, "name_for", lambda _: "no/such/folder.zip")

    with pytest.raises(CommandError, match="Cannot write"):
        nightly.attend()

    assert nightlies(club_folder) == old[2:]
