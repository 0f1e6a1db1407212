"""The ranking's figures, checked by playing each tile and station."""

import re
from random import Random

import pytest

from games.rules.eighteen import trains
from games.rules.eighteen.position import Stage
from games.rules.eighteen.ranking import Ranking
from games.rules.eighteen.steps import running
from games.rules.match import Match, read_setup
from games.rules.playing import loading
from games.rules.registry import TITLES
from tests.support.games import random_game
from tests.support.railways import PHASE_3, operating
from tests.support.records import Table

TITLE = TITLES["18chesapeake"]


def is_building(match):
    position = match.position
    is_free = position.turn and not (position.offer or position.over_limit)
    return is_free and position.turn.stage is Stage.TRACK


def earnings(match, next_train):
    """Of the best run now, and once the bank has sold the company its next train."""
    position = match.copy().position
    company = position.operating[1]
    now = running.revenue(running.best(position, company))
    if next_train:
        company.trains.append(next_train)
        trains.take_from_bank(position, next_train)
        longest = sorted(company.trains, key=lambda kind: position.design.trains[kind].stops)
        company.trains = longest[-position.phase_rules.limit :]
    return now, running.revenue(running.best(position, company))


def check(match):
    ranking = Ranking(match.position)
    before = earnings(match, ranking.next_train)
    assert len(ranking.lays) == sum(order.startswith("lay") for order in match.legal())
    for builds in (ranking.lays, ranking.stations):
        for build in builds:
            after, cash = match.copy(), match.position.operating[1].cash
            after.submit(match.to_move, [str(build.order)])
            now, later = earnings(after, ranking.next_train)

            assert (build.now, build.later) == (now - before[0], later - before[1]), build.order
            assert build.cost == cash - after.position.operating[1].cash
        sums = [build.now + build.later for build in builds]
        assert sums == sorted(sums, reverse=True)
    return sum(bool(build.now or build.later) for build in ranking.lays)


@pytest.mark.parametrize("seed", range(2))
def test_each_figure_is_what_playing_it_gives(seed):
    turns = [match for match, _ in random_game(TITLE, 4, seed)[:-1] if is_building(match)]

    assert sum(map(check, Random(seed).sample(turns, min(len(turns), 30)))) > 10


@pytest.mark.slow
@pytest.mark.parametrize("name", ["real-1277", "real-1905", "real-3055", "real-14377"])
def test_so_it_is_in_real_games(shared, name):
    record = loading.load((shared / f"games/18chesapeake/{name}.txt").read_bytes())
    match = Match.begin(*read_setup(record), record.players)
    turns = [match.copy() for _ in match.replay(record.orders) if is_building(match)]

    assert sum(map(check, turns[::4])) > 10


def test_a_whole_turn_says_what_it_earns():
    table = Table(PHASE_3)
    for choice in table.match.prompt(0).choices:
        if said := re.search(r"The \$(\d+) run pays you \$(\d+), price \$(\d+)", choice.meaning):
            after = table.match.copy()
            after.submit(0, [choice.order.removesuffix(", done")])
            company, gain = after.position.companies["B&O"], after.position.players[0].cash
            gain -= table.position.players[0].cash

            assert (company.revenue, gain, company.price) == tuple(map(int, said.groups()))
    assert "The tile gives +$" in table.match.prompt(0).choices[0].meaning


def test_nothing_is_suggested_that_cannot_be_afforded():
    table = operating("B&O", cash=0, trains=["6"], phase="D", depot=[])
    prompt = table.match.prompt(0)

    said = " ".join([*prompt.notes, *(f"{c.order} {c.meaning}" for c in prompt.choices)])
    assert "train D" not in said
    assert Ranking(table.position).next_train == ""
    assert "$900" not in said


def test_a_table_can_do_without():
    match = Table(PHASE_3.replace("vanderbilt", "no-ranking: yes\nvanderbilt")).match
    shown = [*match.prompt(0).choices, *TITLE.guide.options(match)]
    shown += TITLE.guide.chart(match, 0, "map F8").choices

    assert any(choice.order.startswith("lay F8") for choice in shown)
    assert [choice for choice in shown if "+$" in choice.meaning] == []
    assert not any(choice.order.startswith("lay") for choice in match.prompt(0).choices)


@pytest.mark.parametrize("seed", range(3))
def test_a_tap_says_if_it_costs_the_president_money_a_company_or_a_train(seed):
    for match, _ in random_game(TITLE, 4, seed)[:-1:3]:
        was, seat = match.position, match.to_move
        for choice in match.prompt(seat).choices if was.turn and not was.offer else ():
            after = match.copy()
            orders = choice.order.removesuffix(", done")
            if orders == "done" or orders.startswith(("bankrupt", "discard")):
                continue
            told = " ".join(line for m in after.submit(seat, [orders]).moves for line in m.report)
            # A variant leaves out what the first turn has said.
            said = choice.meaning + match.prompt(seat).choices[0].meaning

            assert "put in" not in told or "yours" in said
            assert "became president" not in told or "presidency" in said
            assert "rusted" not in told or "rusts" in said
