import pytest

from games import ledger
from games.models import Source
from games.rules import record
from moderator.corrections.present import Cancel
from moderator.management import demo
from moderator.models import OutgoingMail
from tests.support.desk import Desk
from tests.support.pages import post, signed_in, start, tree, words
from tests.support.railways import HEADER, PHASE_3
from tests.support.records import BUS, CARDS

pytestmark = pytest.mark.django_db

TWO = "build pub 15\r\nbuild home 16"


def orders(game):
    return [order.text for order in ledger.record(game).orders]


def test_orders_from_the_page_go_through_the_referee_and_a_double_click_plays_once():
    game, ann = start(BUS), signed_in("Ann")

    pages = [post(ann, game, "orders", orders=TWO, seen=1) for _ in range(2)]

    assert all("Your orders were played." in words(page) for page in pages)
    assert orders(game) == ["build pub 15", "build home 16"]
    assert game.entries.last().source == Source.WEB
    assert game.mails.filter(kind="turn", holder__name="Ben").exists()


@pytest.mark.parametrize("seen", ["1", "", "99", "x", "\u00b2"])
def test_a_form_from_an_outdated_page_is_refused_and_its_text_kept(seen):
    game = start(BUS + "Ann: build pub 15")

    page = post(signed_in("Ann"), game, "orders", orders="build home 16", seen=seen)

    assert "Nothing was played" in words(page)
    assert "The game has moved on" in words(page)
    assert words(page, "#orders") == "build home 16"
    assert orders(game) == ["build pub 15"]


def test_a_draft_for_an_outdated_page_asks_the_page_to_catch_up():
    game = start(BUS + "Ann: build pub 15")

    answer = signed_in("Ann").post(
        f"/games/{game.pk}/draft/", {"seen": 1, "add": "pass"}, headers={"HX-Request": "true"}
    )

    assert (answer.status_code, answer["HX-Trigger"]) == (204, '{"moved": {}}')


def test_clicks_work_without_scripts_and_change_nothing():
    game, ann = start(BUS), signed_in("Ann")

    kinds = post(ann, game, "draft", choose="15")
    built = post(ann, game, "draft", path="15", add="build pub 15")
    removed = post(ann, game, "draft", orders=TWO, remove="")

    assert "15: What goes up there?" in words(kinds, "#menu")
    assert "Ann built a pub at 15." in words(built, "#preview")
    assert words(built, "#orders") == words(removed, "#orders") == "build pub 15"
    assert orders(game) == []


def test_a_refused_draft_offers_an_order_that_works():
    game, ann = start(HEADER), signed_in("Ann")

    page = tree(post(ann, game, "draft", orders="bid P3 54"))
    remedy = page.css_first("#preview [name=replace]").attrs["value"]

    assert "Ann bid $55" in words(post(ann, game, "draft", replace=remedy), "#preview")


@pytest.mark.parametrize("take", ["take deck", "take 1", "take deck; drive 2"])
def test_no_draft_shows_a_card_that_is_still_hidden(take):
    game = start(CARDS)
    other = start(CARDS.replace("red-orange, blue-purple", "blue-purple, red-orange"))
    ann = signed_in("Ann")

    shown = [post(ann, each, "draft", orders=f"start 1; {take}") for each in (game, other)]

    for part in ("#boards", "#tables", "#preview", "#menu"):
        one, another = (tree(page).css_first(part).html for page in shown)
        assert one.replace(f"/{game.pk}/", f"/{other.pk}/") == another


def test_spectators_and_rivals_see_no_secrets(client):
    game, ann = start(CARDS + "Ann: start 1; take 1"), signed_in("Ann")
    post(ann, game, "notes", text="my private plan")
    post(ann, game, "standing-orders", text="auto next drive 2-5")
    post(ann, game, "talk", text="only for the table")
    deal = game.sealed_deals.get()
    secrets = [
        deal.salt,
        "example.org",
        *game.match().position.deck,
        "my private plan",
        "next drive 2",
    ]
    secrets += [mail.token for mail in game.mails.all()]

    for visitor in (client, signed_in("Ben"), signed_in("Dee")):
        for path in ("", "?at=1", "log/", "board.svg"):
            text = visitor.get(f"/games/{game.pk}/{path}").text
            assert [secret for secret in secrets if secret in text] == []
        assert "deck" not in record.parse(visitor.get(f"/games/{game.pk}/record.txt").text).settings
    own = ann.get(f"/games/{game.pk}/").text
    assert all(each in own for each in ("my private plan", "auto next drive 2-5", deal.commitment))
    assert "only for the table" in signed_in("Ben").get(f"/games/{game.pk}/").text
    assert "only for the table" not in signed_in("Dee").get(f"/games/{game.pk}/").text


