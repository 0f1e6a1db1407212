"""What comes of a reply in the player's own words."""

import json

import pytest

from games.rules.phrasing.search import orders_in
from games.rules.phrasing.verdict import understand
from tests.support.railways import AUCTION, FIRST_STOCK_ROUND, HEADER, OPERATING, PHASE_3
from tests.support.records import BUS, CARDS, Table

STOCK = HEADER + AUCTION
# It is Ann's turn in the second stock round. She holds 50% of B&O.
SELLING = (
    OPERATING
    + "Ann: lay G7 9 NE-SW; train 2 x2; done\nBen: lay J2 57 NE-SW; train 2; done\nCy: pass\n"
)
LINES = BUS + "Ann: build pub 15 16\nBen: build home 21 22\nCy: build office 10 17\n"
OFFERED = PHASE_3 + "Ann: buy P3 100\n"
DRIVING = CARDS + "Ann: start 1; take 1\nBen: start 7; take 1\n"


def read(record, text):
    match = Table(record).match
    return understand(match, match.to_move, text)


@pytest.mark.parametrize(
    ("record", "text", "orders"),
    [
        (HEADER, "I'll take the Delaware and Raritan, thanks", "buy P1"),
        (HEADER, "Min bid on Vanderbilt.", "bid P6 205"),
        (HEADER, "eighty-five on the C&O canal please", "bid P4 85"),
        (STOCK, "Start the Pennsy at $80", "par PRR 80"),
        (SELLING, "Dump 2 B&O\nBuy LV", "sell B&O 2; Buy LV"),
        (SELLING, "-1 B&O, +1 C&A", "sell B&O 1; buy C&A ipo"),
        (SELLING, "Sell B&O down to 30%", "sell B&O 2"),
        (SELLING, "Sell B&O to 20%", "sell B&O 3"),
        (SELLING, "Sell B&O leaving 4", "sell B&O 1"),
        (HEADER, "Keep bidding on P3 up to 90", "auto bid P3 up to 90"),
        (STOCK, "Keep buying C&A up to 50%", "auto buy C&A ipo up to 50%"),
        (PHASE_3, "run, pay the company, done", "run; withhold; done"),
        (OPERATING, "A straight on G7, then buy two 2-trains", "lay G7 9 NE-SW; train 2; train 2"),
        (PHASE_3, "No tile. B&O runs and retains. That's all.", "run; withhold; done"),
        (PHASE_3, "Drop a token in Washington\nrun\npay\ndone", "token F8; run; pay; done"),
        (OFFERED, "I accept, thanks", "accept"),
        (STOCK, "PRR @70", "par PRR 70"),
        (STOCK, "1 c&a", "buy C&A ipo"),
        (STOCK, "c&a pls", "buy C&A ipo"),
        (STOCK, "I pass", "pass"),
        (PHASE_3, "just run and pay", "run; pay"),
        (BUS, "Two offices on 21 please", "build office 21; build office 21"),
        (LINES, "Road from 15 to 16", "line 15-16"),
        (CARDS, "Put my bus on 12 and I'll draw blind", "start 12; take deck"),
        (STOCK, "autopass", "auto pass"),
        (STOCK, "Keep buying C&A until it floats", "auto buy C&A ipo until it floats"),
    ],
)
def test_one_reading_that_uses_every_word_is_played(record, text, orders):
    found = read(record, text)

    assert (found.verdict, ["; ".join(each) for each in found.readings]) == ("play", [orders])


@pytest.mark.parametrize(
    "chat",
    [
        "Hi all,\n\n{}\n\nCheers,\nAnn",
        "Hallo zusammen,\n{}",
        "Hi everyone\n{}\nSent from my iPhone",
        "My orders:\n{} \N{STEAM LOCOMOTIVE}\nSorry for the delay, Ben",
        "{}\n\nGood luck, all!",
    ],
)
def test_taught_orders_with_courtesies_are_played_at_once(chat):
    found = read(PHASE_3, chat.format("run\npay\ndone"))

    assert (found.verdict, list(found.readings[0])) == ("play", ["run", "pay", "done"])


