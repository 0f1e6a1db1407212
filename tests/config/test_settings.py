"""A wrong setting stops start-up with a sentence that names it."""

import importlib
import io
import subprocess
import sys

import pytest
from django.core.exceptions import ImproperlyConfigured

from config import environment as env
from config import saved_settings, start_up
from config.backups import upgrade
from tests.support.records import ROOT
from tests.support.waiting import PATIENCE

PLACE = ["8000", "host:port", "host:0", "host:99999", "http://host:80", "a b:80"]
WRONG = {
    "DATABASE_URL": [
        "mysql://u:hunter2@host/db",
        "postgres://u:hunter2@host",
        "postgres://u:hunter2@host:port/db",
        "sqlite://:memory:",
        "club.sqlite3",
    ],
    "EMAIL_URL": ["smtp+starttls://host", "smtp://u:hunter2/x@host", "smtp://", "smtp://a..b"],
    "IMAP_URL": ["imap://host", "pop://u:hunter2@host", "imap://u:hunter2@host:port"],
    "OAUTH_TOKEN_URL": ["http://provider.example/token", "https://"],
    "REDIS_URL": ["host:6379", "redis://:hunter2@host:port", "redis://host/first"],
    "TURNPOST_ADDRESS": ["club", "turns+x@club.example"],
    "TURNPOST_BACKUPS": ["on", "-1"],
    "TURNPOST_CLUB": ["x" * 61],
    "TURNPOST_DAILY_LIMIT": ["0", "1,000"],
    "TURNPOST_DATA_DIR": ["~no-such-user/data", "/dev/null/data"],
    "TURNPOST_DNS": ["resolver.example:53", "127.0.0.1"],
    "TURNPOST_HTTP": PLACE,
    "TURNPOST_KEEP_MAIL_DAYS": ["30 days", "9" * 7],
    "TURNPOST_LMTP": PLACE,
    "TURNPOST_PROXY": ["nginx", "10.0.0.0/8"],
    "TURNPOST_SMTP": PLACE,
    "TURNPOST_TIME_ZONE": ["Mars/Olympus", "../UTC"],
    "TURNPOST_URL": [
        "club.example",
        "https://club.example/games",
        "https://u:hunter2@club.example",
    ],
    "TURNPOST_WEBHOOK_SECRET": ["hunter2"],
}
ANY_TEXT = {"MAILGUN_WEBHOOK_SIGNING_KEY", "TURNPOST_AUTHSERV_ID"}
ANY_TEXT |= {"OAUTH_CLIENT_ID", "OAUTH_CLIENT_SECRET", "OAUTH_REFRESH_TOKEN"}


@pytest.fixture
def start(tmp_path, monkeypatch, settings):
    """Read the settings afresh. Gives the sentence that start-up would stop with."""
    settings.TURNPOST_DATA_DIR = tmp_path
    monkeypatch.setattr("config.settings", sys.modules["config.settings"])

    def start(saved=b"", **variables):
        (tmp_path / "settings.toml").write_bytes(saved)
        with monkeypatch.context() as patch:
            patch.setattr(env, "saved", {})
            for name, value in ({"TURNPOST_DATA_DIR": str(tmp_path)} | variables).items():
                patch.setenv(name, value)
            for name in [name for name in sys.modules if name.startswith("config.settings")]:
                patch.delitem(sys.modules, name)
            try:
                importlib.import_module("config.settings")
                start_up.check_settings()
            except (ImproperlyConfigured, SystemExit) as stop:
                return str(stop)
        return None

    return start


@pytest.mark.parametrize("name", sorted({*env.names, *WRONG} - ANY_TEXT))
def test_a_wrong_value_is_named_and_not_shown(start, name):
    for value in WRONG.get(name, ["yes please"]):
        sentence = start(**{name: value})

        assert name in (sentence or ""), value
        assert "hunter2" not in sentence


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("TURNPOST_ADRESS", "TURNPOST_ADDRESS"),
        ("TURNPOST_TIMEZONE", "TURNPOST_TIME_ZONE"),
        ("TURNPOST_STMP", "TURNPOST_SMTP"),
        ("TURNPOST_URI", "TURNPOST_URL"),
        ("TURNPSOT_URL", "TURNPOST_URL"),
        ("turnpost_club", "TURNPOST_CLUB"),
        ("TURNPOST_DATABASE_URL", "DATABASE_URL"),
        ("TURNPOST_DATA", "TURNPOST_DATA_DIR"),
    ],
)
def test_a_mistyped_name_is_named_with_the_right_one(start, name, meant):
    for sentence in (start(**{name: "x"}), start(f"{name}='x'".encode())):
        assert sentence.startswith(f"{name}, in ")
        assert sentence.endswith(f"is not a setting. Did you mean {meant}?")


