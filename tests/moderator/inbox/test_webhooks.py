import base64
import hmac
import json

import pytest

from moderator.models import AddressFlag, IncomingMail, Outage, OutgoingMail
from tests.support.post import CLUB, prose_of, recipient, reply_to
from tests.support.records import BUS

SECRET = "abcdefgh:ijklmnop"
SIGNED = {
    "timestamp": "1",
    "token": "t",
    "signature": hmac.new(b"key", b"1t", "sha256").hexdigest(),
}


@pytest.fixture
def reply(club, settings):
    settings.TURNPOST_WEBHOOK_SECRET = SECRET
    settings.ANYMAIL = {"WEBHOOK_SECRET": SECRET, "MAILGUN_WEBHOOK_SIGNING_KEY": "key"}
    club.start(BUS)
    return reply_to(club.latest("Ann"), "build pub 15")


def post_to(client, provider, payload, secret=SECRET, *, is_event=False):
    headers = {"Authorization": f"Basic {base64.b64encode(secret.encode()).decode()}"}
    is_form = provider in ("mailgun", "sendgrid") and not is_event
    options = {} if is_form else {"content_type": "application/json"}
    path = "/inbound/mailgun/mime" if provider == "mailgun" else f"/inbound/{provider}/"
    return client.post(path, payload, headers=headers, **options).status_code


def payloads(reply):
    raw, to, sender = reply.as_string(), recipient(reply), "ann@example.org"
    content = {
        "email_rfc822": base64.b64encode(raw.encode()).decode(),
        "email_rfc822_is_base64": True,
    }
    text = reply.get_content()
    return {
        "postmark": {"RawEmail": raw, "OriginalRecipient": to},
        "sendgrid": {"email": raw, "envelope": json.dumps({"from": sender, "to": [to]})},
        "mailgun": {"body-mime": raw, "sender": sender, "recipient": to, **SIGNED},
        "sparkpost": [
            {"msys": {"relay_message": {"content": content, "rcpt_to": to, "protocol": "smtp"}}}
        ],
        "mailjet": {
            "Sender": sender,
            "Recipient": to,
            "Headers": {"From": sender},
            "Text-part": text,
        },
    }


@pytest.mark.parametrize("provider", ["postmark", "sendgrid", "mailgun", "sparkpost", "mailjet"])
def test_a_posted_reply_is_played_once_however_often_it_is_posted(club, client, reply, provider):
    assert [post_to(client, provider, payloads(reply)[provider]) for _ in range(2)] == [200, 200]

    assert (club.orders, club.outcomes) == (["build pub 15"], ["played", "duplicate"])
    stored = IncomingMail.objects.first()
    assert stored.is_rebuilt == (provider == "mailjet")
    assert stored.is_rebuilt or bytes(stored.raw) == reply.as_bytes()


def test_nothing_is_taken_with_a_wrong_secret_or_with_none_set(client, reply, settings):
    payload = payloads(reply)["postmark"]
    assert post_to(client, "postmark", payload, "wrong:secret") == 401
    assert post_to(client, "postmark", "not JSON") == 400
    assert post_to(client, "nobody", payload) == 404

    settings.TURNPOST_WEBHOOK_SECRET, settings.ANYMAIL = None, {}
    assert post_to(client, "postmark", payload) == 403
    assert not IncomingMail.objects.exists()


def test_a_latin_1_mail_does_not_spoil_its_batch(club, client, reply):
    latin = b"From: ben@example.org\nContent-Type: text/plain; charset=latin-1\n\nname Ren\xe9\n"
    content = {"email_rfc822": base64.b64encode(latin).decode(), "email_rfc822_is_base64": True}
    other = {"msys": {"relay_message": {"content": content, "rcpt_to": CLUB, "protocol": "smtp"}}}

    assert post_to(client, "sparkpost", [other, *payloads(reply)["sparkpost"]]) == 200

    assert club.orders == ["build pub 15"]
    assert '"name René"' in prose_of(club.post.to("Ben")[1])


def events(provider, words, *, is_bounce=True):
    to = "Ann@example.org"
    mailgun = {
        "event": "failed",
        "severity": "permanent" if is_bounce else "temporary",
        "recipient": to,
        "delivery-status": {"message": words},
    }
    sparkpost = {"type": "bounce" if is_bounce else "delay", "raw_rcpt_to": to, "raw_reason": words}
    return {
        "postmark": {
            "RecordType": "Bounce",
            "Type": "HardBounce" if is_bounce else "Transient",
            "MessageID": "883953f4-6105-42a2-a16a-77a8eac79483",
            "Email": to,
            "Details": words,
        },
        "sendgrid": [
            {"event": "bounce" if is_bounce else "deferred", "email": to, "reason": words}
        ],
        "mailgun": {"signature": SIGNED, "event-data": mailgun},
        "sparkpost": [{"msys": {"message_event": sparkpost}}],
        "mailjet": [
            {
                "event": "bounce",
                "hard_bounce": is_bounce,
                "error": "user unknown" if is_bounce else "greylisted",
                "email": to,
                "smtp_reply": words,
            }
        ],
    }[provider]


@pytest.mark.parametrize("provider", ["postmark", "sendgrid", "mailgun", "sparkpost", "mailjet"])
def test_a_bounce_event_flags_the_address_and_a_delay_does_not(client, reply, provider):
    delay, bounce = events(provider, "450 Later", is_bounce=False), events(provider, "550 5.1.1 No")

    assert post_to(client, provider, delay, is_event=True) == 200
    assert post_to(client, provider, bounce, "wrong:secret", is_event=True) == 401
    assert not AddressFlag.objects.exists()

    assert post_to(client, provider, bounce, is_event=True) == 200
    flag = AddressFlag.objects.get()
    assert (flag.address, flag.reason) == ("ann@example.org", "550 5.1.1 No")


def test_an_event_about_the_clubs_own_limit_flags_nobody(client, reply):
    (event,) = events("sparkpost", "550 Exceed sending limit")
    event["msys"]["message_event"]["type"] = "policy_rejection"

    assert post_to(client, "sparkpost", [event]) == 200

    assert not AddressFlag.objects.exists()
    assert "sending limit" in Outage.current().said


def test_a_suppressed_players_turn_mail_waits_until_they_are_reactivated(client, club, reply):
    complaint = {"RecordType": "SpamComplaint", "Email": "ben@example.org", "Inactive": True}
    post_to(client, "postmark", complaint, is_event=True)

    club.reply("Ben", "status")  # That they can write proves nothing.
    club.reply("Ann", "build pub 15 16")
    assert OutgoingMail.objects.waiting().get().kind == "turn"

    change = {"RecordType": "SubscriptionChange", "Recipient": "ben@example.org"}
    post_to(client, "postmark", change | {"SuppressSending": False}, is_event=True)
    assert not AddressFlag.objects.exists()


@pytest.mark.parametrize("payload", [{"RecordType": "Open"}, {"RecordType": 7}, [], [7], {}])
def test_no_other_event_is_a_server_error(client, reply, payload):
    for provider in ("postmark", "sendgrid", "mailgun", "sparkpost", "mailjet"):
        assert post_to(client, provider, json.dumps(payload), is_event=True) in (200, 400, 401)
