import base64
import hmac
import json

import pytest

from moderator.models import IncomingMail
from tests.support.post import recipient, reply_to
from tests.support.records import BUS

SECRET = "abcdefgh:ijklmnop"


@pytest.fixture
def reply(club, settings):
    settings.TURNPOST_WEBHOOK_SECRET = SECRET
    settings.ANYMAIL = {"WEBHOOK_SECRET": SECRET, "MAILGUN_WEBHOOK_SIGNING_KEY": "key"}
    club.start(BUS)
    return reply_to(club.latest("Ann"), "build pub 15")


def post_to(client, provider, payload, secret=SECRET):
    headers = {"Authorization": f"Basic {base64.b64encode(secret.encode()).decode()}"}
    is_form = provider in ("mailgun", "sendgrid")
    options = {} if is_form else {"content_type": "application/json"}
    path = "/inbound/mailgun/mime" if provider == "mailgun" else f"/inbound/{provider}/"
    return client.post(path, payload, headers=headers, **options).status_code


def payloads(reply):
    raw, to, sender = reply.as_string(), recipient(reply), "ann@example.org"
    signed = {
        "timestamp": "1",
        "token": "t",
        "signature": hmac.new(b"key", b"1t", "sha256").hexdigest(),
    }
    content = {
        "email_rfc822": base64.b64encode(raw.encode()).decode(),
        "email_rfc822_is_base64": True,
    }
    text = reply.get_content()
    return {
        "postmark": {"RawEmail": raw, "OriginalRecipient": to},
        "sendgrid": {"email": raw, "envelope": json.dumps({"from": sender, "to": [to]})},
        "mailgun": {"body-mime": raw, "sender": sender, "recipient": to, **signed},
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
