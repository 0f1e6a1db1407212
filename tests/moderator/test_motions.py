import pytest

from games import audit, ledger
from games.models import Game, Source
from games.rules.registry import TITLES
from moderator.models import StandingOrder
from moderator.reader import clock_terms
from tests.support import acting
from tests.support.games import random_game
from tests.support.post import kind, prose_of, reply_to, text_of
from tests.support.railways import HEADER, OPERATING
from tests.support.records import BUS, CARDS, NAMES, Table


@pytest.fixture(autouse=True)
def every_ledger_verifies(club):
    yield
    for game_id in Game.objects.values_list("pk", flat=True):
        audit.verify(game_id)


def kinds(mails):
    return sorted((mail["To"].addresses[0].display_name, kind(mail)) for mail in mails)


def test_a_player_takes_back_their_last_submission_at_once(club):
    club.start(BUS)
    club.reply("Ann", "build pub 15")
    club.reply("Ann", "build pub 16")
    bens_turn = club.latest("Ben")

    mails = club.reply("Ann", "undo")

    assert club.orders == ["build pub 15"]
    assert kinds(mails) == [("Ann", "turn"), ("Ben", "update"), ("Cy", "update")]
    assert 'Taken back for Ann: "build pub 16"' in prose_of(club.latest("Cy"))
    assert kind(club.receive(reply_to(bens_turn, "build pub 21"))[0]) == "refused"
    club.reply("Ann", "undo")
    assert "You have sent no orders" in prose_of(club.reply("Ann", "undo")[0])


def test_forced_moves_are_undone_with_their_cause(club):
    steps = random_game(TITLES["bus"], 3, 1)
    forced = next(i for i, (match, _) in enumerate(steps) if len(match.legal()) == 1)
    *before, last = [move for _, (move,) in steps[1 : forced + 1]]
    club.start(BUS + "".join(f"{NAMES[move.seat]}: {move.order}\n" for move in before))
    club.reply(NAMES[last.seat], last.order)
    assert len(club.orders) > forced

    club.reply(NAMES[last.seat], "undo")

    assert len(club.orders) == len(before)


def test_once_others_have_acted_they_are_asked_and_must_all_agree(club):
    club.start(BUS)
    club.reply("Ann", "build pub 15 16")
    club.reply("Ben", "build pub 21 22")
    unasked = club.latest("Cy")
    club.reply("Cy", "build pub 10")

    assert kinds(club.reply("Ann", "undo")) == [
        ("Ann", "answer"),
        ("Ben", "request"),
        ("Cy", "request"),
    ]
    assert "It still waits for Cy" in prose_of(club.reply("Ben", "I agree")[0])
    assert kind(club.receive(reply_to(unasked, "agree"))[0]) == "ask"
    assert len(club.orders) == 5

    club.reply("Cy", "agree")
    assert club.orders == []


@pytest.mark.parametrize(
    ("answer", "news"), [("object", "Ben has objected"), ("build pub 22", "lapsed")]
)
def test_an_objection_or_a_move_ends_the_request(club, answer, news):
    club.start(BUS)
    club.reply("Ann", "build pub 15 16")
    club.reply("Ben", "build pub 21")
    club.reply("Ann", "undo")

    club.reply("Ben", answer)

    assert news in prose_of(club.latest("Ann"))
    assert kind(club.reply("Ben", "agree")[0]) == "refused"
    assert club.orders[0] == "build pub 15"


@pytest.mark.parametrize(
    ("record", "bots", "queue", "orders", "asked"),
    [
        (CARDS, [], "", "start 1; take 1", ["Ben"]),
        (BUS, ["Ben"], "", "build pub 15 16", ["Cy"]),
        (BUS, [], "auto next build pub 21", "build pub 15 16", ["Ben"]),
    ],
    ids=["a card was shown", "a bot moved", "a standing order was played"],
)
def test_what_else_needs_agreement(club, record, bots, queue, orders, asked):
    club.start(record, bots=bots)
    if queue:
        club.reply("Ben", queue)
    club.reply("Ann", orders)

    mails = club.reply("Ann", "undo")

    assert [name for name, what in kinds(mails) if what == "request"] == asked
    assert club.orders


