from random import Random

import pytest

from games.rules.contract import standing
from games.rules.playing.order_book import OrderBook
from games.rules.refusal import Refusal
from games.rules.registry import TITLES
from tests.support.railways import AUCTION, HEADER, OPERATING, PHASE_3, random_standing_order
from tests.support.records import Table, new_match

TITLE = TITLES["18chesapeake"]
FIRST_ROUND = HEADER + AUCTION
SECOND_ROUND = OPERATING + "Ann: done\nBen: done\n"  # Cy is to trade.


class Booked(Table):
    """Standing orders play as soon as they can. Forced moves are left to the script."""

    def __init__(self, text):
        super().__init__(text)
        self.book = OrderBook(self.match)

    def script(self, text):
        """Gives what the standing orders played."""
        played = []
        for line in filter(None, map(str.strip, text.splitlines())):
            name, _, order = line.partition(": ")
            seat = self.match.names.index(name)
            if order.startswith("auto "):
                self.book.place(seat, order.removeprefix("auto "))
            else:
                self.book.review(self.match.submit(seat, order.split("; ")).moves)
            while submission := self.book.play():
                played += [move.order for move in submission.moves]
                self.book.review(submission.moves)
        return played

    def reasons(self, name):
        told = [text for seat, text in self.book.notices if self.match.names[seat] == name]
        return [text.partition("because ")[2] for text in told if "has stopped" in text]


def test_two_limits_settle_a_private_between_them():
    table = Booked(HEADER)

    played = table.script("Ann: auto bid P2 up to 60\nBen: auto bid C-P 70\nCy: buy P1")

    assert played == ["bid P2 45", "bid P2 50", "bid P2 55", "bid P2 60", "pass"]
    assert table.reasons("Ann") == ["the bidding went above $60."]
    assert table.reasons("Ben") == ["you won P2."]


def test_an_auction_in_which_everyone_passes_regardless_stops_after_one_lap():
    table = Booked(HEADER + "Ann: buy P1")

    played = table.script(
        "\n".join(f"{name}: auto pass regardless" for name in ("Ann", "Cy", "Ben"))
    )

    assert played == ["pass"] * 3
    assert table.reasons("Cy") == ["everyone passed."]


def test_buying_until_it_floats_and_then_passing():
    table = Booked(FIRST_ROUND + "Ann: par LV 70")

    played = table.script("""
        Ann: auto pass
        Ann: auto buy LV
        Cy: auto pass regardless
        Ben: auto pass
    """)

    assert played.count("buy LV ipo") == 4
    assert table.reasons("Ann") == ["LV has floated.", "the stock round ended."]
    assert table.position.turn.company == "LV"


@pytest.mark.parametrize(
    ("news", "reason"),
    [("Ann: sell B&O 1; done", "Ann sold B&O."), ("Ann: par SRR 70", "Ann started SRR.")],
)
def test_a_pass_stops_for_news_unless_it_is_regardless(news, reason):
    careful, careless = Booked(SECOND_ROUND + "Cy: buy LV"), Booked(SECOND_ROUND + "Cy: buy LV")

    assert careful.script(f"Ben: auto pass\n{news}") == []
    assert careless.script(f"Ben: auto pass regardless\n{news}") == ["pass"]
    assert careful.reasons("Ben") == [reason]


def test_a_pass_stops_when_a_presidency_is_threatened():
    table = Booked(FIRST_ROUND)

    played = table.script("Cy: auto pass\nAnn: buy C&A\nBen: pass\nAnn: buy C&A\nBen: pass")

    assert played == ["pass"]
    assert table.reasons("Cy") == ["Ann now holds as much of C&A as you, or more."]


def test_buying_stops_at_a_sale_and_takes_the_pass_behind_it_along():
    table = Booked(SECOND_ROUND + "Cy: buy LV")

    played = table.script(
        "Ben: auto buy B&O to 30%\nBen: auto pass regardless\nAnn: sell B&O 3; done"
    )

    assert played == []
    assert table.reasons("Ben")[0] == "Ann sold B&O."
    assert table.book.placed == []


