import hashlib
import json

import pytest

from games import audit, ledger, log
from games.rules.refusal import Refusal
from games.rules.registry import TITLES
from moderator.accounts import erasure
from moderator.corrections import approval
from moderator.corrections.draft import Shuffle
from moderator.corrections.history import Reopen, Replace, RollBack, Strike
from moderator.corrections.present import Adjudicate, Adjust, Cancel, EnterOrders
from moderator.corrections.seats_and_clocks import Handover, SetClock
from moderator.models import StandingOrder
from moderator.outbox.composing import compose
from moderator.outbox.content import Content
from tests.support.desk import BUILT
from tests.support.games import random_game
from tests.support.railways import OPERATING
from tests.support.records import CARDS

DEALT = CARDS + "Ann: start 1\nAnn: take red-yellow\nBen: start 7\nBen: take deck\n"
SCORE = Adjust("set the score of seat 2 to 4")


def shown(draft):
    told = [draft.summary, draft.standing, draft.fallen]
    return f"{told} {draft.shown.view()}"


def test_a_rollback_is_told_with_who_and_why_and_can_be_undone(desk):
    game = desk.start(BUILT)

    desk.correct(RollBack(2), why="Ann's cat; pass")

    assert desk.orders == ["build pub 15"]
    assert desk.story[-3:] == [
        "The game went back to entry 2 (by a moderator).",
        'Taken back: Ann\'s "build home 16" and Ben\'s "build office 21".',
        'That was done by Mo. The reason given: "Ann\'s cat; pass"',
    ]
    assert not {"Mo", "cat"} & set(json.dumps(list(game.entries.values()), default=str).split())

    desk.play("Ann", "build pub 22")
    desk.correct(RollBack(4))
    assert desk.orders == ["build pub 15", "build home 16", "build office 21"]
    assert desk.story[-2] == 'In force again: Ann\'s "build home 16" and Ben\'s "build office 21".'


@pytest.mark.parametrize(
    ("change", "told"),
    [
        (Replace(4, "build pub 22"), 'Ben\'s "build office 21" in entry 4 became "build pub 22"'),
        (Strike(4), 'Taken back: Ben\'s "build office 21"'),
        (
            RollBack(1),
            'Taken back: Ann\'s "build pub 15", "build home 16" and Ben\'s "build office',
        ),
    ],
)
def test_a_corrections_mail_names_the_old_order_and_whoever_gave_it(desk, change, told):
    desk.start(BUILT)
    desk.correct(Handover(1, desk.member("Dee").pk))
    assert "Ben's" in " ".join(desk.preview(change).summary)

    desk.correct(change)

    assert told in " ".join(compose(desk.latest("Cy")).body.split())


def test_everyone_is_mailed_the_reason_even_if_they_want_little_mail(desk):
    desk.start(BUILT)
    desk.reply("Cy", "mail turn")

    desk.correct(SCORE, why="Miscounted; pass")

    content = Content(desk.latest("Cy"))
    assert content.headline == "A moderator has stepped in. It is Ben's turn."
    assert [each.text for each in content.remarks] == [
        "Ben's score went from 0 to 4 (by a moderator).",
        'That was done by Mo. The reason given: "Miscounted, pass"',
    ]
    assert content.news.items == []


def test_an_erased_moderator_leaves_the_correction_whole(desk):
    game = desk.start(BUILT)
    desk.correct(SCORE, why="Mo miscounted")
    desk.moderator_called("Ned")

    erasure.erase(desk.moderator)

    audit.verify(game.pk)
    assert desk.story[-1].startswith("That was done by a former moderator.")
    assert "Mo " not in desk.story[-1]


def test_a_replacement_keeps_later_orders_up_to_the_first_that_fails(desk):
    desk.start(DEALT + "Ann: drive 2\nBen: drive 5\n")

    draft = desk.preview(Replace(2, "start 12"))
    assert [later.entry for later in draft.standing] == [3, 4, 5]
    assert [later.text for later in draft.fallen] == ["Ann: drive 2", "Ben: drive 5"]
    assert draft.fallen[0].problem.startswith("Streets must meet")
    assert desk.game.head_number == 7

    desk.correct(Replace(2, "start 12"))
    assert desk.orders == ["start 12", "take red-yellow", "start 7", "take deck"]


def test_a_preview_says_what_a_later_order_now_does(desk):
    desk.start(DEALT + "Ann: drive 4\n")

    last = desk.preview(Replace(2, "start 7")).standing[-1]

    assert last.now_does == "Ann drove from 7 along 4."


def test_striking_a_replacement_does_not_bring_back_the_first_order(desk):
    game = desk.start(BUILT)
    desk.correct(Replace(4, "build pub 21"))

    desk.correct(Strike(game.head_number))

    assert desk.orders == ["build pub 15", "build home 16"]


