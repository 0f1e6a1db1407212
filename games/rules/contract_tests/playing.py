"""The rules: orders, refusals, storage and the bot."""

import re
from random import Random

from games.rules.contract import AnyTitle
from games.rules.contract_tests.samples import (
    bots_game,
    mover,
    new_match,
    orders_seen,
    random_game,
    some_positions,
)
from games.rules.match import Match
from games.rules.refusal import Refusal

ODD_WORDS = [
    "0",
    "99",
    "999",
    "9" * 5000,
    "-1",
    "to",
    "x2",
    "keep",
    ",",
    "and",
    "",
    "{0}",
    "²",
    "山",
]


class PlayingTests:
    def test_a_game_ends_with_a_place_for_every_seat(
        self, title: AnyTitle, seats: int, seed: int
    ) -> None:
        last, _ = random_game(title, seats, seed)[-1]

        assert last.to_move is None
        assert last.result
        assert len(last.result) == seats
        assert last.ranking()[0][1].score == max(standing.score for standing in last.result)
        assert last.ranking()[0][1].place == 1

    def test_every_listed_order_applies_as_it_is_written(
        self, title: AnyTitle, seats: int, seed: int
    ) -> None:
        for match, seat, _ in some_positions(title, seats, seed, 40):
            assert len(set(match.legal())) == len(match.legal()) > 0
            for order in match.legal():
                (move,) = match.copy().submit(seat, [order]).moves
                assert move.order.startswith(order)  # A bare "run" gains its routes.
                assert move.seat == seat
                assert move.report

    def test_a_refused_order_changes_nothing_and_suggests_only_what_works(
        self, title: AnyTitle, seats: int, seed: int
    ) -> None:
        rng, orders, refused, unlisted = Random(seed), orders_seen(title), 0, 0
        for match, seat, _ in some_positions(title, seats, seed, 30):
            legal = match.legal()
            for text in rng.sample(orders, min(12, len(orders))):
                trial = match.copy()
                unlisted += text not in legal
                try:
                    title.apply(trial.position, title.grammar.parse(text)[0])
                except Refusal:
                    refused += 1
                    assert text not in legal
                    assert trial.position == match.position
                    refusal = _refusal(trial, text)
                    assert refusal
                    assert refusal.rule
                    assert "{" not in refusal.problem
                    if refusal.instead:
                        assert trial.submit(seat, refusal.instead).moves
        assert refused or not unlisted

    def test_a_position_survives_serialising(self, title: AnyTitle, seats: int, seed: int) -> None:
        match = new_match(title, seats, seed)
        for expected, (move,) in random_game(title, seats, seed)[1:]:
            assert match.submit(move.seat, [move.order]).moves == [move]  # This dumps and loads.
            assert title.load(match.dump()) == match.position == expected.position

    def test_a_forced_order_is_the_only_one_listed(
        self, title: AnyTitle, seats: int, seed: int
    ) -> None:
        for match, _ in random_game(title, seats, seed)[:-1]:
            forced = title.forced(match.position)
            assert forced is None or match.legal() == [str(forced)]

    def test_prompts_and_the_bot_offer_only_what_can_be_played(
        self, title: AnyTitle, seats: int, seed: int
    ) -> None:
        for match, seat, _ in some_positions(title, seats, seed, 25):
            before, prompt = match.dump(), match.prompt(seat)
            assert prompt
            offered = [str(title.bot(match.position)), *(each.order for each in prompt.choices)]

            assert prompt.choices
            assert match.dump() == before
            for order in offered:
                assert match.copy().submit(seat, [order]).moves

    def test_a_table_of_bots_finishes(self, title: AnyTitle, seats: int) -> None:
        assert bots_game(title, seats).result

    def test_any_text_is_played_or_refused(self, title: AnyTitle) -> None:
        rng, words = Random(0), words_of(title)
        for _ in range(200):
            pieces = (rng.choice(rng.choice([words, ODD_WORDS])) for _ in range(rng.randrange(5)))
            text = rng.choice(words) + "".join(rng.choice(" -") + each for each in pieces)
            check_text(title, text, rng.randrange(10_000))

    def test_the_examples_in_refusals_are_well_formed(self, title: AnyTitle) -> None:
        assert all(title.grammar.understands(form.example) for form in title.grammar.forms)


def words_of(title: AnyTitle) -> list[str]:
    return sorted({word for order in orders_seen(title) for word in re.split("[ -]", order)})


def check_text(title: AnyTitle, text: str, step: int) -> None:
    """Tries the text at some step of a game. Only a refusal may come of it, or a move."""
    steps = random_game(title, title.seat_counts[-1], 0)[:-1]
    match = steps[step % len(steps)][0].copy()
    before = match.dump()

    is_like_an_order = title.grammar.resembles_order(text)
    if _refusal(match, text):
        assert match.dump() == before
    else:
        assert is_like_an_order
        assert title.load(match.dump()) == match.position


def _refusal(match: Match, text: str) -> Refusal | None:
    try:
        match.submit(mover(match), [text])
    except Refusal as refusal:
        return refusal
    return None
