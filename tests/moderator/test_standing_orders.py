import re
from random import Random

import pytest
from django.test import Client
from django.utils import timezone

from benchmarks.pace import replies_to_finish
from games import audit
from games.models import Player, Source
from games.rules.playing import loading
from games.rules.refusal import Refusal
from moderator.models import StandingOrder
from tests.support import acting
from tests.support.api import Caller
from tests.support.post import html_of, kind, prose_of, reply_to, text_of
from tests.support.railways import AUCTION, HEADER, OPERATING, PHASE_3, random_standing_order
from tests.support.records import BUS

SECOND_ROUND = OPERATING + "Ann: done\nBen: done\n"  # Cy is to trade.


def test_queued_orders_are_played_and_marked_in_the_ledger(club):
    game = club.start(BUS)

    (receipt,) = club.reply("Ben", "auto next build pub 21; build house 22")
    club.reply("Ann", "build pub 15 16")

    assert kind(receipt) == "answer"
    assert 'Number 1 is "auto next build pub 21, then build home 22"' in prose_of(receipt)
    assert [entry.source for entry in game.entries.all()[3:]] == ["standing order"] * 2
    assert "Ben built a pub at 21 and a home at 22 (by standing order)" in prose_of(
        club.latest("Cy")
    )
    assert "it was carried out" in prose_of(club.latest("Ben"))


@pytest.mark.parametrize(
    ("queue", "why"),
    [
        ("build pub 15 16", "Lowest sites first"),
        ("build pub 21 22 unless 15 changes", "15 changed"),
    ],
)
def test_queued_orders_that_no_longer_suit_are_not_played_and_say_why(club, queue, why):
    club.start(BUS)
    club.reply("Ben", f"auto next {queue}")

    club.reply("Ann", "build pub 15 x2")

    assert kind(club.latest("Ben")) == "turn"
    assert why in prose_of(club.latest("Ben"))
    assert len(club.orders) == 2


def test_orders_queued_during_a_turn_wait_for_the_next(club):
    club.start(BUS)

    club.reply("Ann", "auto next line 1-2")

    assert club.orders == []
    assert StandingOrder.objects.count() == 1


def test_a_standing_order_that_an_app_wrapped_is_not_played_in_halves(club):
    club.start(OPERATING)

    club.reply(
        "Ben", "auto plan LV: lay Allentown 57 northeast to southwest, then train 2,\nthen done"
    )

    assert StandingOrder.objects.get().text.endswith("train 2, then done")


@pytest.mark.parametrize(
    "text", ["buy PRR\nauto pass", "buy LV\nauto fly", "try\nbuy LV\nauto pass"]
)
def test_orders_and_standing_orders_stand_or_fall_together(club, text):
    game = club.start(SECOND_ROUND)

    club.reply("Cy", text)

    assert len(club.orders) == game.order_count
    assert not StandingOrder.objects.exists()


def test_they_can_be_listed_and_cancelled(club):
    club.start(SECOND_ROUND)
    club.reply("Ann", "auto pass\nauto buy LV up to 20%\nauto run B&O and pay")

    club.reply("Ann", "auto cancel 1\nauto cancel 3")
    assert 'Number 2 is "auto buy LV ipo up to 20%"' in prose_of(club.reply("Ann", "auto")[0])
    club.reply("Ann", "auto off")

    assert "You have no standing orders" in prose_of(club.reply("Ann", "auto")[0])


def test_one_set_from_an_old_mail_is_not_stale_but_answers_for_what_happened_since(club):
    club.start(SECOND_ROUND)
    old = club.latest("Ben")
    club.reply("Cy", "buy LV")
    club.receive(reply_to(old, "auto run LV and pay"))
    club.reply("Ann", "sell B&O 3; done")

    (answer,) = club.receive(reply_to(old, "auto buy B&O up to 30%"))

    assert "because Ann sold B&O" in prose_of(answer)
    assert [row.text for row in StandingOrder.objects.all()] == ["run LV and pay"]
    assert club.orders[-1] == "done"


def test_each_turn_mail_suggests_one_that_can_be_set(club):
    for record in (HEADER, OPERATING, SECOND_ROUND):
        game = club.start(record)
        name = game.match().names[game.to_move]
        suggestion = prose_of(club.latest(name)).partition('a wait: Write "')[2].partition('"')[0]

        mails = club.reply(name, suggestion)

        assert any(f'You have set "{suggestion}"' in prose_of(mail) for mail in mails)