@pytest.mark.parametrize(
    ("record", "text", "orders"),
    [
        (STOCK, "par B&O 70\nSorry, typo, I meant 80 not 70", "par B&O 80"),
        (STOCK, "Pass\nActually no, buy C&A", "buy C&A ipo"),
        (STOCK, "Buy C&A?", "buy C&A ipo"),
        (STOCK, "Buy C&A if it is still cheap", "buy C&A ipo"),
        (STOCK, "buy C&A\n\nScotch that.", "buy C&A"),
        (STOCK, "buy anything but C&A", None),
        (STOCK, "I bought C&A", None),
        (STOCK, "I can buy C&A", None),
        (STOCK, "Next round I'll buy C&A", None),
        (STOCK, "Ben buys C&A", None),
        (STOCK, "This too shall pass", None),
        (STOCK, "No way I pass", None),
        (OFFERED, "Please accept my apologies for the delay", None),
        (OFFERED, "decline\n\nOh go on then.", None),
        (OPERATING, "buy one of the two 2 trains", None),
        (PHASE_3, "run\n\nSorry Cy, off to Washington\n\npay\ndone", None),
        (BUS, "Home at 10, will move then", None),
        (PHASE_3, "run\npay\ndone\n\nSorry, nobody gets a cent this time.", None),
        (PHASE_3, "Track - none\nRun - best\nDividend - retain, I guess", "Run; withhold"),
        (
            STOCK,
            "Keep buying C&A until it floats, else pass",
            "auto buy C&A ipo until it floats, else pass",
        ),
        (STOCK, "buy C&A\n\nHmm, no.", None),
        (STOCK, "buy C&A\n\nMy cat typed that", None),
        (STOCK, "buy C&A\n\nLet me sleep on it first", None),
        (PHASE_3, "B&O used to pay", None),
        (BUS, "I'm home at 10", None),
        (BUS, "build pub 15; build home 16\n\nPS swap where they end up", None),
        (SELLING, "sell B&O all but one", None),
        (PHASE_3, "Run for 160 and pay", "run; pay"),
        (PHASE_3, "run, pay, done. Oh, and a station in DC", "token F8; run; pay; done"),
        (STOCK, "par B&O 70\n95, sorry", None),
        (SELLING, "sell B&O 1. Sorry, all", None),
        (SELLING, "sell B&O 1\nHold fire", None),
        (SELLING, "sell B&O 1\nNo action", None),
        (STOCK, "Ben, pass", None),
        (STOCK, "I'll wait", None),
        (STOCK, "buy C&A from", None),
        (BUS, "Going to the pub at 15", None),
        (PHASE_3, "Pay", "run; pay"),
        (STOCK, "par B&O 70\n80 I mean", "par B&O 80"),
        (DRIVING, "The long way round to 4", None),
        (PHASE_3, "run\npay\nbuy a 4 train", None),
        (PHASE_3, "got to run", None),
        (BUS, "build pub 15\nbiuld pub 16", "build pub 15; build pub 16"),
        (BUS, "build pub 15 16\n\nOne fewer, sorry.", None),
    ],
)
def test_words_that_leave_a_doubt_play_nothing(record, text, orders):
    found = read(record, text)

    assert found.verdict != "play"
    if orders:
        assert (found.verdict, "; ".join(found.readings[0])) == ("ask", orders)


@pytest.mark.parametrize(
    "text",
    [
        "Ben suggests\n{}",
        "Cy, you should\n{}",
        "One idea:\n{}",
        "For tomorrow\n{}",
        "Note to self\n{}",
        "{}\nfor next turn",
        "{}\nwas my original scheme",
        "{}\n(for Cy, who is abroad)",
        "{}\n\nIs that legal?",
        "{}\n\nI can't justify it",
        "{}\n\nSorry, butterfingers",
        "{}\n\nDrat, I miscounted",
        "{}\n\nCheers\nAnn\n\nHold on, Ben is phoning",
        "{}\n\nAnn\n\nPlease don't process this until Friday",
        "{}\n\nOnly after Ben agrees.",
        "{}\n\nThis mail is confidential.",
        "{}\n??",
        "{} \N{CROSS MARK}",
        "{} \N{THINKING FACE}",
    ],
)
def test_an_exact_order_with_any_other_words_is_read_back(text):
    assert read(STOCK, text.format("buy C&A")).verdict == "ask"


@pytest.mark.parametrize(
    ("record", "text"),
    [
        (HEADER, "I'd like to bid up to 90 on P3"),
        (SELLING, "Sell B&O up to 20%"),
        (PHASE_3, "Run and pay to B&O"),
        (DRIVING, "Go past 4"),
        (DRIVING, "Head towards 4"),
        (DRIVING, "Move 2"),
    ],
)
def test_a_limit_a_direction_or_a_distance_is_not_taken_for_the_order_itself(record, text):
    assert read(record, text).verdict != "play"


