import hashlib
import json
from datetime import UTC, datetime

import pytest
from django.core.management import CommandError, call_command
from django.db import IntegrityError, connection, models, transaction

from games import audit, ledger, log
from games.models import Game, LedgerEntry, Player, SealedDeal, Seat, Source
from games.rules.contract import Move
from moderator import members
from tests.support.records import BUS, CARDS
from tests.support.tampering import drop_triggers

pytestmark = pytest.mark.backend

BUILT = BUS + "Ann: build pub 15\nAnn: build home 16\nBen: build office 21\n"


def append(game, write):
    with transaction.atomic():
        batch = ledger.Batch(game)
        write(batch)
        batch.save(batch.replayed())
    audit.verify(game.pk)


def striking(*numbers):
    return lambda batch: batch.strike(
        batch.game.entries.filter(number__in=numbers), Source.MODERATOR
    )


def everything_in(game):
    return json.dumps(list(game.entries.values()), default=str)


@pytest.mark.parametrize("model", [LedgerEntry, SealedDeal])
def test_the_database_refuses_any_change(club, model):
    game, table = club.start(CARDS), model._meta.db_table
    by_force = {
        "sqlite": f"INSERT OR REPLACE INTO {table} SELECT * FROM {table}",
        "postgresql": f"TRUNCATE {table} CASCADE",
    }
    changes = [f"UPDATE {table} SET game_id = game_id", f"DELETE FROM {table}"]

    for statement in [*changes, by_force[connection.vendor]]:
        with pytest.raises(IntegrityError, match="only grows"), connection.cursor() as cursor:
            cursor.execute(statement)
    audit.verify(game.pk)


def test_the_triggers_outlive_a_change_to_the_table(club):
    club.start(BUS)
    narrow, wide = LedgerEntry._meta.get_field("key"), models.CharField(max_length=99)
    wide.set_attributes_from_name("key")
    wide.model = LedgerEntry
    with connection.schema_editor() as editor:
        editor.alter_field(LedgerEntry, narrow, wide)
        editor.alter_field(LedgerEntry, wide, narrow)

    call_command("migrate", verbosity=0)

    with pytest.raises(IntegrityError):
        LedgerEntry.objects.update(seat=1)


def test_the_hash_follows_the_documented_recipe():
    entry = LedgerEntry(
        previous_hash="ab",
        number=2,
        kind="order",
        payload={"order": "pass", "report": ["{0} passed."], "revealed": False},
        seat=0,
        source="mail",
        at=datetime(2027, 1, 4, 9, 15, tzinfo=UTC),
        cause=2,
    )
    hashed = (
        '["ab",2,"order",1,{"order":"pass","report":["{0} passed."],"revealed":false},'
        '0,"mail","2027-01-04T09:15:00.000000+00:00",2,""]'
    )

    assert entry.digest() == hashlib.sha256(hashed.encode()).hexdigest()


def rewrite_and_rehash(game):
    entry = game.entries.get(number=2)
    entry.payload["order"] = "build pub 22"
    entry.hash = entry.digest()
    entry.save()


@pytest.mark.parametrize(
    ("tamper", "message"),
    [
        (lambda g: g.entries.filter(number=3).update(source="web"), "entry 3: its content"),
        (rewrite_and_rehash, "entry 3: it does not follow"),
        (lambda g: g.entries.filter(number=2).delete(), "entry 2: it is missing"),
        (lambda g: g.entries.filter(number=4).delete(), "entry 4: it is missing"),
        (lambda g: g.entries.all().delete(), "entry 1: it is missing"),
        (lambda g: Game.objects.update(position=g.position.replace("pub", "home")), "position"),
        (lambda g: Game.objects.update(position="{}"), "position cannot be read"),
        (lambda g: Game.objects.update(to_move=2), "seat to move"),
        (lambda g: Seat.objects.update(place=1, score=9), "result"),
    ],
)
def test_verify_ledger_catches_tampering_behind_the_triggers(club, capsys, tamper, message):
    game = club.start(BUILT)
    call_command("verify_ledger")
    drop_triggers()
    tamper(game)

    with pytest.raises(CommandError, match="1 of 1 game failed"):
        call_command("verify_ledger")

    report = capsys.readouterr().err
    assert report.startswith(f"game {game.pk}")
    assert message in report


def test_a_changed_shuffle_is_caught(club):
    game = club.start(CARDS)
    drop_triggers()
    deal = SealedDeal.objects.get()
    deal.settings["deck"] = ", ".join(reversed(deal.settings["deck"].split(", ")))
    deal.save()

    with pytest.raises(ledger.BrokenLedger, match="no sealed deal matches"):
        audit.verify(game.pk)


def test_the_ledger_holds_the_rules_version_and_only_a_hash_of_the_deck(club):
    game = club.start("title: bus-cards\nplayers: Ann, Ben")
    start, deal = game.entries.get().payload, game.sealed_deals.get()

    assert (start["rules_version"], start["uploaded"]) == (1, False)
    assert start["commitment"] == deal.commitment
    assert len(bytes.fromhex(deal.salt)) == 16
    assert deal.salt not in everything_in(game)
    assert "deck" not in start["settings"]
    assert club.start(CARDS).entries.get().payload["uploaded"]


def test_a_strike_takes_orders_back_and_can_itself_be_struck(club):
    game = club.start(BUILT)

    append(game, striking(3, 4))
    assert club.orders == ["build pub 15"]
    assert (game.to_move, game.order_count, game.position_number) == (0, 1, 5)

    append(game, striking(5))
    assert club.orders == ["build pub 15", "build home 16", "build office 21"]


def test_a_replacement_stands_where_the_old_order_stood(club):
    game = club.start(BUILT)

    def replacing(number, order):
        move = Move(0, order, ("{0} built.",))
        return lambda batch: batch.order(move, Source.MODERATOR, replaces=number)

    append(game, replacing(2, "build pub 22"))
    append(game, replacing(5, "build pub 27"))
    assert club.orders == ["build pub 27", "build home 16", "build office 21"]

    append(game, striking(6))
    assert club.orders[0] == "build pub 22"


def test_a_strike_that_breaks_the_game_is_not_appended(club):
    game = club.start(BUILT)

    with pytest.raises(ledger.BrokenLedger, match="entry 4"):
        append(game, striking(2))

    assert game.entries.count() == 4


def test_a_seat_changes_hands_and_the_log_keeps_the_names_of_the_day(club):
    game = club.start(BUILT)
    ben, position_number = game.holders()[1], game.position_number

    def hand_over(batch):
        ben.until_entry = batch.handover(1, Source.MODERATOR)
        ben.save()
        dee = members.trusted("Dee", "dee@example.org")
        ben.seat.tenures.create(player=dee, name="Dee", from_entry=ben.until_entry)

    append(game, hand_over)

    story = [event.lines[0] for event in log.events(game, game.entries.all())]
    assert story[-2:] == ["Ben built an office at 21.", "Dee took over seat 2 (by a moderator)."]
    assert game.position_number == position_number
    assert club.reply("Ben", "build pub 22") == []


def test_a_member_can_be_erased_and_the_game_stays_whole(club):
    game = club.start(BUS)
    club.reply("Ann", "build pub 15", Message_ID="<Ann@example.org>")

    game.seats.first().tenures.update(name="")
    Player.objects.get(name="Ann").delete()

    audit.verify(game.pk)
    assert "Ann" not in everything_in(game) + Game.objects.get().position
    assert "Former member 1: build pub 15" in str(ledger.record(game))
