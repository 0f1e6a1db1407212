import json

import pytest
from django.core.management import CommandError, call_command

from moderator.inbox.letter import Letter, return_path_in
from moderator.reader import bounces


def opened(subject="Re: Bus", sender="ann@example.org", header="", body="Some words."):
    raw = f"{header}\nFrom: {sender}\nSubject: {subject}\n\n{body}\n".lstrip().encode()
    return Letter.open(raw, return_path_in(raw))


@pytest.mark.parametrize(
    ("mail", "kind"),
    [
        ({"subject": "Re: Out of office blues (game 3)"}, "personal"),
        ({"subject": "Away next week, so here is my move"}, "personal"),
        ({"subject": "Turn mail not delivered", "body": "Hello,\nstatus 4"}, "personal"),
        ({"subject": "Out of office next week", "body": "Sorry.\n\nbuy PRR ipo"}, "personal"),
        ({"subject": "Atsakymas: Returned mail (game 3)", "body": "The Pennsy"}, "personal"),
        ({"subject": "Out of office: Bus (game 3)", "body": "I am away until May"}, "automatic"),
        ({"body": "[heart]   Ann hat auf Ihre Nachricht reagiert:"}, "automatic"),
        ({"sender": "postmaster@example.org"}, "personal"),
        ({"body": "My last one could not be delivered: 550 5.1.1\npass"}, "personal"),
        ({"header": "Auto-Submitted: No (by hand)"}, "personal"),
        ({"subject": "=?utf-8?q?R=C3=A9ponse_automatique?= : Bus"}, "automatic"),
        ({"subject": "Автоматический ответ: Returned mail"}, "automatic"),
        ({"header": "Return-Path: <>"}, "automatic"),
        ({"header": "List-Id: <news.example.org>"}, "automatic"),
        ({"header": "Content-Disposition: reaction"}, "automatic"),
        ({"sender": "no-reply@example.org"}, "automatic"),
        ({"subject": "Undeliverable: Out of office blues"}, "bounce"),
        ({"sender": "Mail Delivery Subsystem <MAILER-DAEMON>"}, "bounce"),
        ({"sender": "post_master@example.org", "subject": "Bus"}, "bounce"),
        ({"sender": "no-reply@example.org", "body": "User unknown"}, "bounce"),
        ({"subject": "Notice", "body": "ann@example.org said: 550 5.1.1 gone"}, "bounce"),
    ],
)
def test_people_are_told_from_programs(mail, kind):
    assert opened(**mail).kind == kind


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b"\r"])
def test_any_line_ends_will_do(line_end):
    raw = opened(subject="failure notice").raw.replace(b"\n", line_end)

    assert Letter.open(raw, return_path_in(raw)).kind == "bounce"


@pytest.mark.parametrize(
    ("subject", "body", "is_hard"),
    [
        ("Warning: message delayed 24 hours", "It has not yet been delivered.", False),
        ("Delivery Status Notification", "We will keep trying.", False),
        ("Mail delivery failed", "After a long delay we have given up.", True),
        ("failure notice", "No such user.\n\nFrom: club\n\nSorry for the delay", True),
    ],
)
def test_a_delay_is_told_from_a_failure_in_plain_text(subject, body, is_hard):
    assert bounces.read(opened(subject, body=body).message).is_hard == is_hard


@pytest.mark.parametrize("samples", ["replies", "reported", "reported-since"])
def test_every_sample_mail_is_read_right(shared, capsys, samples):
    folder = shared / "mail" / samples
    expected = json.loads((folder / "expected.json").read_text())

    call_command("read_mail", *(folder / name for name in expected), title="18chesapeake")

    lines = capsys.readouterr().out.splitlines()
    for (name, wanted), got in zip(expected.items(), map(json.loads, lines), strict=True):
        assert (name, got["kind"], got["orders"]) == (name, wanted["kind"], wanted["orders"])
        assert not got.get("unclear")
        assert got.get("hard", False) == name.startswith("bounce")


def test_read_mail_names_a_file_that_is_no_mail_and_reads_the_rest(tmp_path, capsys):
    (tmp_path / "notes.txt").write_text("pass")
    (tmp_path / "reply.eml").write_bytes(opened(body="pass").raw)

    with pytest.raises(CommandError, match=r"notes\.txt has no mail header"):
        call_command("read_mail", tmp_path / "notes.txt", tmp_path / "reply.eml", title="bus")

    assert json.loads(capsys.readouterr().out)["orders"] == ["pass"]