def test_a_figure_that_is_wrong_is_named_and_one_that_is_right_is_a_check():
    match = Table(PHASE_3).match
    match.submit(0, ["run"])
    earned = match.position.companies["B&O"].revenue

    assert read(PHASE_3, f"Runs for {earned} and pays").verdict == "play"
    assert read(PHASE_3, f"Runs for {earned + 10} and pays").unused == [f"for {earned + 10}"]


def test_two_rotations_are_both_offered():
    found = read(OPERATING, "lay G7 8\ntrain 2")

    assert found.verdict == "ask"
    assert {each[0].split()[1:3] == ["G7", "8"] for each in found.readings} == {True}
    assert len({each[0] for each in found.readings}) == len(found.readings) > 1


@pytest.mark.parametrize(
    ("record", "text", "words"),
    [
        (PHASE_3, "B&O lays 14 on F2\nrun\npay\ndone", "B&O lays 14 on F2"),
        (SELLING, "Dump 3 PRR\nBuy LV", "Dump 3 PRR"),
    ],
)
def test_an_order_that_fits_nothing_refuses_the_whole_turn(record, text, words):
    found = read(record, text)

    assert (found.verdict, found.refusal.line, found.refusal.instead) == ("refuse", words, ())


@pytest.mark.parametrize(
    "text",
    [
        "Ben, that was a cheeky offer!",
        "Away for a bit, will do my turn tomorrow",
        "?!",
        "Hi everyone",
        "Take your time Ben, no rush",
    ],
)
def test_prose_with_no_order_is_talk(text):
    assert read(HEADER + AUCTION + FIRST_STOCK_ROUND, text).verdict == "talk"


def test_the_turn_so_far_has_its_gap_marked():
    found = read(PHASE_3, "Run and pay. Then buy a 6 train and end my turn")

    assert found.so_far == ["run", "pay", "??? Then buy a 6 train", "done"]


@pytest.mark.parametrize(
    ("record", "text", "rule"),
    [
        (OPERATING, "lay G7 9 NE-SW\ntrain 3\ndone", "The bank is selling the 2."),
        (OPERATING, "lay G7 9 NE-SW, train 3, done", "The bank is selling the 2."),
        (HEADER, "I'll go 57 on the Susquehanna", "multiple of $5"),
        (STOCK, "Start the Pennsy at 100", "but not at $100"),
        (SELLING, "Dump 6 of my B&O", 'I read that as "sell'),
    ],
)
def test_a_clear_but_illegal_move_gets_its_rule_and_is_not_bent(record, text, rule):
    found = read(record, text)

    assert (found.verdict, rule in found.refusal.problem) == ("refuse", True)


def test_a_reading_does_not_depend_on_a_hidden_card():
    other = DRIVING.replace("orange-yellow, yellow-green", "yellow-green, orange-yellow")
    text = "go to 4 then 7 and grab the top card"

    assert read(DRIVING, text) == read(other, text)
    assert read(DRIVING, text).readings[0][-1] == "take deck"


def test_the_sample_phrasings_give_no_wrong_move_and_are_mostly_understood(shared):
    cases = [json.loads(line) for line in (shared / "phrasings" / "cases.jsonl").open()]
    matches, understood = {}, 0
    for case in sorted(cases, key=lambda each: (each["game"], each["after"])):
        if case["game"] not in matches:
            header, _, body = (
                (shared / "games" / f"{case['game']}.txt").read_text().partition("\n\n")
            )
            matches[case["game"]] = Table(header + "\n\n"), body.splitlines()
        table, lines = matches[case["game"]]
        table.play("\n".join(lines[len(table.moves) : case["after"]]))
        match = table.match

        found = understand(match, match.to_move, case["text"])

        orders = orders_in(found.readings[0]) if found.readings else []
        moves = match.copy().submit(match.to_move, orders).moves if orders else []
        got = ["run" if move.order.startswith("run ") else move.order for move in moves]
        is_meant = case["meant"] in (got, [*got, "done"])
        assert is_meant or found.verdict != "play", case["text"]
        understood += bool(got) and is_meant
    assert understood > 0.9 * sum(bool(case["meant"]) for case in cases)
