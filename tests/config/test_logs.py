import logging
import re
import smtplib

import pytest
import requests
from django.db import IntegrityError, OperationalError

from config.logs import Discreet
from moderator.transport import addresses
from tests.support.post import address, reply_to
from tests.support.records import BUS
from tests.support.waiting import eventually

WORDS = "my plan is to take the pub"

# Faults that quote what they were working on, as real ones do. Workers load this too.
FAULTS = """
from celery.signals import import_modules
from django.core.signals import request_started

from config.settings import *


def fail(text):
    try:
        {}[text]
    except KeyError as error:
        raise RuntimeError(f"Cannot cope with {text}") from error


@import_modules.connect
def break_the_workers(**_):
    import django

    django.setup()
    from moderator.inbox import handling, in_game
    from moderator.models import IncomingMail

    def handle_then_fail(mail_id, handle=handling.handle):
        handle(mail_id)
        fail(bytes(IncomingMail.objects.get(pk=mail_id).raw))

    in_game.act = lambda mail, letter: fail(bytes(mail.raw))
    handling.handle = handle_then_fail


def break_the_pages(**_):
    from moderator import members

    members.SignInTokens.check_token = lambda self, player, token: fail(token)


request_started.connect(break_the_pages)
"""


def logged(message, *arguments, error=None):
    trace = error and (type(error), error, error.__traceback__)
    return Discreet().format(logging.LogRecord("x", 40, "", 0, message, arguments, trace))


def test_a_service_full_of_faults_logs_where_they_are_and_no_secret(service, post):
    (service.folder / "faulty.py").write_text(FAULTS)
    service.env |= {"DJANGO_SETTINGS_MODULE": "faulty", "PYTHONPATH": str(service.folder)}
    service.mail_through(post).start("--no-link")
    service.import_game(BUS, "Ann", bots=["Ben", "Cy"])
    turn_mail = eventually(lambda: post.to("Ann"))[0]
    token = addresses.token_in_message_ids(turn_mail["Message-ID"])
    link = re.search(r"http\S+", service.run("sign_in_link").stdout)[0]
    browser = requests.Session()
    browser.trust_env = False

    assert browser.get(link).status_code == 500
    assert browser.get(link, headers={"Host": "other.example"}).status_code == 400
    post.refusals[address("Ann")] = f'550 5.7.1 Spam from {token}: "{turn_mail["Subject"]}"'
    service.send(reply_to(turn_mail, WORDS))
    service.run("resend_games")
    for sign in (
        "was set aside",
        "raised unexpected: RuntimeError\n",
        "550 5.7.1 Spam from [key]: [quote]\n",
    ):
        eventually(lambda sign=sign: sign in service.output)
    service.kill()

    assert "Internal Server Error: /sign-in/1/" in service.output
    assert re.search(r'faulty.py", line \d+, in fail\n.*?KeyError\n', service.output, re.DOTALL)
    for secret in (WORDS, token, link.strip("/")[-32:], "Your turn"):
        assert secret not in service.output


@pytest.mark.parametrize(
    ("error", "said"),
    [
        (ValueError(WORDS), "ValueError"),
        (UnicodeDecodeError("ascii", WORDS.encode(), 0, 1, "odd"), "UnicodeDecodeError"),
        (IntegrityError(f"Failing row contains ({WORDS})"), "IntegrityError"),
        (OperationalError(f"disk is full\nCONTEXT: {WORDS}"), "OperationalError: disk is full"),
        (OSError(WORDS), "OSError"),
        (ImportError("No module named x"), "ImportError: No module named x"),
        (PermissionError(13, "Permission denied", WORDS), "PermissionError: Permission denied"),
        (smtplib.SMTPDataError(554, f"5.7.1 {WORDS}".encode()), "SMTPDataError: 554 5.7.1"),
        (ConnectionError("redis://:hunter2@host"), "ConnectionError: redis://:[secret]@host"),
    ],
)
def test_an_errors_text_is_kept_only_if_it_is_about_a_connection_or_code(error, said):
    assert logged("Oh: %r", error).endswith(f"Oh: {said}")
    assert logged("Oh: %s", error).endswith(f"Oh: {said}")
    assert logged(f"Oh: {error!r}", error=error).splitlines()[0].endswith(f"Oh: {said}")
    assert logged("Oh", error=error).endswith(f"\n{said}")


@pytest.mark.parametrize(
    "text",
    [
        "turns+abcdefghjkmnpqrstuvwxyz2@club.example",
        "TURNS+ABCDEFGHJKMNPQRSTUVWXYZ2@CLUB.EXAMPLE",
        f"/unsubscribe/12-{'0a' * 16}/",
        f"Bearer turnpost_{'0a' * 24}",
    ],
)
def test_a_token_is_taken_out_of_any_message(text):
    assert len(re.findall(r"[-+_]\[secret]", logged("At %s", text))) == 1


def test_a_message_whose_arguments_do_not_fit_is_logged_without_them():
    assert logged("Mail %d", WORDS).endswith("x: Mail %d")
