import re
from datetime import timedelta

import pytest
import time_machine
from allauth.account.models import EmailAddress
from django.contrib import auth
from django.test import Client
from django.utils import timezone

from games.models import Player, Source
from games.rules.registry import TITLES
from moderator import members
from moderator.lobby import proposals
from moderator.models import OutgoingMail
from tests.support.pages import member
from tests.support.post import kind, prose_of
from tests.support.records import BUS

pytestmark = pytest.mark.django_db

SIGN_IN, JOIN, CODE = "/account/sign-in/", "/account/join/", "/account/code/"
ANN = {"address": "ann@example.org"}
DEE = {"name": "Dee", "address": "dee@example.org"}


def codes():
    mails = OutgoingMail.objects.filter(kind=OutgoingMail.Kind.SIGN_IN).order_by("pk")
    return [re.search(r'"(.*?)"', mail.memo["paragraphs"][0])[1] for mail in mails]


def enter(client, path, **form):
    client.post(path, form)
    return client.post(CODE, {"code": codes()[-1]})


def test_a_code_is_mailed_to_any_of_her_addresses_and_leads_where_she_was_going(club, client):
    ann = member("Ann")
    members.add_address(ann, "work@example.org")
    asking = client.get("/account/").url

    typing = client.post(asking, {"address": " Work@Example.org "}).url

    (mail,) = club.post.to("Work")
    code = re.search(r'code is "(.*?)"', prose_of(mail))[1]
    assert (kind(mail), code in mail["Subject"]) == ("sign in", False)
    assert OutgoingMail.objects.get().memo is None
    pasted = f"“{code.lower().replace('-', '–')}” "
    assert client.post(typing, {"code": pasted}).url == "/account/"
    assert auth.get_user(client) == ann


def test_the_mailed_link_is_of_the_secret_kind_too(club):
    club.start(BUS)

    assert "sign in" in map(kind, club.reply("Ann", "sign in"))


def test_a_code_works_once_in_the_browser_that_asked_and_leads_nowhere_else(client):
    member("Ann")
    client.post(SIGN_IN, ANN)
    typed = {"code": codes()[0], "next": "https://elsewhere.example/"}

    assert Client().post(CODE, typed).url == SIGN_IN
    assert client.post(CODE, typed).url == "/"
    client.post("/sign-out/")
    assert client.post(CODE, typed).url == SIGN_IN


@pytest.mark.backend
@pytest.mark.parametrize("spoiler", ["guesses", "time", "suspension", "a change of address"])
def test_a_code_is_spoilt_by(client, spoiler):
    ann, delay = member("Ann"), timedelta(minutes=16 if spoiler == "time" else 14)
    client.post(SIGN_IN, ANN)
    for guess in ("BCDF-GHJK", "", "\0") if spoiler == "guesses" else ():
        client.post(CODE, {"code": guess})
    if spoiler == "suspension":
        Player.objects.update(is_active=False)
    if spoiler == "a change of address":
        members.set_address(ann, "new@example.org")
        members.remove_address(ann, "ann@example.org")

    with time_machine.travel(timezone.now() + delay):
        assert client.post(CODE, {"code": codes()[0]}).url == SIGN_IN

    assert "_auth_user_id" not in client.session


@pytest.mark.parametrize("path", [SIGN_IN, JOIN])
@pytest.mark.parametrize("is_open", [True, False])
def test_the_pages_are_the_same_for_a_member_a_stranger_and_someone_suspended(
    settings, path, is_open
):
    settings.TURNPOST_JOINING = "on" if is_open else "off"
    member("Ann")
    Player.objects.filter(pk=member("Ben").pk).update(is_active=False)

    def pages(name):
        client, form = Client(), {"name": "X", "address": f"{name}@example.org"}
        answers = [client.post(path, form, follow=True)]
        answers += [client.post(CODE, {"code": guess}, follow=True) for guess in ("-", "B", "C")]
        answers += [client.post(path, form, follow=True) for _ in range(3)]
        noise = rf'{name}@|name="csrfmiddlewaretoken" value="\w+"'
        return [(each.status_code, re.sub(noise, "", each.text)) for each in answers]

    assert pages("ann") == pages("ben") == pages("dee")
    mailed = set(OutgoingMail.objects.values_list("address", flat=True))
    assert mailed - {"ann@example.org"} == ({DEE["address"]} if is_open and path == JOIN else set())
    assert not Player.objects.exclude(last_login=None).exists()


