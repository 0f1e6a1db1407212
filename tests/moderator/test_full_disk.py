"""A nearly full disk, on which a lease can be written and a move cannot."""

import shutil
from contextlib import contextmanager
from datetime import timedelta

import pytest
from django.db import OperationalError, connection
from django.utils import timezone

from moderator import tasks
from moderator.admin import site
from moderator.inbox import handling
from moderator.jobs import health, leases
from tests.support.records import BUS


@contextmanager
def no_room_for_a_move(monkeypatch):
    """SQLite is held to 20 MB, and a move takes more. PostgreSQL has no such limit."""
    trigger = "CREATE TRIGGER ballast AFTER INSERT ON games_ledgerentry"
    if connection.vendor == "sqlite":
        connection.cursor().execute("VACUUM")  # Pages that another test freed would be room.
        options = connection.settings_dict["OPTIONS"]
        limited = f"{options['init_command']};PRAGMA max_page_count=5000"
        monkeypatch.setitem(options, "init_command", limited)
        connection.close()
        weight = "INSERT INTO ballast VALUES (zeroblob(30000000))"
        fill = ["CREATE TABLE ballast (weight)", f"{trigger} BEGIN {weight}; END"]
        free = ["DROP TRIGGER ballast", "DROP TABLE ballast"]
    else:
        failing = "RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END'"
        fill = [f"CREATE FUNCTION ballast() {failing}", f"{trigger} EXECUTE FUNCTION ballast()"]
        free = ["DROP FUNCTION ballast CASCADE"]
    for statement in fill:
        connection.cursor().execute(statement)
    try:
        yield
    finally:
        for statement in free:
            connection.cursor().execute(statement)


@pytest.mark.backend
def test_a_move_waits_for_room_and_health_says_so(club, time_machine, monkeypatch):
    club.start(BUS)
    time_machine.move_to(timezone.now())
    monkeypatch.setattr(health, "started_at", timezone.now())

    with no_room_for_a_move(monkeypatch):
        club.reply("Ann", "build pub 15")
        for _ in range(2 * leases.MAX_DEATHS):
            time_machine.shift(timedelta(seconds=21))
            with pytest.raises(OperationalError, match="full"):
                handling.handle(*handling.overdue())
        assert health.troubles()[0].startswith("incoming mail is not being handled")
    time_machine.shift(timedelta(seconds=21))
    tasks.sweep()

    assert (club.outcomes, club.orders) == (["played"], ["build pub 15"])


def test_a_disk_that_is_nearly_full_is_reported_before_anything_fails(db, settings, monkeypatch):
    monkeypatch.setattr(health, "started_at", timezone.now())
    assert health.troubles() == []

    monkeypatch.setattr(health, "LEAST_FREE", shutil.disk_usage(settings.TURNPOST_DATA_DIR).total)

    assert health.troubles() == ["the disk is nearly full"]
    assert "The disk is nearly full." in repr(site.to_do())
