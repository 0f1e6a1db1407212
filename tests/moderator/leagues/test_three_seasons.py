"""Three seasons of a league of 21, with the bots making its members' moves."""

from collections import defaultdict
from fractions import Fraction
from random import Random

import pytest

from moderator.corrections.present import Adjudicate
from moderator.corrections.seats_and_clocks import Handover
from moderator.leagues import holdups, membership, promotions
from moderator.leagues.models import Fixture, Rating
from moderator.management import demo
from moderator.play import referee
from tests.support.leagues import correct, headlines
from tests.support.pages import member

NAMES = "Ada Bo Cal Di Eve Flo Gus Hal Ida Jo Kit Lou Max Nia Ola Pat Quin Roy Sue Tom Uma"


def by_hand(season):
    """The published rules, worked plainly from the games. Gives each division's lines."""
    divisions = defaultdict(lambda: defaultdict(list))
    for fixture in Fixture.objects.filter(season__number=season):
        result, holders = fixture.game.match().result, fixture.game.holders()
        scores = [each.score for each in result]
        best = max(each.score for each in result if each.place == 1)
        for berth, own, holder in zip(fixture.berths.all(), result, holders, strict=True):
            tied = [each.place for each in result].count(own.place)
            points = Fraction(sum([10, 4, 1][own.place - 1 :][:tied]), tied)
            behind = 0 if own.place == 1 else max(best - own.score, 0)
            game = (points, own.place == 1, own.place == 2, own.place == 3, -behind)
            if holder.player != berth.entry.player:
                game = (0, 0, 0, 0, min(scores) - best)
            divisions[fixture.division][berth.entry].append(game)
    tables = []
    for _, games_of in sorted(divisions.items()):
        merit = {
            entry: (
                not entry.has_dropped_out,
                *(Fraction(3 * sum(column), len(games)) for column in zip(*games, strict=True)),
            )
            for entry, games in sorted(games_of.items(), key=lambda pair: pair[0].seed)
        }
        tables.append(
            [
                (1 + sum(m > merit[entry] for m in merit.values()), str(entry), merit[entry][1])
                for entry in sorted(merit, key=merit.get, reverse=True)
            ]
        )
    return tables


def standings(org, season):
    return [
        [(row.line.rank, str(row.entry), row.line.points) for row in division.rows]
        for division in org.board(season).divisions
    ]


def names(division):
    return [name for _, name, _ in division]


def after_promotion(tables):
    top, middle, bottom = map(names, tables)
    return [
        {*top[:-2], *middle[:2]},
        {*top[-2:], *middle[2:-2], *bottom[:2]},
        {*middle[-2:], *bottom[2:]},
    ]


def play_on(org, but=None):
    while games := [game for game in org.running() if game != but]:
        assert max(len(org.running(name)) for name in ("Ada", "Kit", "Uma")) <= 2
        for game in games:
            demo.play(game)
        org.beat(days=2)


@pytest.mark.backend
@pytest.mark.slow
def test_three_seasons_match_a_calculation_by_hand(org, monkeypatch):
    decks = Random(1)
    monkeypatch.setattr(referee, "SystemRandom", lambda: decks)
    league = org.found(NAMES, divisions=3, games=3, at_once=2, movers=2)

    # Season 1. Two join, one of them as a reserve too. One game stalls, and is adjudicated.
    org.beat(days=7)
    for name in ("Vic", "Wyn"):
        membership.sign_up(league, member(name))
    membership.offer_to_stand_in(league, member("Zed"))
    stalled = org.running()[0]
    demo.play(stalled, turns=5)
    play_on(org, but=stalled)
    org.beat(days=14)
    assert [each.game for each, _ in holdups.blocking()] == [stalled]
    assert "Spring League, season 1 is held up" in headlines("Sec")
    correct(stalled, Adjudicate((2, 1, 2)))
    org.beat()
    first = by_hand(1)
    assert [len(division) for division in first] == [7, 7, 7]
    assert standings(org, 1) == first

    # Season 2. One leaves before it, and one in the middle, whose games go to the reserve.
    expected = after_promotion(first)
    leaver = names(first[2])[-1]
    membership.leave(league, member(leaver))
    org.beat(days=7)
    expected[2] = expected[2] - {leaver} | {"Vic", "Wyn"}
    assert list(map(set, org.table(2))) == expected
    quitter = str(next(t for t in org.board(2).tables if t.state == "waiting").seats[0].entry)
    membership.leave(league, member(quitter))
    play_on(org)
    assert org.games("Zed").exists()
    assert standings(org, 2) == by_hand(2)
    assert [str(row.entry) for row in org.board(2).rows if row.entry.has_dropped_out] == [quitter]

    # The champion of season 2 turns out to have come last in every game.
    before = by_hand(2)
    decided = {str(row.entry): row.entry.next_division for row in org.board(2).rows}
    assert [{n for n in decided if decided[n] == d} for d in (1, 2, 3)] == after_promotion(before)
    champion = names(before[0])[0]
    for game in org.games(champion).filter(fixture__season__number=2):
        places = [each.place for each in game.match().result]
        seat = [holder.name for holder in game.holders()].index(champion)
        correct(game, Adjudicate((*places[:seat], 4, *places[seat + 1 :])))
    org.beat()
    assert standings(org, 2) == by_hand(2) != before
    assert {str(row.entry): row.entry.next_division for row in org.board(2).rows} == decided
    assert org.season(2).is_in_doubt
    earned = {row.entry.pk: row.earned_division for row in org.board(2).rows}
    promotions.change(org.season(2), earned, "Sec")

    # Season 3 follows the corrected standings, with the quitter's vacancy filled from below.
    # A moderator gives one seat to a substitute in the middle of a game.
    org.beat(days=7)
    third = list(map(set, org.table(3)))
    assert set().union(*third) == {*NAMES.split(), "Vic", "Wyn"} - {leaver, quitter}
    assert third[0] == after_promotion(by_hand(2))[0]
    assert champion in third[1]
    substituted = org.running()[0]
    demo.play(substituted, turns=4)
    correct(substituted, Handover(0, member("Zed").pk))
    play_on(org)

    assert [standings(org, n) for n in (1, 2, 3)] == [by_hand(n) for n in (1, 2, 3)]
    assert org.season(4).stage == "sign-up"
    assert Rating.objects.values("game").distinct().count() == org.games().count() == 64