def test_a_finished_game_has_its_chart_and_a_record_with_the_deck(client):
    game = start(CARDS)
    demo.play(game)

    page = tree(client.get(f"/games/{game.pk}/"))
    download = client.get(f"/games/{game.pk}/record.txt")

    assert len(page.css(".chart polyline")) == 2
    assert f"Ann {game.seats.first().score}" in page.css_first(".chart svg").attrs["aria-label"]
    assert record.parse(download.text) == ledger.record(game)
    assert download["Content-Disposition"] == f'attachment; filename="bus-cards-{game.pk}.txt"'


@pytest.mark.parametrize(("at", "pubs"), [("1", 0), ("0", 0), ("2", 1), ("999", 1), ("x", 1)])
def test_each_position_has_its_own_link(client, at, pubs):
    game = start(BUS + "Ann: build pub 15; build home 16")

    assert words(client.get(f"/games/{game.pk}/?at={at}"), "#tables").count("pubs at 15") == pubs


def test_talk_is_mailed_to_the_table_and_too_much_is_kept_in_the_box():
    game, ann = start(BUS), signed_in("Ann")

    post(ann, game, "talk", text="Good luck")
    page = post(ann, game, "talk", text="x" * 1001)

    assert OutgoingMail.objects.filter(kind="talk").count() == 2
    assert "at most 1,000 characters" in words(page, "#talk")
    assert tree(page).css_first("#say").attrs["value"] == "x" * 1001


def test_only_its_writer_removes_a_note():
    game, ann = start(BUS), signed_in("Ann")
    post(ann, game, "notes", text="Watch Ben")
    note = game.holders()[0].notes.get()

    post(signed_in("Ben"), game, "notes", remove=note.pk)
    assert "Watch Ben" in words(ann.get(f"/games/{game.pk}/"))

    assert "Watch Ben" not in words(post(ann, game, "notes", remove=note.pk))


def test_an_undo_that_needs_agreement_is_asked_and_answered_on_the_pages():
    game, ann, ben = start(BUS), signed_in("Ann"), signed_in("Ben")
    post(ann, game, "orders", orders=TWO)
    post(ben, game, "orders", orders="build pub 21")

    asked = post(ann, game, "requests", verb="undo")
    assert "needs the agreement of Ben" in words(asked)
    assert "Ann would like to take back" in words(ben.get("/"))
    assert "A newer request" in words(post(ben, game, "requests", verb="agree", as_of="2020-01-01"))
    dated = tree(ben.get(f"/games/{game.pk}/")).css_first("form.notice [name=as_of]")
    post(ben, game, "requests", verb="agree", as_of=dated.attrs["value"])

    assert orders(game) == []


def test_a_playing_moderators_correction_can_be_agreed_to_on_the_page():
    desk = Desk()
    game, ben = desk.start(CARDS), signed_in("Ben")
    desk.leave_it_to("Ann")
    desk.correct(Cancel(), "We meant the other game")

    assert "a moderator asks for your agreement" in words(ben.get("/"))
    assert "We meant the other game" in words(ben.get(f"/games/{game.pk}/"), "form.notice")
    page = post(ben, game, "requests", verb="agree")

    assert "This game was cancelled" in words(page)
    assert "We meant the other game" in words(page, "#log")


def test_resigning_hands_the_seat_to_the_bot():
    game, ben = start(BUS), signed_in("Ben")

    post(ben, game, "requests", verb="resign")

    assert game.holders()[1].is_bot
    assert post(ben, game, "talk", text="hello").status_code == 403


def test_an_offer_can_be_withdrawn_out_of_turn():
    game, ann = start(PHASE_3 + "Ann: buy P2 40"), signed_in("Ann")

    assert "Withdraw it" in words(ann.get(f"/games/{game.pk}/"), "#menu")
    assert "Accept" in words(signed_in("Ben").get(f"/games/{game.pk}/"), "#menu")
    post(ann, game, "orders", orders="withdraw")

    assert orders(game)[-1] == "withdraw"


def test_sending_with_an_amount_still_open_plays_nothing():
    game = start(PHASE_3)
    before = orders(game)

    page = post(signed_in("Ann"), game, "orders", orders="run; pay", path="P2 C-P", amount="40")

    assert 'Press "Add" or "Back" first' in words(page)
    assert (orders(game), bool(tree(page).css("#amount"))) == (before, True)