def test_other_programs_variables_are_left_alone(start):
    theirs = ("TURNPOST_TOKEN", "TURNPOST_PORT", "TURNPOST_SERVICE_HOST", "HTTP_PROXY", "EMAIL")

    assert start(**dict.fromkeys(theirs, "x")) is None


@pytest.mark.parametrize(
    ("saved", "said"),
    [
        (b"COLOUR='red'", "is not a setting. Remove that line."),
        (b"EMAIL_ULR='x'", "Did you mean EMAIL_URL?"),
        (b"\nEMAIL_URL: smtp://u:hunter2@host", "at line 2"),
        ("TURNPOST_CLUB=“Ours”".encode(), "with straight quotes"),
        (b"TURNPOST_DATA_DIR='/srv'", "TURNPOST_DATA_DIR works only in the environment."),
        (b"TURNPOST_DKIM='maybe'", "settings.toml."),
        (b"[club]\nTURNPOST_CLUB='Ours'", 'as NAME = "value"'),
        (b"OAUTH_TOKEN_URL='https://provider.example/token'", "OAUTH_CLIENT_ID is missing"),
    ],
)
def test_a_wrong_line_of_the_saved_settings_is_named(start, saved, said):
    assert said in (sentence := start(saved))
    assert "hunter2" not in sentence


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_saved_settings_read_the_same_as_people_save_them(tmp_path, encoding):
    text = '  # Ours\r\n\r\nTURNPOST_CLUB = "Café #1"\r\nTURNPOST_BACKUPS=7 \r\nIMAP_URL=""\r\n'
    (tmp_path / "settings.toml").write_bytes(text.encode(encoding))

    assert saved_settings.read(tmp_path) == {"TURNPOST_CLUB": "Café #1", "TURNPOST_BACKUPS": "7"}


@pytest.mark.parametrize(
    ("line", "value"),
    [
        ('TURNPOST_CLUB="Tuesday Gamers" # our "name", so far', "Tuesday Gamers"),
        ("TURNPOST_CLUB=Gamers # 1", "Gamers # 1"),
        ("TURNPOST_CLUB=“Aces” and “Eights”", "“Aces” and “Eights”"),
        ("# Ours\r\nexport IMAP_URL = imap://u:p@host/Games  #folder", "imap://u:p@host/Games"),
        ("IMAP_URL= # none yet", None),
        ("OAUTH_CLIENT_SECRET=#a#b", "#a#b"),
        ("OAUTH_CLIENT_SECRET=„s3 #t“ # new", "s3 #t"),
    ],
)
def test_an_upgrade_converts_settings_env_once(transactional_db, settings, tmp_path, line, value):
    settings.TURNPOST_DATA_DIR = tmp_path
    (tmp_path / "settings.env").write_text(line, "utf-8")
    before = saved_settings.read(tmp_path)

    upgrade.run(out := io.StringIO(), back_up=False)

    assert "are now in" in out.getvalue()
    assert not (tmp_path / "settings.env").exists()
    assert saved_settings.read(tmp_path) == before
    assert list(before.values()) == ([value] if value else [])


@pytest.mark.parametrize("value", ['"Them"', "“Them”", '"Them" # 1', "a #b", "# a"])
def test_a_value_that_looks_quoted_or_commented_is_saved_as_it_is(tmp_path, value):
    values = {"TURNPOST_CLUB": value, "OAUTH_CLIENT_SECRET": value}
    saved_settings.write(tmp_path, values)

    assert saved_settings.read(tmp_path) == values


def test_a_worker_stops_with_the_sentence_too(service):
    command = [sys.executable, "-m", "celery", "-A", "config", "worker"]
    wrong = service.env | {"TURNPOST_TIME_ZONE": "Mars"}

    done = subprocess.run(
        command, env=wrong, cwd=ROOT, capture_output=True, text=True, timeout=PATIENCE
    )

    assert done.returncode == 1
    assert done.stderr == "TURNPOST_TIME_ZONE cannot be read. Write it like this: Europe/London\n"


def test_a_file_that_is_no_database_is_said_to_be_so(service):
    (service.folder / "notes.txt").write_text("Not a database at all. " * 50)
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(service.env, "DATABASE_URL", f"sqlite:///{service.folder}/notes.txt")
        done = service.run("serve")

    assert "Cannot open the database. Check DATABASE_URL" in done.stderr
    assert "Traceback" not in done.stderr
