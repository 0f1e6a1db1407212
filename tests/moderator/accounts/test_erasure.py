import pytest
from django.db import transaction
from django.test import Client
from django.urls import reverse

from games import audit, ledger, log
from games.models import Game, Player, Source, Tenure
from games.rules import record
from games.rules.refusal import Refusal
from games.rules.registry import TITLES
from moderator import members
from moderator.accounts import preferences, tokens
from moderator.accounts.erasure import erase, leftovers
from moderator.accounts.mentions import Mentions
from moderator.actions import chat
from moderator.corrections import approval
from moderator.corrections.present import Cancel
from moderator.corrections.seats_and_clocks import Handover
from moderator.lobby import proposals
from moderator.members import questions
from moderator.models import AddressFlag, IncomingMail, OutgoingMail, Proposal, StandingOrder
from moderator.outbox import mailbox, smtp
from moderator.play import referee
from tests.support import acting
from tests.support.database import tables_with
from tests.support.leagues import Organiser
from tests.support.pages import member, start
from tests.support.post import letter, prose_of, reply_to
from tests.support.records import BUS, CARDS, Table

pytestmark = pytest.mark.backend

NAME, MAIN, OTHER = "Quintessa Żółw", "quintessa@example.org", "qz@work.example"
TRACES = ("Quintessa", "Żółw", r"\u00f3\u0142w", OTHER)


class BothBackends(smtp.Backend):
    """So that one test fills the players' mailboxes and the built-in one."""

    def send_messages(self, messages):
        mailbox.Backend().send_messages(messages)
        return super().send_messages(messages)


def assert_whole(game):
    audit.verify(game.pk)
    game.refresh_from_db()
    assert Table(str(ledger.record(game))).match.dump() == game.match().dump()


def test_nothing_in_the_database_names_an_erased_member(club, settings):
    settings.EMAIL_BACKEND = f"{__name__}.BothBackends"
    club.appoint("Mo")
    left = club.start(CARDS.replace("Ann", NAME))
    referee.hand_to_bot(left.holders()[0], Source.MAIL, "You have resigned")
    game = club.start(BUS.replace("Ann", NAME), name=f"{NAME}'s birthday")
    player, ben = members.with_address(MAIN), member("Ben")
    members.add_address(player, OTHER)
    club.reply("Quintessa", "say Quintessa here\nnote I am Quintessa\nauto next build pub 27")
    club.reply("Ben", f"say Well played, {NAME}\nnote ask {OTHER}")
    club.reply("Cy", f"auto next build pub 16 unless {NAME} changes")
    club.receive(reply_to(club.latest("Ben"), f"say hello {NAME}", From="who@example.org"))
    club.write("Ben", f"start bus with {MAIN}")
    club.receive(letter(f"{NAME} <{OTHER}>", "games"))
    questions.to_moderators(player, "Can Quintessa ask?")
    questions.to_moderators(ben, f"Is {NAME} away?")
    with transaction.atomic():
        plan = proposals.Plan(TITLES["bus"], ["dee@example.org"], name=f"With {NAME}")
        proposals.propose(player, plan, Source.WEB)
        bens, _ = proposals.propose(ben, proposals.Plan(TITLES["bus"], [OTHER]), Source.WEB)
    club.post.refusals["ben@example.org"] = "451 Later"  # So that some mail is still waiting.
    club.reply("Ben", f"say {NAME}?\nbuild nothing for {NAME}")
    AddressFlag.objects.create(address=OTHER, kind=AddressFlag.Kind.BOUNCING)
    tokens.issue(player, "Quintessa's laptop")
    Client().post("/account/sign-in/", {"address": OTHER})
    signed_in = Client()
    signed_in.force_login(player)
    assert len(tables_with(*TRACES)) >= 15

    erase(player)

    assert tables_with(*TRACES) == set()
    assert signed_in.get("/account/").status_code == 302
    signed_in.force_login(member("Mo"))
    for mail in IncomingMail.objects.all():  # Some now have no body.
        assert signed_in.get(reverse("admin:received", args=[mail.pk])).status_code == 200
    assert proposals.free_seats(bens) == 2
    assert_whole(game)
    assert_whole(left)
    assert [str(each) for each in game.holders()] == ["Former member 1 (bot 1)", "Ben", "Cy"]
    assert game.talk.earliest("pk").text == "Well played, a former member"
    assert "Former member 1 (bot 1) took over seat 1" in prose_of(club.latest("Cy"))


