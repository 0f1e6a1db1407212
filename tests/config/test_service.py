"""The whole service in its own process: real listener, broker, worker and beat."""

import os
import shutil
import signal
import socket
import stat
import subprocess
import sys
import sysconfig

import pytest

from tests.support.post import PostOffice, kind, reply_to
from tests.support.records import BUS, CARDS, ROOT, Table
from tests.support.waiting import eventually


def answered(service, post, name, text):
    """Reply to a player's latest mail, twice over, and give the mail that comes back."""
    mails = post.to(name)
    reply = reply_to(mails[-1], text)
    service.send(reply)
    service.send(reply)
    return eventually(lambda: post.to(name)[len(mails) :])[0]


@pytest.mark.backend
def test_a_whole_game_by_mail_with_a_restart_in_the_middle(service, post):
    service.mail_through(post).start()
    game_id = service.import_game(CARDS, "Ann", "Ben")
    table = Table(CARDS)

    while name := table.mover:
        if len(table.moves) == 10:
            assert service.stop(signal.SIGINT) == 0
            service.start()
        eventually(lambda: len(post.to(name)) > len(table.moves))
        order = str(table.match.title.bot(table.position))
        last = answered(service, post, name, order)
        table.play(f"{name}: {order}")

    assert kind(last) == "result"
    assert "refused" not in map(kind, post.mails)
    assert Table(service.run("export_game", game_id).stdout).position == table.position
    assert service.run("verify_ledger").stdout == "1 game verified.\n"
    assert service.stop() == 0
    assert "Traceback" not in service.output


@pytest.mark.backend
def test_mail_that_was_acknowledged_is_played_after_a_kill(service, post):
    service.mail_through(post).start()
    service.import_game(BUS, "Ann", "Ben", "Cy")

    service.send(reply_to(eventually(lambda: post.to("Ann"))[0], "build pub 15 16"))
    service.kill()
    service.start()

    eventually(lambda: "turn" in map(kind, post.to("Ben")))
    record = service.run("export_game", 1).stdout
    assert "Ann: build pub 16" in record
    assert record.count("Ann:") == 2


@pytest.mark.backend
def test_beat_sends_what_another_process_could_not(service):
    post = PostOffice()
    service.mail_through(post).start()
    service.import_game(BUS, "Ann", bots=["Ben", "Cy"])

    with post:
        assert kind(eventually(lambda: post.to("Ann"))[0]) == "turn"


def test_a_wheel_serves_a_game_from_outside_the_checkout(service, post, tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    shutil.copytree(
        ROOT, source, ignore=shutil.ignore_patterns(".*", "data", "build", "*.egg-info")
    )
    left_over = source / "build" / "lib" / "games" / "of_another_version.py"
    left_over.parent.mkdir(parents=True)
    left_over.touch()
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, source]
    subprocess.run(build, check=True, capture_output=True)
    shutil.rmtree(source)
    install = ["install", "--no-index", "--no-deps", "--target", site, *tmp_path.glob("*.whl")]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True, capture_output=True)
    assert not (site / "games" / left_over.name).exists()
    service.command = [site / "bin" / "turnpost"]
    service.env["PYTHONPATH"] = os.pathsep.join([str(site), sysconfig.get_path("purelib")])

    service.mail_through(post).in_public().start()
    game_id = service.import_game(BUS, "Ann", bots=["Ben", "Cy"])
    eventually(lambda: post.to("Ann"))

    assert kind(answered(service, post, "Ann", "build pub 15 16")) == "turn"
    assert "Ann built a pub at 16." in service.get(f"/games/{game_id}/")
    assert "font-face" in service.get("/static/turnpost.css")


def test_the_defaults_are_safe_and_the_key_is_kept(service):
    del service.env["TURNPOST_HTTP"], service.env["TURNPOST_SMTP"]
    show = "from django.conf import settings as s; print(s.DEBUG, s.TURNPOST_HTTP, s.TURNPOST_SMTP)"

    shown = service.run("shell", "-v0", "-c", show).stdout
    key = service.folder / "data" / "secret_key"
    first = key.read_text()
    service.run("check")

    assert shown == "False 127.0.0.1:8000 127.0.0.1:2525\n"
    assert stat.S_IMODE(key.stat().st_mode) == 0o600
    assert len(first) > 50
    assert key.read_text() == first


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("TURNPOST_HTTP", "8000"),
        ("TURNPOST_ADDRESS", "club"),
        ("TURNPOST_URL", "club.example"),
        ("EMAIL_URL", "imap://user:hunter2@host"),
        ("DATABASE_URL", "mysql://user:hunter2@host/club"),
        ("REDIS_URL", "127.0.0.1"),
    ],
)
def test_a_wrong_setting_is_named(service, name, value):
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(service.env, name, value)
        done = service.run("serve")

    assert done.returncode == 1
    assert done.stderr.startswith(f"{name} cannot be read. Write it like this: ")
    assert "hunter2" not in done.stderr


def test_a_port_in_use_is_named(service):
    with socket.create_server(("127.0.0.1", service.smtp_port)):
        done = service.run("serve")

    assert done.returncode == 1
    assert "set TURNPOST_SMTP to another" in done.stderr
