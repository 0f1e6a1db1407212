"""A few moves through each way in, with the service restarted in the middle."""

from contextlib import suppress

import requests

from tests.support.mail_servers import Postfix
from tests.support.post import CLUB, kind, letter, prose_of, recipient, reply_to
from tests.support.records import CARDS, Table
from tests.support.waiting import eventually


def play_a_few_moves(service, post, send):
    """`send` has done its part once the mail is safe, whether or not Turnpost is running."""
    service.start()
    game_id = service.import_game(CARDS, "Ann", "Ben")
    table = Table(CARDS)

    def turn_mails():
        wanted = ("turn", str(len(table.moves)))
        return [m for m in post.mails[-6:] if (kind(m), m["X-Turnpost-Orders"]) == wanted]

    for number in range(4):
        name, order = table.mover, str(table.match.title.bot(table.position))
        reply = reply_to(eventually(turn_mails)[0], order)
        if number == 2:
            assert service.stop() == 0
            with suppress(requests.ConnectionError):
                send(reply)
            service.start()
        send(reply)  # After the restart, a second time.
        table.play(f"{name}: {order}")

    eventually(turn_mails)
    assert "refused" not in map(kind, post.mails)
    assert Table(service.run("export_game", game_id).stdout).position == table.position
    assert "Traceback" not in service.output


def test_through_dovecot_where_tags_do_not_work(service, post, dovecot):
    service.mail_through(post).env |= {"IMAP_URL": dovecot.url, "TURNPOST_SUBADDRESSING": "off"}

    def send(reply):
        assert recipient(reply) == CLUB
        dovecot.deliver(reply.as_bytes())

    play_a_few_moves(service, post, send)
    assert service.stop() == 0


def test_through_postfix_which_also_carries_a_check_and_a_bounce(service, post):
    with Postfix(post) as postfix:
        service.mail_through(postfix).env["TURNPOST_LMTP"] = f"127.0.0.1:{postfix.lmtp_port}"
        assert service.run("check_mail").stdout.endswith("Mail works.\n")

        play_a_few_moves(service, post, postfix.send)

        post.refusals["typo@example.org"] = "550 5.1.1 No such user"
        postfix.send(letter("ann@example.org", "start bus with typo@example.org"))
        question = eventually(lambda: [m for m in post.mails if kind(m) == "confirm"])[0]
        postfix.send(reply_to(question, "yes"))
        notice = eventually(lambda: [m for m in post.mails if "not delivered" in m["Subject"]])[0]
        assert "550 5.1.1 No such user" in prose_of(notice)


def test_through_a_webhook(service, post):
    service.mail_through(post).env["TURNPOST_WEBHOOK_SECRET"] = "abcdefgh:ijklmnop"

    with requests.Session() as provider:
        provider.trust_env, provider.auth = False, ("abcdefgh", "ijklmnop")

        def send(reply):
            payload = {"RawEmail": reply.as_string(), "OriginalRecipient": recipient(reply)}
            provider.post(f"{service.url}/inbound/postmark/", json=payload).raise_for_status()

        play_a_few_moves(service, post, send)
