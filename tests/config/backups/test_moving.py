"""A running club moves from SQLite to the database of DATABASE_URL, if there is one, and back."""

import json
import stat

import pytest
import requests

from tests.support.backups import another_service, rows_in
from tests.support.post import address, kind, reply_to
from tests.support.records import BUS
from tests.support.waiting import eventually

pytestmark = pytest.mark.backend

AFTER_A_LONG_OUTAGE = "OutgoingMail.objects.create(status='failed', attempts=70_000)"


def succeeds(service, *arguments):
    done = service.run(*arguments)
    assert done.returncode == 0, done.stderr
    return done


def signed_in(service):
    browser = requests.Session()
    browser.trust_env = False
    browser.get(service.sign_in_link)
    form = {
        "name": "Mo",
        "address": address("Mo"),
        "csrfmiddlewaretoken": browser.cookies["csrftoken"],
    }
    browser.post(service.sign_in_link, form)
    return browser


def comparable(backup):
    """PostgreSQL puts the keys of JSON in an order of its own."""

    def plain(value):
        return json.loads(value) if isinstance(value, str) and value[:1] in ("{", "[") else value

    return {name: [list(map(plain, row)) for row in rows] for name, rows in rows_in(backup).items()}


@pytest.mark.slow
def test_old_replies_links_and_sessions_work_after_a_move_and_no_mail_goes_twice(tmp_path, post):
    first, second, third = (tmp_path / f"{name}.zip" for name in ("first", "second", "third"))
    with another_service(tmp_path / "old", on_sqlite=True) as old:
        (old.folder / "data").mkdir()
        (old.folder / "data" / "settings.toml").write_text(
            "TURNPOST_CLUB = 'Tuesday Gamers'\n"
            f"EMAIL_URL = 'smtp://127.0.0.1:{post.port}'\n"
            f"DATABASE_URL = 'sqlite:///{old.folder}/old.sqlite3'\n"
        )
        old.env |= {"TURNPOST_ADDRESS": "turns@club.example", "TURNPOST_URL": old.url}
        old.start()
        browser = signed_in(old)
        post.refusals[address("Cy")] = "450 4.2.0 Greylisted"
        old.import_game(BUS, "Ann", "Ben", "Cy")
        turn_mail, update = (eventually(lambda n=name: post.to(n))[0] for name in ("Ann", "Ben"))

        made = succeeds(old, "backup", first)
        post.refusals.clear()
        eventually(lambda: post.to("Cy"))
        assert old.stop() == 0

    assert stat.S_IMODE(first.stat().st_mode) == 0o600
    assert "(100%)" in made.stderr
    with another_service(tmp_path / "new") as new:
        restored = succeeds(new, "restore", first)
        succeeds(new, "backup", second)
        new.start()
        unsubscribe = update["List-Unsubscribe"].split(old.url)[1].partition(">")[0]

        assert "Restored 1 game and 4 members" in restored.stdout
        assert "Held back 1 waiting mail" in restored.stdout
        assert "Set them here: TURNPOST_URL." in restored.stdout
        assert "DATABASE_URL" not in (new.folder / "data" / "settings.toml").read_text()
        assert "Tuesday Gamers" in new.get(unsubscribe)
        assert address("Mo") in browser.get(f"{new.url}/account/").text
        assert "is not empty" in new.run("restore", first).stderr

        new.send(reply_to(turn_mail, "build pub 15 16"))
        eventually(lambda: len(post.mails) == 6)
        assert [kind(mail) for mail in post.to("Ben")] == ["update", "turn"]
        assert [mail["X-Turnpost-Orders"] for mail in post.to("Cy")] == ["0", "2"]
        assert len({mail["Message-ID"] for mail in post.mails}) == 6
        assert "checks the club" not in new.output

    with another_service(tmp_path / "back", on_sqlite=True) as back:
        succeeds(back, "restore", second)
        succeeds(back, "backup", third)

    was, became = comparable(first), comparable(third)
    assert len(became.pop("games_restore")) == 2  # Each restore is on record.
    assert became.items() <= comparable(second).items()
    assert [name for name in became if was[name] != became[name]] == ["moderator_outgoingmail"]


@pytest.mark.slow
def test_a_count_of_attempts_that_only_sqlite_could_hold_does_not_block_the_move(tmp_path):
    with another_service(tmp_path / "old", on_sqlite=True) as old:
        succeeds(old, "upgrade")
        succeeds(old, "shell", "-c", AFTER_A_LONG_OUTAGE)
        succeeds(old, "backup", tmp_path / "club.zip")

    with another_service(tmp_path / "new") as new:
        succeeds(new, "restore", tmp_path / "club.zip")
        count = succeeds(new, "shell", "-v0", "-c", "print(OutgoingMail.objects.get().attempts)")

    assert count.stdout == "32767\n"
