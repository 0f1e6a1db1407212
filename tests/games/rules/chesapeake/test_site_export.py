import json

import pytest

from games.rules import loading
from games.rules.chesapeake.site_log import actions_that_stand
from games.rules.record import BadRecord
from tests.support.records import Table


def export(*actions, names=("Ann", "Ben"), **fields):
    return {
        "title": "18Chesapeake",
        "id": 7,
        "settings": {"seed": 1},
        "players": [{"id": 10 + seat, "name": name} for seat, name in enumerate(names)],
        "actions": [{"id": number, **action} for number, action in enumerate(actions, start=1)],
    } | fields


def load(data):
    return loading.load(json.dumps(data).encode())


def bid(entity, company, price):
    return {"type": "bid", "entity": entity, "company": company, "price": price}


def real(shared, name):
    return json.loads((shared / "games/18chesapeake/exports" / f"{name}.json").read_text())


@pytest.mark.parametrize("name", ["1277", "1905", "3055", "14377", "22383"])
def test_a_real_export_replays_to_the_result_that_it_records(shared, name):
    data = real(shared, name)

    match = Table(str(load(data))).match

    worths = [standing.score for standing in match.title.result(match.position)]
    assert worths == [data["result"][str(player["id"])] for player in data["players"]]
    assert (match.to_move is None) == (data["game_end_reason"] != "manually_ended")


@pytest.mark.parametrize("name", ["1277", "22383"])
def test_a_game_in_progress_waits_for_whoever_the_site_was_waiting_for(shared, name):
    data = real(shared, name)
    log = list(actions_that_stand(data["actions"]))
    whole = load(data)
    for cut in range(0, min(len(log) - 1, 210), 3):
        record = load(data | {"actions": log[:cut]})
        assert record.settings == whole.settings
        assert record.orders == whole.orders[: len(record.orders)]
        if (
            log[cut]["entity_type"] == "corporation"
            and log[cut - 1]["entity_type"] == "corporation"
        ):
            assert Table(str(record)).position.turn.company == log[cut]["entity"]


def test_another_title_is_refused_by_name(shared):
    with pytest.raises(BadRecord, match='"18Chesapeake: Off the Rails"'):
        load(real(shared, "other-title"))


def test_undo_redo_chat_and_programmed_moves():
    record = load(
        export(
            bid("10", "D&R", 20),
            bid(11, "B&S", 55),
            {"type": "message", "entity": 10, "message": "sure?"},
            {"type": "undo", "entity": 10},
            {"type": "redo", "entity": 11},
            bid(10, "B&S", 60),
            bid(11, "B&S", 65),
            {"type": "undo", "entity": 10, "action_id": 2},
            {"type": "program_auction_bid", "entity": 10, "auto_actions": [bid(10, "B&S", 70)]},
            {
                "type": "pass",
                "entity": 11,
                "auto_actions": [{"type": "program_disable", "entity": 10}],
            },
        )
    )

    assert [order.text for order in record.orders] == ["buy P1", "bid P3 55", "bid P3 70", "pass"]


def test_names_from_the_site_are_made_fit_for_a_record():
    record = load(export(names=["Smith, J: the 2nd", "pass", "#ann", "Ann", "x" * 99]))

    assert record.players[:4] == ["Smith J the 2nd", "pass (2)", "ann", "Ann (4)"]
    assert Table(str(record)).mover == "Smith J the 2nd"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (export(bid(10, "B&S", 51)), r"action 1 \(bid\) is not legal. Bids rise by \$5"),
        (export(bid(11, "D&R", 20)), r"action 1 \(bid\) is not legal. Turn order"),
        (export(bid(10, "Erie", 20)), r"action 1 \(bid\) cannot be read"),
        (export({"type": "merge", "entity": 10}), r"action 1 \(merge\) .* no such action"),
        (export(settings={"optional_rules": ["fast"]}), "optional rules"),
        (export(names=["Ann"]), "takes 2, 3, 4, 5 or 6 players"),
        (export({"type": "run_routes", "entity": 10, "routes": []}), "No company was operating"),
        (export(bid(10, "B&S", 1e999)), "cannot be read"),
        (export(actions=None), "incomplete or damaged"),
        ([], 'no "title"'),
    ],
)
def test_a_bad_export_is_told_what_is_wrong(data, message):
    with pytest.raises(BadRecord, match=message):
        load(data)


def test_a_file_that_is_cut_short_says_so():
    with pytest.raises(BadRecord, match="line 1: This JSON is broken or cut short"):
        loading.load(json.dumps(export()).encode()[:-9])