def test_a_routine_plays_every_turn_until_the_phase_changes():
    table = Booked(PHASE_3)
    table.script("Ben: auto run LV and withhold")

    played = table.script("Ann: run; pay; done")
    table.position.companies["B&O"].cash, table.position.depot[:] = 300, ["4"]
    table.position.companies["B&O"].trains = ["3"]
    table.script("Ann: run; pay; train 4")

    assert [order.split()[0] for order in played] == ["run", "withhold", "done"]
    assert table.reasons("Ben") == ["phase 4 began."]


def test_a_plan_is_played_once_and_before_the_routine():
    table = Booked(PHASE_3)

    played = table.script("""
        Ben: auto run LV and pay
        Ben: auto plan LV: lay I3 9 NE-SW; run; withhold; done
        Ann: run; pay; done
    """)

    assert table.reasons("Ben")[0].startswith("it could not be played. Privates block hexes")
    assert played == []

    played = Booked(PHASE_3).script("Ben: auto plan LV: run, then pay\nAnn: run; pay; done")
    assert [order.split()[0] for order in played] == ["run", "pay"]


@pytest.mark.parametrize(("price", "played"), [(90, ["accept"]), (89, [])])
def test_an_offer_is_accepted_at_or_above_the_price(price, played):
    assert Booked(PHASE_3).script(f"Cy: auto accept P3 at 90\nAnn: buy P3 {price}") == played


def test_queued_orders_can_depend_on_something_and_must_name_their_company():
    queue = "Ben: auto next buy B&O ipo unless B&O or LV changes\n"
    assert Booked(SECOND_ROUND).script(queue + "Cy: buy C&A\nAnn: pass") == ["buy B&O ipo"]

    table = Booked(SECOND_ROUND)
    assert table.script(queue + "Cy: buy LV\nAnn: pass") == []
    assert table.reasons("Ben") == ["lv changed."]

    with pytest.raises(Refusal, match="Say who is to do it"):
        Booked(OPERATING).script("Ben: auto next train 2")
    assert Booked(OPERATING).script("Ben: auto next LV: train 2\nAnn: done") == ["train 2"]


@pytest.mark.parametrize(
    "text",
    ["buy PRR", "buy LV", "run B&O and pay", "bid P1 30", "accept P1 at 9", "sell all", "next"],
)
def test_a_standing_order_that_could_do_nothing_is_refused(text):
    with pytest.raises(Refusal):
        Booked(PHASE_3).book.place(1, text)


@pytest.mark.parametrize("example", TITLE.standing_order_examples)
def test_a_standing_order_is_stored_in_words_that_read_back(example):
    order = standing.read(TITLE, example.removeprefix("auto "))

    assert standing.read(TITLE, str(order)) == order


@pytest.mark.slow
@pytest.mark.parametrize("seats", TITLE.seat_counts)
def test_random_standing_orders_play_only_legal_orders_and_always_stop(seats):
    match, rng = new_match(TITLE, seats, seats), Random(seats)
    book, judge, by_standing_order = OrderBook(match), match.copy(), 0
    while match.to_move is not None:
        for seat in range(seats):
            try:
                book.place(seat, random_standing_order(rng, match, seat))
            except Refusal:
                continue
        for _ in range(1000):
            submission = book.play()
            by_standing_order += bool(submission)
            moves = (
                submission.moves
                if submission
                else [TITLE.apply(match.position, TITLE.bot(match.position))]
            )
            for move in moves:
                assert judge.submit(move.seat, [move.order]).moves == [move]
            book.review(moves)
            if submission is None or match.to_move is None:
                break
        else:
            pytest.fail("the standing orders did not stop")

    told = [text for _, text in book.notices]
    assert by_standing_order > 20
    assert book.placed == []
    assert all("because " in text for text in told if "has stopped" in text)