def test_codes_are_limited_for_an_address_for_a_visitor_and_for_strangers_together():
    member("Ann")

    def ask(path, name, ip):
        form = {"name": "X", "address": f"{name}@example.org"}
        return Client(REMOTE_ADDR=f"192.0.2.{ip}").post(path, form).status_code

    assert [ask(SIGN_IN, "ann", ip) for ip in range(4)] == [302] * 3 + [429]
    assert [ask(SIGN_IN, f"a{n}", 9) for n in range(21)] == [302] * 20 + [429]
    assert {ask(JOIN, f"b{n}", 10 + n) for n in range(35)} == {302}
    assert len(codes()) == 3 + 30


@pytest.mark.usefixtures("open_club")
def test_a_newcomer_is_a_member_once_they_type_the_code_and_the_moderators_hear(client):
    members.introduce(members.first_moderator(), "Mo", "mo@example.org")

    enter(client, JOIN, **DEE)

    assert auth.get_user(client) == members.with_address("dee@example.org")
    told = OutgoingMail.objects.get(address="mo@example.org")
    assert told.memo["headline"] == "Dee has joined the club"


def test_asking_to_join_claims_nothing_and_renames_nobody(client):
    client.post(JOIN, DEE | {"name": "Impostor"})
    assert (Player.objects.count(), EmailAddress.objects.count()) == (0, 0)

    dee = member("Dee")

    assert client.post(CODE, {"code": codes()[0]}).url == "/"
    enter(Client(), JOIN, **DEE | {"name": "Other"})
    assert [(each, each.name) for each in Player.objects.all()] == [(dee, "Dee")]


@pytest.mark.usefixtures("open_club")
def test_an_address_that_is_not_verified_signs_nobody_in_and_blocks_nobody(client):
    EmailAddress.objects.create(user=member("Ann"), email="dee@example.org")

    client.post(SIGN_IN, DEE)
    assert codes() == []

    enter(client, JOIN, **DEE)
    assert auth.get_user(client).name == "Dee"


def test_a_closed_club_lets_in_only_those_whose_invitation_stands(client, settings):
    settings.TURNPOST_JOINING = "off"
    plan = proposals.Plan(TITLES["bus"], ["dee@example.org", "eli@example.org"])
    table, _ = proposals.propose(member("Ann"), plan, Source.WEB)
    late = Client()

    enter(client, JOIN, **DEE)
    late.post(JOIN, {"name": "Eli", "address": "eli@example.org"})
    proposals.join(auth.get_user(client), table.pk)
    proposals.cancel(member("Ann"), table.pk)

    assert late.post(CODE, {"code": codes()[-1]}).url == SIGN_IN
    assert sorted(map(str, Player.objects.all())) == ["Ann", "Dee"]


@pytest.mark.parametrize(
    ("form", "problem"),
    [
        ({"name": "Pass"}, "would read as an order"),
        ({"address": "dee"}, "like ann@example.org"),
        ({"address": "dee@example.org\nBcc: x@example.org"}, "not a mail address"),
        ({"address": "turns@turnpost.localhost"}, "own address"),
        ({"name": "D\0"}, "Null characters"),
    ],
)
def test_a_form_that_cannot_be_used_says_why(client, form, problem):
    assert problem in client.post(JOIN, DEE | form).text
    assert codes() == []


def test_with_no_real_mail_the_page_says_how_to_get_in(client, settings):
    assert "sign_in_link" in client.get(SIGN_IN).text

    settings.TURNPOST_BUILT_IN_MAILBOX = False

    assert "sign_in_link" not in client.get(SIGN_IN).text
