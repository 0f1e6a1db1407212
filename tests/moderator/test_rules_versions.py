import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from games import audit, ledger
from games.models import Source
from games.rules import record
from moderator.lobby import proposals
from moderator.models import Proposal
from tests.support import pages
from tests.support.api import Caller
from tests.support.backups import run
from tests.support.post import prose_of
from tests.support.records import BUS

NOTE = "This game keeps version 1 of the rules of Bus"


def test_a_game_of_version_1_plays_on_by_it_and_every_door_says_so(club, shared):
    lines = (shared / "faults/bus-rules-1.txt").read_text().splitlines()
    name, order = lines[96].split(": ")
    game = club.start("\n".join(["rules: 1", *lines[:96]]))

    answer = club.reply(name, "rules")[0]
    club.reply(name, order)

    assert club.orders[-1] == order
    audit.verify(game.pk)
    assert NOTE in prose_of(answer)
    assert "\nrules: 1\n" in str(ledger.record(game))
    assert Caller(name).get(f"games/{game.pk}/").json()["rules_version"] == 1
    client = pages.signed_in(name)
    page = client.get(f"/games/{game.pk}/")
    assert "It keeps version 1 of the rules." in pages.words(page)
    link = pages.tree(page).css_first('main a[href*="version"]').attributes["href"]
    assert NOTE in pages.words(client.get(link))


def test_a_new_game_has_the_latest_version_and_no_note(club):
    game = club.start(BUS)

    assert game.rules_version == 2
    assert "version" not in prose_of(club.reply("Ann", "rules")[0])
    assert "version" not in pages.words(pages.signed_in("Ann").get(f"/games/{game.pk}/"))


@pytest.mark.parametrize(("header", "version"), [("", 2), ("rules: 1\n", 1)])
def test_an_uploaded_record_waits_with_its_version(club, header, version):
    uploaded = record.parse(header + BUS + "Ann: build pub 15")
    plan = proposals.Plan(club.start(BUS).rules, record=uploaded)

    table, _ = proposals.propose(pages.member("Ann"), plan, Source.WEB)

    assert record.parse(table.record).rules_version == version


@pytest.mark.slow
@pytest.mark.backend
def test_a_record_that_was_uploaded_before_version_2_stays_at_version_1(transactional_db):
    host = pages.member("Ann")
    before = ("moderator", "0001_initial")
    apps = MigrationExecutor(connection).migrate([before]).apps
    apps.get_model("moderator", "Proposal").objects.create(
        title="bus", seats=3, host_id=host.pk, record=BUS
    )

    run("migrate")

    assert record.parse(Proposal.objects.get().record).rules_version == 1