def test_an_adjustment_can_be_struck_from_under_later_orders(desk):
    game = desk.start(BUILT)
    desk.correct(SCORE)
    desk.play("Ben", "build pub 22")

    desk.correct(Strike(5))

    assert (game.order_count, game.match().position.players[1].score) == (4, 0)


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        (RollBack(4), "from 1 to 3"),
        (Strike(1), "not an order that counts"),
        (Replace(2, "build pub 15"), "the order as it stands"),
        (Replace(2, "build pub 99"), "There is no crossing 99"),
        (EnterOrders(0, ("build pub 22",)), "It is Ben's turn"),
        (Reopen(), "still running"),
    ],
)
def test_a_correction_that_cannot_be_made_says_why(desk, change, problem):
    game = desk.start(BUILT)

    with pytest.raises(Refusal, match=problem):
        desk.correct(change)

    assert game.entries.count() == 4


@pytest.mark.backend
def test_it_is_refused_without_a_reason_or_if_the_game_has_moved_on(desk):
    game = desk.start(BUILT)
    with pytest.raises(Refusal, match="Give a reason"):
        desk.correct(SCORE, why=" \0 ")
    desk.play("Ben", "build pub 22")

    with pytest.raises(Refusal, match="moved on"):
        approval.propose(desk.moderator, game.pk, SCORE, "A slip", seen=4)


@pytest.mark.parametrize("change", [SCORE, Replace(2, "build office 15")])
def test_older_mails_are_stale_and_standing_orders_stop(desk, change):
    desk.start(BUILT)
    desk.play("Cy", standing=["next build pub 27"])
    to_ben, to_cy = desk.latest("Ben"), desk.latest("Cy")

    desk.correct(change)

    assert "because a moderator corrected the game" in desk.remarks_to("Cy")
    assert desk.reply("Ben", "build pub 22", to=to_ben).error.startswith("The game has moved on")
    desk.reply("Cy", "auto next build pub 27", to=to_cy)
    assert not StandingOrder.objects.exists()
    assert desk.reply("Ben", "build pub 22").outcome == "played"


@pytest.mark.parametrize(
    "change", [SCORE, Replace(2, "build office 15"), EnterOrders(2, ("build pub 27",))]
)
def test_a_players_undo_stops_at_a_correction(desk, change):
    desk.start(BUILT)
    desk.play("Ben", "build pub 22")
    desk.correct(change)
    orders = desk.orders

    assert "only a moderator can" in desk.reply("Ben", "undo").error
    assert desk.orders == orders


def test_a_new_time_limit_is_no_bar_to_an_undo(desk):
    desk.start(BUILT)
    desk.play("Ben", "build pub 22")
    desk.correct(SetClock("2 days"))

    assert desk.reply("Ben", "undo").outcome == "played"


def test_adjudicating_cancelling_and_reopening(desk):
    game = desk.start(BUILT)

    def places():
        assert [s.place for s in game.match().result or []] == [p for p in stored() if p]
        return stored()

    def stored():
        return list(game.seats.values_list("place", flat=True))

    desk.correct(Adjudicate((2, 1, 1)))
    assert (game.to_move, game.is_cancelled, places()) == (None, False, [3, 1, 1])
    assert Content(desk.latest("Ann")).headline.endswith("Ben and Cy share the win.")
    assert str(ledger.record(game)).endswith("! end with places 3, 1, 1\n")

    desk.correct(Cancel())
    assert (game.to_move, game.is_cancelled, places()) == (None, True, [None] * 3)
    assert Content(desk.latest("Ann")).headline.endswith("The game is cancelled.")
    assert desk.start(str(ledger.record(game))).is_cancelled

    desk.game = game
    desk.correct(Reopen())
    assert (game.to_move, game.is_cancelled, places()) == (1, False, [None] * 3)


def test_the_bot_stands_in_for_a_member_who_was_erased_before_a_reopening(desk):
    game = desk.start(BUILT)
    desk.correct(Cancel())
    erasure.erase(desk.member("Ben"))
    assert desk.preview(Reopen()).summary[-1] == "The bot takes the seat of Former member 2."

    desk.correct(Reopen())

    assert (game.holders()[1].is_bot, game.to_move) == (True, 2)


def test_a_game_that_was_played_out_reopens_at_the_last_choice(desk):
    steps = random_game(TITLES["bus"], 3, 0)
    orders = [f"{match.names[m.seat]}: {m.order}" for match, moves in steps for m in moves]
    game = desk.start("\n".join(["title: bus", "players: Ann, Ben, Cy", "", *orders]))

    desk.correct(Reopen())

    last_choice = next(match for match, _ in steps[::-1] if len(match.legal()) > 1)
    assert game.match().position == last_choice.position


