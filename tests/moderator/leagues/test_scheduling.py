from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from moderator.leagues.scheduling import Leg, schedule
from moderator.leagues.scheduling.fairness import measure

NAMES = "ABCDEFGHI"


def spread(counts, keys):
    return max(counts[key] for key in keys) - min(counts[key] for key in keys)


def meetings(tables):
    return Counter(pair for table in tables for pair in combinations(sorted(table.players), 2))


def seatings(tables):
    return Counter(pair for table in tables for pair in enumerate(table.players))


@pytest.mark.parametrize("seed", ["1", "2", "any words"])
def test_seven_players_at_tables_of_four_come_out_perfect(seed):
    tables = schedule(7, (Leg(4, 4),), seed)

    assert meetings(tables) == dict.fromkeys(combinations(range(7), 2), 2)
    assert seatings(tables) == {(seat, player): 1 for seat in range(4) for player in range(7)}
    assert measure(7, tables).explained(NAMES[:7], 4) == [
        "Everyone plays 4 games.",
        "Any two players meet twice.",
        "Everyone takes each seat once.",
    ]


@settings(max_examples=50)
@given(st.integers(2, 6), st.integers(0, 34), st.integers(1, 10), st.integers(0, 999))
def test_games_seats_and_meetings_are_within_their_bounds(size, more, games, seed):
    entrants = size + more
    everyone = range(entrants)

    tables = schedule(entrants, (Leg(size, games),), str(seed))

    played = Counter(player for table in tables for player in table.players)
    seats = [(seat, player) for seat in range(size) for player in everyone]
    assert {len(set(table.players)) for table in tables} == {size}
    assert min(played[player] for player in everyone) == games
    assert spread(played, everyone) == bool(entrants * games % size)
    assert spread(seatings(tables), seats) <= 1
    assert spread(meetings(tables), list(combinations(everyone, 2))) <= 2
    figures = measure(entrants, tables)
    assert figures.meetings.spread == spread(meetings(tables), list(combinations(everyone, 2)))
    assert figures.seats[0].spread == spread(seatings(tables), seats)


@settings(max_examples=25)
@given(
    st.integers(6, 20),
    st.lists(st.builds(Leg, st.integers(2, 6), st.integers(1, 3)), min_size=2, max_size=3),
)
def test_titles_of_different_sizes_share_out_the_extra_games(entrants, legs):
    tables = schedule(entrants, tuple(legs), "1")

    figures = measure(entrants, tables)
    assert figures.games.spread <= 1
    assert max(span.spread for span in figures.seats) <= 1
    for number, leg in enumerate(legs):
        played = Counter(player for t in tables if t.leg == number for player in t.players)
        assert {played[player] for player in range(entrants)} <= {leg.games, leg.games + 1}


def test_a_seed_gives_one_schedule_and_another_seed_another():
    uncached, legs = schedule.__wrapped__, (Leg(4, 5),)

    assert uncached(14, legs, "7") == uncached(14, legs, "7") != uncached(14, legs, "8")


def test_what_was_evened_out_is_said_with_names():
    figures = measure(9, schedule(9, (Leg(4, 3),), "1"))

    drawn = NAMES[figures.games_of.index(4)]
    assert figures.explained(NAMES, 3)[:2] == [
        f"The numbers do not divide into full tables, so {drawn}, drawn by lot, plays 4 games "
        "and the others 3.",
        "Points are scaled to 3 games, so an extra one is no advantage.",
    ]


def test_the_first_tables_can_all_begin_at_once():
    first_round = schedule(16, (Leg(4, 5),), "1")[:4]

    assert len({player for table in first_round for player in table.players}) == 16


def test_too_few_for_a_table_are_refused():
    with pytest.raises(ValueError, match="3 entrants cannot fill"):
        schedule(3, (Leg(4, 1),), "1")
