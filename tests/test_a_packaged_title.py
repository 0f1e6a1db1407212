"""Nim is installed with pip, and a real service runs with it, without it, and with it again."""

import shutil
import subprocess
import sys

import pytest

from tests.support.post import kind, prose_of, reply_to
from tests.support.records import BUS, ROOT
from tests.support.service import Service
from tests.support.waiting import PATIENCE, eventually

NIM = "title: nim\nplayers: Ann, Ben\n"
MISSING = "Nim cannot be played here for now, as the package turnpost-nim is missing."


@pytest.fixture
def installed(tmp_path):
    """It is built from a copy, as a build leaves files behind."""
    source = shutil.copytree(ROOT / "tests/support/nim", tmp_path / "source")
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--disable-pip-version-check"]
    pip = [sys.executable, "-m", "pip", "install", *offline, "--target", tmp_path / "site", source]
    subprocess.run(pip, check=True, timeout=PATIENCE)
    return tmp_path / "site"


def test_it_is_played_by_mail_and_waits_while_its_package_is_away(service, post, installed):
    def mails(name, game):
        return [mail for mail in post.to(name) if mail["X-Turnpost-Game"] == game]

    def play(name, game, order, orders_so_far):
        def asking():
            turns = (mail for mail in mails(name, game) if kind(mail) == "turn")
            return [mail for mail in turns if mail["X-Turnpost-Orders"] == str(orders_so_far)]

        service.send(reply_to(eventually(asking)[-1], order))

    service.mail_through(post).env["PYTHONPATH"] = str(installed)
    service.in_public().start()
    nim, bus = service.import_game(NIM, "Ann", "Ben"), service.import_game(BUS, "Ann", "Ben", "Cy")
    play("Ann", nim, "Take 3 please", 0)
    eventually(lambda: any(kind(mail) == "turn" for mail in mails("Ben", nim)))
    assert service.stop() == 0

    del service.env["PYTHONPATH"]
    service.start()
    assert "checks the club first" in service.output
    assert f"{MISSING} Nothing of its 1 game is lost" in service.output
    assert MISSING in service.get(f"/games/{nim}/")
    play("Ben", nim, "take 3", 1)
    eventually(lambda: any(MISSING in prose_of(mail) for mail in post.to("Ben")))
    play("Ann", bus, "build pub 15", 0)
    eventually(lambda: any(mail["X-Turnpost-Orders"] == "1" for mail in mails("Ann", bus)))
    assert service.stop() == 0
    for command in ("upgrade", "verify_ledger"):
        done = service.run(command)
        assert (done.returncode, MISSING in done.stderr) == (0, True)
    backup, elsewhere = service.folder / "club.zip", service.folder / "elsewhere"
    assert service.run("backup", backup).returncode == 0
    elsewhere.mkdir()
    with Service(elsewhere) as copy:
        done = copy.run("restore", backup, "--trial")
        assert (done.returncode, MISSING in done.stdout) == (0, True)

    heap = installed / "turnpost_nim/__init__.py"
    service.env["PYTHONPATH"], sound = str(installed), heap.read_text()
    heap.write_text(sound.replace("HEAP, MOST = 10, 3", "HEAP, MOST = 100, 3"))
    done = service.run("upgrade")
    assert (done.returncode, "does not replay with turnpost-nim 1.0.0" in done.stderr) == (3, True)

    heap.write_text(sound)
    service.start()
    assert MISSING not in service.output
    play("Ben", nim, "take 3", 1)
    play("Ann", nim, "take 1", 2)
    play("Ben", nim, "take 3", 3)
    eventually(lambda: all(kind(mails(name, nim)[-1]) == "result" for name in ("Ann", "Ben")))
    assert service.run("verify_ledger").stdout == "2 games verified.\n"