def test_a_rollback_past_a_card_offers_a_fresh_shuffle_of_the_rest(desk):
    game = desk.start(DEALT + "Ann: drive 2\n")
    deck = desk.deck
    assert desk.preview(RollBack(5)).shuffle == Shuffle.NEEDLESS
    assert desk.preview(RollBack(4)).shuffle == Shuffle.OFFERED
    assert game.sealed_deals.count() == 1

    desk.correct(RollBack(4), reshuffle=True)

    assert desk.deck[:3] == deck[:3]
    assert desk.deck != deck
    assert sorted(desk.deck) == sorted(deck)
    (fresh,) = Content(desk.latest("Ann")).seal.fresh
    assert (fresh.commitment, fresh.disclosure) == (game.entries.last().payload["commitment"], "")
    assert "deck" not in ledger.public_record(game).settings

    desk.play("Ben", "take deck")
    assert desk.preview(RollBack(7)).shuffle == Shuffle.OFFERED  # Just short of the new deal.
    assert desk.preview(RollBack(6)).shuffle == Shuffle.NEEDLESS
    desk.correct(RollBack(6))
    assert desk.deck == deck

    desk.correct(Cancel())
    seal = log.seal(game, over=True)
    for each in (seal, *seal.fresh):
        assert hashlib.sha256(each.disclosure.encode()).hexdigest() == each.commitment


@pytest.mark.parametrize("change", [Reopen(), RollBack(5)])
def test_a_disclosed_deck_is_never_played_on(desk, change):
    game = desk.start(DEALT)
    deck = desk.deck
    desk.correct(Cancel())
    result_mail = desk.latest("Ann")

    desk.correct(change, reshuffle=False)

    assert desk.deck[:4] == deck[:4]
    assert desk.deck != deck
    seal = log.seal(game, over=True)  # As a page of the entry at which it was over would ask.
    assert [seal.disclosure, seal.fresh[0].disclosure] == ["", ""]
    result_mail.refresh_from_db()
    assert not getattr(Content(result_mail).seal, "disclosure", "")
    desk.play("Ann", "drive 2")
    assert desk.preview(RollBack(5)).shuffle == Shuffle.NEEDED


@pytest.mark.parametrize("order", ["take deck", "take green-blue"])
def test_no_preview_shows_a_card_that_entered_orders_would_draw(desk, order):
    desk.start(CARDS + "Ann: start 1\nAnn: take red-yellow\n")

    draft = desk.preview(EnterOrders(1, ("start 7", order)))

    assert "blue-purple" not in shown(draft)
    assert draft.summary[1:] == ["Ben started at the stop on 7.", f'"{order}" draws a hidden card.']
    assert draft.shown.position.players[1].at == 7


def test_no_preview_shows_or_hints_at_a_card_that_a_replacement_would_draw(desk):
    desk.start(DEALT + "Ann: drive 4-7\nAnn: done\nBen: drive 5\n")

    draft = desk.preview(Replace(7, "take deck"))

    assert "orange-yellow" not in shown(draft)
    assert draft.fallen[0].problem == "It would depend on a card that nobody has seen."


def test_a_later_order_that_would_draw_a_new_card_falls(desk):
    desk.start(DEALT + "Ann: drive 4-7\nAnn: done\nBen: drive 4-1\nBen: take deck\n")

    draft = desk.preview(Replace(7, "take deck"))

    assert "orange-yellow" in shown(draft)  # Ben drew it, so everyone has seen it.
    assert "yellow-green" not in shown(draft)
    assert [later.entry for later in draft.fallen] == [9]


def test_a_preview_plays_no_standing_order(desk):
    desk.start(BUILT)
    desk.play("Cy", standing=["next build pub 27"])
    change = EnterOrders(1, ("build pub 22",))

    assert desk.preview(change).shown.position.buildings[27] == []
    desk.correct(change)

    assert desk.orders[-2:] == ["build pub 22", "build pub 27"]
    assert "Ben built a pub at 22 (by a moderator)." in desk.story


def test_after_a_replacement_the_log_and_history_have_the_new_figures(desk):
    game = desk.start(OPERATING + "Ann: lay G7 9 NE-SW; train 2; train 2; done\n")
    purchase = game.entries.filter(payload__order="train 2").earliest("number")
    assert "$790" in desk.story[-1] + desk.story[-2]

    desk.correct(Strike(purchase.number))

    (ended,) = [line for line in desk.story if "ended its turn" in line]
    assert f"${game.match().position.companies['B&O'].cash}" == "$870"
    assert "$870" in ended
    assert ended.endswith("(as it stands after a correction).")
    desk.reply("Ann", "history")
    assert "$870" in str(desk.latest("Ann").answer)
    assert "$790" not in str(desk.latest("Ann").answer).partition("ended its turn")[2][:20]

    desk.correct(RollBack(game.head_number - 1))
    assert "$790" in next(line for line in desk.story if "ended its turn" in line)
