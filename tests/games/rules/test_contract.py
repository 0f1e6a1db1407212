"""Seeded random games of every title, played through the contract alone."""

import re
from collections import Counter
from functools import cache
from random import Random
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from games.rules.refusal import Refusal
from games.rules.registry import TITLES
from games.rules.wording import with_names
from tests.support.games import random_game
from tests.support.records import new_match


def is_quick(title, seats, seed):
    return seed == 0 and seats in (title.seat_counts[0], title.seat_counts[-1])


every_title = pytest.mark.parametrize("title", TITLES.values(), ids=TITLES)
every_game = pytest.mark.parametrize(
    ("title", "seats", "seed"),
    [
        pytest.param(
            title,
            seats,
            seed,
            id=f"{slug}-{seats}-{seed}",
            marks=() if is_quick(title, seats, seed) else pytest.mark.slow,
        )
        for slug, title in TITLES.items()
        for seats in title.seat_counts
        for seed in range(2)
    ],
)


def some_positions(title, seats, seed, most):
    """Copies of positions from all along a game, but for the last."""
    steps = random_game(title, seats, seed)[:-1]
    for match, latest in Random(seed).sample(steps, min(most, len(steps))):
        yield match.copy(), latest


@cache
def orders_seen(title):
    steps = random_game(title, title.seat_counts[-1], 0)
    return sorted({order for match, _ in steps[::5] for order in match.legal()})


@every_game
def test_a_game_ends_with_a_place_for_every_seat(title, seats, seed):
    last, _ = random_game(title, seats, seed)[-1]

    assert last.to_move is None
    assert len(last.result) == seats
    assert last.ranking()[0][1].score == max(standing.score for standing in last.result)
    assert last.ranking()[0][1].place == 1


@every_game
def test_every_listed_order_applies_as_it_is_written(title, seats, seed):
    for match, _ in some_positions(title, seats, seed, 40):
        assert len(set(match.legal())) == len(match.legal()) > 0
        for order in match.legal():
            (move,) = match.copy().submit(match.to_move, [order]).moves
            assert move.order.startswith(order)  # A bare "run" gains its routes.
            assert move.seat == match.to_move
            assert move.report


@every_game
def test_a_refused_order_changes_nothing_and_suggests_only_what_works(title, seats, seed):
    rng, refused = Random(seed), 0
    for match, _ in some_positions(title, seats, seed, 30):
        for text in rng.sample(orders_seen(title), 12):
            trial = match.copy()
            try:
                title.apply(trial.position, title.grammar.parse(text)[0])
            except Refusal:
                refused += 1
                assert text not in match.legal()
                assert trial.position == match.position
                with pytest.raises(Refusal) as caught:
                    trial.submit(match.to_move, [text])
                assert caught.value.rule
                assert "{" not in caught.value.problem
                if caught.value.instead:
                    assert trial.submit(match.to_move, caught.value.instead).moves
    assert refused


@every_game
def test_a_position_survives_serialising(title, seats, seed):
    steps = random_game(title, seats, seed)
    match = new_match(title, seats, seed)
    for expected, (move,) in steps[1:]:
        assert match.submit(move.seat, [move.order]).moves == [move]  # This dumps and loads.
        assert title.load(match.dump()) == match.position == expected.position


@every_game
def test_no_report_reads_as_an_order(title, seats, seed):
    match, _ = (steps := random_game(title, seats, seed))[-1]
    reports = {line for _, latest in steps for move in latest for line in move.report}

    told = (with_names(line, match.names) for line in reports)

    assert list(filter(title.grammar.resembles_order, told)) == []


@every_game
def test_a_forced_order_is_the_only_one_listed(title, seats, seed):
    for match, _ in random_game(title, seats, seed)[:-1]:
        forced = title.forced(match.position)
        assert forced is None or match.legal() == [str(forced)]


@every_game
def test_prompts_and_the_bot_offer_only_what_can_be_played(title, seats, seed):
    for match, _ in some_positions(title, seats, seed, 25):
        before, prompt = match.dump(), match.prompt(match.to_move)
        offered = [str(title.bot(match.position)), *(choice.order for choice in prompt.choices)]

        assert prompt.choices
        assert match.dump() == before
        assert match.prompt((match.to_move + 1) % seats) is None
        for order in offered:
            assert match.copy().submit(match.to_move, [order])


@every_game
def test_pictures_keep_names_as_text_and_show_the_latest_move(title, seats, seed):
    names = ['<image href="/etc/x"/>', "A & B", "{0}", "Łukasz", "W" * 40, "山田"][:seats]
    for match, latest in some_positions(title, seats, seed, 6):
        match.names = names
        for picture in match.view(latest).pictures:
            tags = {element.tag for element in ElementTree.fromstring(picture.svg).iter()}
            assert not any(tag.endswith("image") for tag in tags)
    steps = random_game(title, seats, seed)[1::7]
    assert any(match.view(latest).pictures != match.view().pictures for match, latest in steps)


@every_game
def test_a_picture_shows_the_position_that_it_was_asked_for(title, seats, seed):
    match = new_match(title, seats, seed)
    earlier, asked = match.copy(), match.view()

    for _ in range(5):
        title.apply(match.position, title.bot(match.position))

    assert asked.pictures == earlier.view().pictures != match.view().pictures


@pytest.mark.slow
@every_title
def test_the_bot_beats_random_players(title):
    seats, places = 3, Counter()
    for seed in range(12):
        match, rng, bot = new_match(title, seats, seed), Random(seed), seed % seats
        while match.to_move is not None:
            position = match.position
            mine = match.to_move == bot
            title.apply(
                position, title.bot(position) if mine else rng.choice(title.legal(position))
            )
        places[match.result[bot].place] += 1

    assert places[1] >= 10


@every_title
def test_a_table_of_bots_finishes_and_scores(title):
    for seats in (title.seat_counts[0], title.seat_counts[-1]):
        match = new_match(title, seats, 0)
        for _ in range(4000):
            if match.to_move is not None:
                title.apply(match.position, title.bot(match.position))

        assert match.ranking()[0][1].score >= 5


@every_title
@given(data=st.data())
def test_any_text_is_played_or_refused(title, data):
    words = sorted({word for order in orders_seen(title) for word in re.split("[ -]", order)})
    pieces = st.sampled_from([*words, "0", "99", "999", "to", "x2", "keep", ",", "and"]) | st.text()
    line = data.draw(st.lists(st.tuples(pieces, st.sampled_from(" -")), max_size=5))
    steps = random_game(title, title.seat_counts[-1], 0)[:-1]
    match = steps[data.draw(st.integers(0, len(steps) - 1))][0].copy()
    text, before = "".join(word + gap for word, gap in line).rstrip("-"), match.dump()

    assert title.grammar.resembles_order(text) in (True, False)
    try:
        assert match.submit(match.to_move, [text])
    except Refusal:
        assert match.dump() == before


@every_title
def test_the_examples_in_refusals_are_well_formed(title):
    assert all(title.grammar.understands(form.example) for form in title.grammar.forms)
