"""Games that people played on 18xx.games, played again a reply at a time."""

import json
from itertools import takewhile

import pytest

from games.rules.playing import loading
from tests.support.records import Table


@pytest.mark.parametrize(
    "name", ["18chesapeake-otr/real-179786", "1889/real-962", "1830/real-210011"]
)
def test_whole_turns_and_forced_moves_reach_the_recorded_end(shared, name):
    export = (shared / "exports" / f"{name}.json").read_bytes()
    record = loading.load(export)
    header = str(record).partition("\n\n")[0]
    match, recorded, played = Table(header).match, Table(header).match, []
    title = match.title

    while (seat := match.to_move) is not None:
        rest, turn = record.orders[len(played) :], title.turn(match.position)

        def is_in_the_reply(order, seat=rest[0].seat, turn=turn):
            is_own = order.seat == seat and title.turn(recorded.position) == turn
            return is_own and list(recorded.replay([order]))

        if (forced := title.forced(match.position)) is not None:
            list(recorded.replay(rest[:1]))
            played += match.submit(seat, [str(forced)]).moves
        else:
            lines = [order.text for order in takewhile(is_in_the_reply, rest)]
            played += match.submit(rest[0].seat, lines).moves

    data = json.loads(export)
    assert [move.order for move in played] == [order.text for order in record.orders]
    assert [each.score for each in match.result] == [
        data["result"][str(player["id"])] for player in data["players"]
    ]
