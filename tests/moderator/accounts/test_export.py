import json

from django.db import transaction

from games.models import Source
from games.rules import record
from games.rules.registry import TITLES
from moderator import members
from moderator.accounts import export, tokens
from moderator.lobby import proposals
from moderator.models import ApiToken, OutgoingMail
from moderator.play import referee
from tests.support.leagues import Organiser
from tests.support.pages import member, start
from tests.support.records import BUS, CARDS


def test_her_download_has_all_that_is_hers_and_no_secret(club, client):
    game, ann = club.start(CARDS), member("Ann")
    members.add_address(ann, "work@example.org")
    tokens.issue(ann, "Laptop")
    token, link = game.holders()[0].mails.get().token, members.sign_in_link(ann)
    club.reply("Ben", "note ben's own plan\nauto next start 7\nsay ben's words")
    club.reply("Ann", f"note {token.upper()} {link}\nsay Café?\naway for 3 days")
    club.reply("Ann", f"{game.match().legal()[0]}\nauto next take deck")
    with transaction.atomic():
        plan = proposals.Plan(TITLES["bus-cards"], record=record.parse(CARDS))
        proposals.join(member("Ben"), proposals.propose(ann, plan, Source.WEB)[0].pk)
        proposals.propose(ann, plan, Source.WEB)
    client.force_login(ann)

    response = client.post("/account/download/")

    data = response.json()
    assert "attachment" in response["Content-Disposition"]
    assert data["member"]["name"] == "Ann"
    assert [each["email"] for each in data["email_addresses"]] == [ann.email, "work@example.org"]
    assert [each["text"] for each in data["talks"]] == ["Café?"]
    assert {each["seat"] for each in data["ledger_entries"]} == {0}
    for table in ("notes", "leaves", "api_tokens", "tenures", "proposals", "incoming_mails"):
        assert data[table], table
    secrets = ["ben's", "ben@", link[-20:], ApiToken.objects.get().digest, ann.password.lower()]
    secrets += [*OutgoingMail.objects.values_list("token", flat=True), *game.match().position.deck]
    assert [secret for secret in secrets if secret in response.text.lower()] == []


def test_moves_are_hers_only_while_the_seat_was(db):
    game = start(BUS + "Ann: build pub 15")
    referee.hand_to_bot(game.holders()[0], Source.MAIL, "You have resigned")

    data = json.loads(export.as_json(member("Ann")))

    assert [each["payload"]["order"] for each in data["ledger_entries"]] == ["build pub 15"]
    assert game.entries.filter(seat=0, source="bot").exists()


def test_rows_of_other_apps_that_point_at_her_are_included(db, time_machine):
    organiser = Organiser(time_machine)
    organiser.begin("Ann Ben Cy")
    organiser.play_out()

    data = json.loads(export.as_json(member("Ann")))

    for table in ("members", "entries", "ratings"):
        assert {row["player_id"] for row in data[table]} == {member("Ann").pk}
