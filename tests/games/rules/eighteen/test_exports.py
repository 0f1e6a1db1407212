"""Games of 18xx.games, compared with its referee's states, best runs, refusals and results."""

import gzip
import json

import pytest

from games.rules.playing import loading
from games.rules.record import BadRecord
from tests.support.railways import RAILWAYS
from tests.support.records import Table


def load(data):
    return loading.load(json.dumps(data).encode())


def in_order(facts):
    if isinstance(facts, dict):
        return {key: in_order(value) for key, value in facts.items()}
    return sorted(facts) if isinstance(facts, list) else facts


def check(path):
    data = json.loads(path.read_text())
    wanted = json.loads(gzip.decompress(path.with_suffix(".check.json.gz").read_bytes()))
    record = load(data)
    match = Table(str(record).partition("\n\n")[0]).match
    states, revenues = [match.title.state(match.position, match.names)], []
    for order in record.orders:
        if order.text.startswith("run"):
            revenues.append(match.title.hints(match.position)["best_revenue"])
        list(match.replay([order]))
        states.append(match.title.state(match.position, match.names))

    ours, seen = map(in_order, states), None
    for turn in wanted["states"]:
        state = in_order(turn["state"])
        assert state == seen or state in ours, turn["after"]
        seen = state
    assert revenues == [revenue for _, revenue in wanted["best_revenues"]]
    scores = {name: each.score for name, each in zip(match.names, match.result or (), strict=False)}
    assert (scores or None) == wanted["result"]
    return data, wanted["refused"]


@pytest.mark.parametrize("slug", ["18chesapeake-otr", "1889", "1830"])
def test_the_real_games_agree(shared, slug):
    assert [check(path) for path in (shared / "exports" / slug).glob("real-*.json")]


@pytest.mark.slow
@pytest.mark.parametrize("slug", RAILWAYS)
def test_all_games_agree_and_their_illegal_actions_are_refused(shared, slug):
    paths = sorted((shared / "exports" / slug).glob("*.json"))
    assert paths
    for data, refused in map(check, paths):
        for each in refused:
            until = [action for action in data["actions"] if action["id"] <= each["after"]]
            with pytest.raises(BadRecord, match=r"action 99999 .* is not legal"):
                load(data | {"actions": [*until, each["action"] | {"id": 99999}]})