def test_a_mail_that_names_two_members_loses_each_in_turn(club):
    first, second = member("Quintessa"), member("Xerxes")
    club.write("Ben", f"start bus with {first.email}, {second.email}")

    erase(first)
    erase(second)

    assert tables_with("Quintessa", "Xerxes") == set()


def test_corrections_forget_who_made_them_and_whom_they_were_about(club):
    game, maker = club.start(BUS.replace("Cy", "Mo")), club.appoint("Quintessa")
    mo, about = member("Mo"), member("Xerxes")
    Player.objects.filter(pk=mo.pk).update(is_moderator=True)
    approval.propose(maker, game.pk, Handover(0, about.pk), "Xerxes asked Quintessa", seen=1)
    club.reply("Ben", "say Thank you")
    approval.propose(mo, game.pk, Cancel(), "Quintessa agrees", seen=2)

    erase(maker)
    assert tables_with("Quintessa") == set()
    erase(about)

    assert tables_with("Xerxes") == set()
    assert "done by a former moderator" in log.events(game, game.entries.all())[1].why
    assert_whole(game)


def test_a_league_and_its_waiting_mail_forget_her(db, time_machine):
    organiser = Organiser(time_machine)
    organiser.begin("Quintessa Ben Cy Dee")
    organiser.play_out()

    erase(member("Quintessa"))
    organiser.beat()

    assert tables_with("Quintessa") == set()
    assert len(organiser.board(1).rows) == 4


def test_the_others_play_on_and_her_reply_token_is_dead(club):
    game = club.start(BUS)
    hers = club.latest("Ann")

    erase(members.with_address("ann@example.org"))

    assert club.receive(reply_to(hers, "build pub 15")) == []
    game.refresh_from_db()
    club.reply("Ben", game.match().legal()[0])
    assert club.outcomes == ["unknown token", "played"]
    assert club.post.to("Ann") == [hers]


def test_a_move_that_is_still_in_the_inbox_is_not_lost(db):
    game = start(BUS)
    ours = game.holders()[1].mails.get()
    waiting = IncomingMail.objects.create(raw=b"\nbuild pub 15\n> Ann", in_reply_to=ours)

    erase(member("Ann"))

    waiting.refresh_from_db()
    assert bytes(waiting.raw) == b"\nbuild pub 15\n> Ann"


def test_a_finished_game_keeps_its_ledger_and_its_result(db):
    game = start(CARDS + "! end")
    before = list(game.entries.values_list("hash")), list(game.seats.values_list("score", "place"))

    erase(member("Ann"))
    erase(member("Ben"))

    assert_whole(game)
    assert before == (
        list(game.entries.values_list("hash")),
        list(game.seats.values_list("score", "place")),
    )
    assert record.parse(str(ledger.record(game))).players == ["Former member 1", "Former member 2"]
    assert members.name_problem("former member 2")


def test_the_bots_finish_a_game_whose_last_person_is_erased(db):
    game = start(CARDS, bots=["Ben"])

    erase(member("Ann"))

    assert_whole(game)
    assert game.to_move is None


def test_an_address_and_a_name_that_she_gave_up_go_too(db):
    game = start(BUS.replace("Ann", "Quintessa"))
    player = member("Quintessa")
    game.mails.filter(holder__player=player).update(address=MAIN, status="sent")
    members.set_address(player, "new@example.org")
    members.remove_address(player, MAIN)
    AddressFlag.objects.create(address=MAIN, kind=AddressFlag.Kind.BOUNCING)
    preferences.rename(player, "Tess")

    erase(player)

    assert tables_with("Quintessa", "new@example.org") == set()


def test_an_address_that_had_no_game_mail_and_a_name_used_only_in_a_reason_go_too(club):
    mo, game = club.appoint("Mo"), club.start(BUS.replace("Ann", "Quintessa"))
    player = member("Quintessa")
    members.add_address(player, OTHER)
    club.receive(letter(OTHER, "help"))
    club.reply("Quintessa", "status", From=OTHER)
    club.reply("Ben", f"say Quintessa is at {OTHER}")
    approval.propose(mo, game.pk, Handover(1, None), "Quintessa asked", seen=1)
    members.remove_address(player, OTHER)
    preferences.rename(player, "Xerxes")
    preferences.rename(player, "Tess")

    erase(player)

    assert tables_with("Quintessa", "Xerxes", OTHER) == set()
    assert game.reasons.get().text == "a former member asked"