def test_a_second_undo_in_reply_to_the_same_mail_takes_back_no_more(club):
    club.start(BUS)
    club.reply("Ann", "build pub 15")
    club.reply("Ann", "build pub 16")
    mail = club.latest("Ann")

    for _ in range(2):
        club.receive(reply_to(mail, "undo"))

    assert club.orders == ["build pub 15"]


@pytest.mark.parametrize(
    "chat",
    [
        "Sorry Ann, but I am well ahead and enjoying this one, so I really cannot\nagree.",
        "That was a poor move of mine, I know, but all the same I do not want to\nundo.",
        "Undo?",
    ],
)
def test_chat_neither_agrees_nor_takes_back(club, chat):
    game = club.start(CARDS)
    club.reply("Ann", "start 1")
    club.reply("Ben", "end game")

    club.reply("Ann", chat)

    game.refresh_from_db()
    assert (game.to_move, club.orders) == (0, ["start 1"])


def test_a_resignation_clears_a_request_and_a_table_of_safe_bots_finishes(club):
    game = club.start(HEADER, clock=clock_terms.read("1 day then safe"))
    club.reply("Ann", "end game")

    for name in ("Cy", "Ben", "Ann"):
        club.reply(name, "resign")
        club.reply(name, "confirm resign")
        assert not game.motions.exists()

    game.refresh_from_db()
    assert game.to_move is None


def test_alone_with_bots_there_is_nobody_to_ask(club):
    club.start(BUS, bots=["Ben", "Cy"])
    club.reply("Ann", "build pub 15 16")

    club.reply("Ann", "undo")

    assert club.orders == []


def test_an_undo_stops_all_standing_orders_and_tells_their_owners(club):
    club.start(OPERATING)
    club.reply("Cy", "auto pass")
    club.reply("Ann", "train 2")

    club.reply("Ann", "undo")

    assert not StandingOrder.objects.exists()
    assert '"auto pass" has stopped, because orders were taken back' in prose_of(club.latest("Cy"))


def test_undo_is_not_mixed_with_orders(club):
    club.start(BUS)
    club.reply("Ann", "build pub 15")

    assert kind(club.reply("Ann", "undo\nbuild pub 16")[0]) == "refused"
    assert club.orders == ["build pub 15"]


def test_a_table_agrees_to_end_the_game_and_its_record_says_so(club):
    game = club.start(OPERATING)
    club.reply("Cy", "end game")
    club.reply("Ann", "agree")

    mails = club.reply("Ben", "agree")

    game.refresh_from_db()
    record = str(ledger.record(game))
    assert {what for _, what in kinds(mails)} == {"result"}
    assert text_of(mails[0]).startswith("Game over: Cy wins.")
    assert record.endswith("\n! end\n")
    assert [s.place for s in Table(record).match.result] == [s.place for s in game.seats.all()]
    assert kind(club.reply("Ann", "done")[0]) == "refused"
    assert club.start(record).to_move is None


def test_resigning_needs_confirming_and_then_the_bot_plays_on(club):
    club.appoint("Sam")
    game = club.start(BUS)
    assert "confirm resign" in prose_of(club.reply("Ann", "confirm resign")[0])
    assert club.orders == []
    last_game_mail = club.latest("Ann")

    club.reply("Ann", "confirm resign")

    assert game.holders()[0].is_bot
    assert kind(club.latest("Ben")) == "turn"
    assert "Ann has resigned" in club.latest("Sam")["Subject"]
    assert club.receive(reply_to(last_game_mail, "status")) == []


def test_under_the_safe_policy_a_resigned_seat_only_makes_safe_moves(club):
    game = club.start(OPERATING + "Ann: done\nBen: done", clock=clock_terms.read("1 day then safe"))

    club.reply("Cy", "resign")
    club.reply("Cy", "confirm resign")
    game.refresh_from_db()
    acting.submit(game.holders()[0], ["pass"], seen=game.position_number, source=Source.API)

    assert club.orders[-2:] == ["pass", "pass"]
