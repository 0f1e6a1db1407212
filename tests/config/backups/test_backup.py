import io
import threading
import tracemalloc

import pytest
from django.core.management import CommandError
from django.db import connection

from config.backups import archive, backup, rows
from games.models import Game
from moderator.models import IncomingMail
from tests.support.backups import rows_in, run, start
from tests.support.waiting import PATIENCE

pytestmark = [
    pytest.mark.backend,
    pytest.mark.usefixtures("transactional_db", "no_workers", "folder"),
]


class Meanwhile(io.StringIO):
    """Does something when progress is first shown, which is as the first row is saved."""

    def __init__(self, work):
        super().__init__()
        self.work = [work]

    def flush(self):
        if self.work:
            self.work.pop()()


def test_a_backup_is_of_one_moment_and_holds_up_no_writer(tmp_path):
    def start_another():
        thread = threading.Thread(target=lambda: (start(), connection.close()))
        thread.start()
        thread.join(PATIENCE)
        assert not thread.is_alive()

    start()
    backup.make(tmp_path / "club.zip", Meanwhile(start_another))

    rows = rows_in(tmp_path / "club.zip")
    assert Game.objects.count() == 2
    assert [len(rows[f"games_{name}"]) for name in ("game", "seat", "ledgerentry")] == [1, 3, 3]


def test_a_backup_that_is_broken_off_leaves_no_file_and_none_is_overwritten(folder):
    def fill_the_disk():
        raise OSError(28, "No space left on device")

    start()
    with pytest.raises(CommandError, match=r"No space left on device. No backup was made"):
        backup.make(backup.shelf() / "club.zip", Meanwhile(fill_the_disk))
    assert list(backup.shelf().iterdir()) == []

    made = run("backup").strip()
    assert made.startswith(f"{folder}/backups/turnpost-")
    with pytest.raises(CommandError, match="exists already"):
        run("backup", made)
    with pytest.raises(CommandError, match=r"Cannot write .*: No such file or directory"):
        run("backup", folder / "nowhere" / "club.zip")
    with pytest.raises(CommandError, match=r"Cannot write .*/usb/turnpost-.*: No such file"):
        run("backup", f"{folder}/usb/")


def test_mail_is_saved_and_restored_a_little_at_a_time(tmp_path):
    IncomingMail.objects.bulk_create(IncomingMail(raw=bytes(100_000)) for _ in range(200))
    names = list(rows.columns(IncomingMail))

    tracemalloc.start()
    try:
        with archive.writing(tmp_path / "mail.zip") as writer, rows.snapshot():
            writer.add_table("mail", rows.read(IncomingMail))
            writer.add_manifest(archive.Maker(1, "0"))
        with archive.reading(tmp_path / "mail.zip") as reader:
            rows.write(IncomingMail, names, reader.lines("mail"))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()

    assert IncomingMail.objects.count() == 200
    assert peak < 8_000_000


def test_any_wrong_or_missing_byte_is_found_unless_it_changes_nothing(tmp_path):
    def content(path):
        with archive.reading(path) as reader:
            manifest = reader.checked_manifest()
            return manifest, [list(reader.lines(name)) for name in manifest.tables]

    start()
    backup.make(good := tmp_path / "club.zip")
    whole, expected, found = good.read_bytes(), content(good), 0
    for at in range(0, len(whole), 61):
        for data in (whole[:at], whole[:at] + bytes([whole[at] ^ 1 << at % 8]) + whole[at + 1 :]):
            (bad := tmp_path / "bad.zip").write_bytes(data)
            try:
                assert content(bad) == expected
            except CommandError as error:
                found += "bad.zip is damaged" in str(error)

    assert found > 1.5 * len(whole) / 61