def test_an_address_that_she_gave_up_stays_with_the_member_who_has_it_now(club):
    hers = member("Quintessa")
    members.add_address(hers, OTHER)
    members.remove_address(hers, OTHER)
    members.add_address(member("Ben"), OTHER)
    club.receive(letter(OTHER, "help"))

    erase(hers)

    assert IncomingMail.objects.get().sender == OTHER


def test_namesakes_keep_their_names_and_their_standing_orders(db):
    game = start(BUS.replace("Cy", "Ann Lee").replace("Ann,", "Will,"))
    Tenure.objects.filter(name="Will").update(name="Ann")
    Player.objects.filter(name="Will").update(name="Ann")
    ben = game.holders()[1]
    chat.say(acting.actor(ben), "Ann Lee and Ann will both see the Annex")
    acting.submit(game.holders()[2], [], seen=1, source=Source.WEB, standing=["next build pub 9"])

    erase(members.with_address("will@example.org"))

    assert game.talk.get().text == "Ann Lee and a former member will both see the Annex"
    assert StandingOrder.objects.get().holder.name == "Ann Lee"


def test_a_game_that_was_never_hers_loses_only_her_address(db):
    game = start(CARDS)
    chat.say(acting.actor(game.holders()[0]), "Will you ask will@example.org?")

    erase(member("Will"))

    assert game.talk.get().text == "Will you ask a former member?"


def test_a_table_that_she_hosts_is_called_off_and_one_that_she_joined_goes_on(db):
    ann, ben = member("Ann"), member("Ben")
    for host, guest in ((ann, ben), (ben, ann)):
        table, _ = proposals.propose(host, proposals.Plan(TITLES["bus"]), Source.WEB)
        proposals.join(guest, table.pk)
    OutgoingMail.objects.all().delete()

    erase(ann)

    assert list(Proposal.objects.get().players.all()) == [ben]
    told = sorted(mail.memo["headline"] for mail in OutgoingMail.objects.filter(address=ben.email))
    assert told[0].startswith("A former member has called off")
    assert told[1].startswith("A former member will not play")


def test_a_first_name_alone_is_listed_and_goes_if_it_is_ticked(db):
    game = start(BUS.replace("Ann", "Zora Quill"), name="Zora's table")
    game.talk.create(speaker=game.holders()[1], text="Well done zora, or ZORA QUILL")
    zora = game.holders()[0].player

    assert leftovers(zora) == [("Zora", 2, ["Zora's table"])]
    erase(zora, also=["Zora", "table"])

    assert game.talk.get().text == "Well done a former member, or a former member"
    assert Game.objects.get().name == "a former member's table"


def test_mail_under_her_name_from_an_address_that_she_never_registered_goes(club):
    zora = members.trusted("Zora Quill", "zora@example.org")
    club.receive(letter('"QUILL, Zora (Acme)" <zq@work.example>', "help"))

    erase(zora)

    assert not tables_with("zq@work.example")


def test_the_last_moderator_stays(db):
    first = members.first_moderator()
    Player.objects.filter(pk=member("Ann").pk).update(is_moderator=True, is_active=False)

    with pytest.raises(Refusal, match="last moderator"):
        erase(first)

    Player.objects.update(is_active=True)
    erase(first)
    assert Player.objects.get().name == "Ann"


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("Ask Will. I will.", "Ask a former member. I will."),
        ("<WILL@example.org>, will@example.org.", "<a former member>, a former member."),
        ("goodwill@example.org will@example.org.uk", "goodwill@example.org will@example.org.uk"),
        ("W. (C++)\n  Lee won", "a former member won"),
        ("w. (c++) LEE and WILL", "a former member and a former member"),
        ("Will\nSmith, Willow", "Will\nSmith, Willow"),
    ],
)
def test_only_whole_names_and_addresses_are_mentions(text, left):
    mentions = Mentions(["Will", "W. (C++) Lee"], ["will@example.org"], ["Will Smith"])

    assert mentions.without({"said": [text]}) == {"said": [left]}
