from dataclasses import replace
from functools import partial

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from games import audit
from games.models import Source
from games.rules.record import Record, RecordedOrder
from games.rules.refusal import Refusal
from games.rules.registry import TITLES
from moderator.models import OutgoingMail
from tests.support import acting
from tests.support.club import at_once
from tests.support.games import random_game
from tests.support.post import kind, prose_of
from tests.support.records import BUS, CARDS, NAMES

pytestmark = pytest.mark.backend


def submit(game, seat, *lines, **options):
    game.refresh_from_db()
    options = {"seen": game.position_number, "source": Source.API} | options
    return acting.submit(game.holders()[seat], lines, **options)


def bus_after(orders):
    """The record of a random game's first orders, and all of its moves."""
    moves = [move for _, (move,) in random_game(TITLES["bus"], 3, 1)[1:]]
    record = Record("bus", NAMES[:3], orders=[RecordedOrder(m.seat, m.order) for m in moves])
    return str(replace(record, orders=record.orders[:orders])), moves


def test_each_entry_has_its_seat_source_and_cause(club):
    game = club.start(BUS, bots=["Ben"])

    entries = submit(game, 0, "build pub 15", "build house 16")

    assert [(e.number, e.seat, e.source, e.cause) for e in entries] == [
        (2, 0, "api", 2),
        (3, 0, "api", 2),
        (4, 1, "bot", 2),
        (5, 1, "bot", 2),
    ]
    assert entries[1].payload["order"] == "build home 16"
    audit.verify(game.pk)


def test_a_refusal_leaves_no_trace(club):
    game = club.start(BUS)

    with pytest.raises(Refusal):
        submit(game, 0, "build pub 15", "build pub 1")

    assert (game.entries.count(), OutgoingMail.objects.count()) == (1, 3)


def test_a_repeated_key_gets_the_first_entries_and_plays_nothing(club):
    game = club.start(BUS)

    first = submit(game, 0, "build pub 15", key="one")
    again = submit(game, 0, "build pub 15", key="one", seen=1)

    assert [entry.hash for entry in again] == [entry.hash for entry in first]
    assert club.orders == ["build pub 15"]


def test_of_racing_submissions_one_is_played_and_the_rest_are_refused(club):
    game = club.start(BUS)
    play = partial(acting.submit, game.holders()[0], seen=game.position_number, source=Source.WEB)

    outcomes = at_once(*(partial(play, [f"build pub {site}"]) for site in (15, 16, 21, 22)))

    refusals = [outcome.rule for outcome in outcomes if isinstance(outcome, Refusal)]
    assert refusals == ["The game has moved on"] * 3
    assert len(club.orders) == 1
    audit.verify(game.pk)


def test_a_move_with_no_alternative_is_played_and_reported(club):
    steps = random_game(TITLES["bus"], 3, 1)
    forced = next(i for i, (match, _) in enumerate(steps) if len(match.legal()) == 1)
    record, moves = bus_after(forced - 1)
    game = club.start(record)
    club.post.mails.clear()

    entries = submit(game, moves[forced - 1].seat, moves[forced - 1].order)

    assert (entries[1].source, entries[1].payload["order"]) == ("forced", moves[forced].order)
    assert len(club.post.mails) == 3
    assert all("no alternative" in prose_of(mail) for mail in club.post.mails)


def test_a_table_of_bots_plays_to_a_stored_result(club):
    game = club.start(CARDS, bots=["Ann", "Ben"])

    assert sorted(seat.place for seat in game.seats.all()) == [1, 2]
    assert club.post.mails == []
    audit.verify(game.pk)


def test_a_finished_game_takes_no_orders(club):
    club.start(bus_after(None)[0])

    (answer,) = club.reply("Ann", "pass")

    assert kind(answer) == "refused"
    assert "The game has ended" in prose_of(answer)


def test_a_late_move_reads_no_more_than_an_early_one(club):
    def queries(orders):
        record, moves = bus_after(orders)
        game = club.start(record)
        move = moves[game.order_count]
        with transaction.atomic(), CaptureQueriesContext(connection) as captured:
            submit(game, move.seat, move.order)
        return [query["sql"] for query in captured]

    early, late = queries(1), queries(80)

    assert len(late) == len(early)
    assert not any(sql.startswith("SELECT") and "ledgerentry" in sql for sql in late)