def test_a_player_sets_and_cancels_them_on_the_web(club, client, settings):
    game = club.start(SECOND_ROUND)
    page, form = f"/games/{game.pk}/", f"/games/{game.pk}/standing-orders/"
    fields = {"seen": game.position_number}
    assert client.post(form, fields | {"text": "pass"}).url.startswith("/account/")
    link = next(
        w for m in club.reply("Ann", "sign in") for w in text_of(m).split() if "/sign-in/" in w
    )
    client.post(link)

    assert (
        "auto pass regardless</code> <button"
        in client.post(form, fields | {"text": "auto pass regardless"}, follow=True).text
    )
    assert "Write one to a line" in client.post(form, fields | {"text": "fly"}, follow=True).text
    client.post(form, fields | {"text": "cancel 1"})

    assert ">Cancel<" not in client.get(page).text
    assert str(game) in client.get("/").text


@pytest.mark.parametrize(
    "text",
    [
        "run; pay; auto plan B&O: lay H6 57 northeast to southwest; run; pay;\ntrain 3; done",
        "run; pay\nauto plan B&O: run;\npay; train 3; done",
    ],
)
def test_the_tail_of_a_plan_is_never_played_now(club, text):
    club.start(PHASE_3)

    club.reply("Ann", text)

    assert club.orders[-1] == "pay"
    assert StandingOrder.objects.get().text.endswith("train 3, then done")


def test_a_player_who_has_been_asked_is_not_then_passed_for(club):
    club.start(SECOND_ROUND)
    club.reply("Ann", "auto next buy LV unless LV changes\nauto pass")
    club.reply("Cy", "buy LV")

    club.reply("Ben", "auto run LV and pay")

    assert (club.orders[-1], kind(club.latest("Ann"))) == ("buy LV ipo", "turn")


def test_passing_on_can_be_set_with_the_last_private_and_ends_with_its_round(club):
    club.start(HEADER + AUCTION.rpartition("Cy:")[0])
    club.reply("Cy", "buy P6\nauto pass")
    assert "in stock round 1" in prose_of(club.latest("Cy"))

    club.start(SECOND_ROUND + "Cy: pass\nAnn: pass")
    club.reply("Ben", "pass\nauto pass")

    assert "because the stock round ended" in prose_of(club.latest("Ben"))


def test_a_queue_from_an_old_mail_is_dropped_if_that_turn_has_been_and_gone(club):
    club.start(SECOND_ROUND)
    old = club.latest("Ann")
    for name, order in (("Cy", "buy LV"), ("Ann", "buy LV"), ("Ben", "pass"), ("Cy", "pass")):
        club.reply(name, order)

    (answer,) = club.receive(reply_to(old, "auto next sell B&O 2; done"))

    assert "you have had a turn since" in prose_of(answer)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_random_standing_orders_show_nowhere_but_to_their_owner(club, seed, time_machine):
    """Only Ben sets any, so none may show to Ann, to Cy who moderates, or to a stranger."""
    time_machine.move_to(timezone.now(), tick=False)  # Pages say how long ago things were.
    game, rng, browsers = club.start(OPERATING if seed else HEADER), Random(seed), [Client()]
    club.appoint("Cy")
    for name in ("Ann", "Cy"):
        browsers.append(Caller(name).client)
        browsers[-1].force_login(Player.objects.get(name=name))
    paths = ["/", f"/games/{game.pk}/", f"/panel/games/{game.pk}/"]
    paths += [f"/api/v1/games/{game.pk}/{part}" for part in ("position/", "record/")]

    def visible():
        return [
            # Forms carry a fresh CSRF token each time.
            re.sub(r'csrfmiddlewaretoken" value="\w+', "", browser.get(path).text)
            for browser in browsers
            for path in paths
        ], len(club.post.to("Ann") + club.post.to("Cy"))

    for _ in range(12):
        game.refresh_from_db()
        match, holders, seen = game.match(), game.holders(), game.position_number
        before = visible() if game.to_move != 1 else None
        for _ in range(4 * bool(before)):
            try:
                standing = [random_standing_order(rng, match, 1)]
                acting.submit(holders[1], [], seen=seen, source=Source.API, standing=standing)
            except Refusal:
                continue
        assert before is None or visible() == before
        order = str(game.rules.bot(match.position))
        acting.submit(holders[game.to_move], [order], seen=seen, source=Source.API)

    assert any("You have set" in prose_of(mail) for mail in club.post.to("Ben"))
    for mail in club.post.to("Ann") + club.post.to("Cy"):
        shown = prose_of(mail) + html_of(mail)
        assert not any(sign in shown for sign in ("You have set", "has stopped", "Number 1 is"))
    audit.verify(game.pk)


@pytest.mark.slow
def test_a_real_game_is_finished_in_far_fewer_replies(shared, db):
    record = loading.load((shared / "games/18chesapeake/real-1277.txt").read_bytes())

    assert replies_to_finish(record, with_standing_orders=True) < 100
