import re
from datetime import timedelta
from html import unescape
from smtplib import SMTPDataError

import pytest

from moderator import members, tasks
from moderator.admin import site as panel
from moderator.corrections.present import Adjust, EnterOrders
from moderator.inbox import imap, in_game
from moderator.models import (
    IncomingMail,
    OutgoingMail,
    PendingCorrection,
    Question,
)
from moderator.outbox import bouncing, memos
from moderator.outbox.composing import compose
from moderator.transport import addresses
from tests.support.desk import BUILT
from tests.support.post import address, letter

pytestmark = pytest.mark.backend


def page_of(desk, mail):
    return " ".join(unescape(desk.browser().get(f"/panel/mail/{mail.pk}/").text).split())


def do(desk, mail, action):
    answer = desk.browser().post(f"/panel/mail/{mail.pk}/", {"do": action}, follow=True)
    desk.handled(mail)
    return answer.text


@pytest.fixture
def held(desk):
    desk.start(BUILT)
    return desk.reply("Ben", "build pub 22", sender="ben@work.example")


def test_a_page_says_how_a_mail_was_read_what_was_played_and_what_we_answered(desk):
    desk.start(BUILT)

    refused = desk.reply("Ben", "build pub 99\nstatus\nSee you on Friday")
    played = desk.reply("Ben", "build pub 22")

    page = page_of(desk, refused)
    assert "The order <code>build pub 99</code>" in page
    assert 'The command "status"' in page
    assert "1 line taken for chat" in page
    assert "There is no crossing 99" in page
    assert refused.answer.kind == "refused"
    assert "Ben built a pub at 22." in page_of(desk, played)
    assert played.answer == desk.latest("Ben")
    found = desk.browser().get("/panel/mail/", {"q": "BEN", "only": "trouble"}).context["page"]
    assert list(found) == [refused]


@pytest.mark.parametrize("encoding", ["base64", "quoted-printable"])
def test_no_page_shows_a_note_a_standing_order_a_code_or_a_token(desk, encoding):
    game = desk.start(BUILT)
    desk.reply("Cy", "note Watch the zeppelin\nauto next build pub 27")
    desk.reply("Cy", "auto next build zeppelin 27")
    desk.reply("Cy", "auto next\nbuild pub 27")
    desk.reply("Ben", "try build pub 27")
    desk.reply("Cy", "note I will\nbuild zeppelin", sender="cy@work.example")
    desk.reply("Cy", "sign in")
    ours = desk.latest("Cy")
    quoted = compose(ours)
    for recipient in (addresses.tagged_address(ours.token), "turns+wrong@turnpost.localhost"):
        reply = letter(address("Cy"), "", subject=f"zeppelin [{ours.token}]")
        reply.replace_header("To", recipient)
        reply.set_content(f"Hm\n{quoted.body}", cte=encoding)
        reply.add_alternative(quoted.alternatives[0][0], subtype="html", cte=encoding)
        desk.receive(reply)
    desk.receive(letter(addresses.tagged_address(ours.token), "help"))
    memos.send(address("Cy"), memos.Memo("zeppelin", ["zeppelin"]), memos.Kind.SIGN_IN)
    said = f"<{addresses.tagged_address(ours.token).upper()}> is refused"
    OutgoingMail.objects.update(status="failed", error="KeyError('zeppelin')")
    refusal = ascii(SMTPDataError(550, said.encode()))
    OutgoingMail.objects.filter(pk=ours.pk).update(error=refusal)
    bouncing.flag(ours, address("Cy"), said)
    first = IncomingMail.objects.filter(pk=IncomingMail.objects.earliest("pk").pk)
    first.update(outcome="failed", error="ValueError('zeppelin')")

    paths = ["", "mail/", "mail/sent/", f"games/{game.pk}/", f"members/{ours.holder.player_id}/"]
    paths += [f"mail/sent/{mail.pk}/" for mail in OutgoingMail.objects.all()]
    for mail in IncomingMail.objects.all():
        paths += [f"mail/{mail.pk}/", f"games/{game.pk}/enter-orders/?mail={mail.pk}"]
    client = desk.browser()
    seen = " ".join(client.get(f"/panel/{path}").text for path in paths).lower()

    assert "build pub 27" in quoted.body
    assert 'the mail server said "550 <turns+[key]@' in unescape(seen)
    secrets = [
        "zeppelin",
        "pub 27",
        "/sign-in/",
        *OutgoingMail.objects.values_list("token", flat=True),
    ]
    assert [secret for secret in secrets if secret in seen] == []
    assert not client.get("/panel/mail/", {"q": ours.token[:6]}).context["page"]


def test_held_mail_is_released_once(desk, held):
    do(desk, held, "release")

    assert (held.outcome, desk.orders[-1]) == ("played", "build pub 22")
    assert "Mo has released a held reply" in desk.memo_to("Ben")
    assert not Question.objects.open().exists()
    assert "no longer held" in do(desk, held, "release")


def test_held_mail_is_discarded(desk, held):
    do(desk, held, "discard")

    assert (held.outcome, len(desk.orders), panel.to_do()) == ("discarded", 3, {})
    assert "Mo has discarded a held reply" in desk.memo_to("Ben")


def test_a_retry_makes_every_check_again(desk, held):
    do(desk, held, "retry")
    assert held.outcome == "held"

    members.add_address(desk.member("Ben"), "ben@work.example")
    do(desk, held, "retry")

    assert held.outcome == "played"
    assert "has been dealt with" in do(desk, held, "retry")


def test_mail_that_failed_is_listed_and_retried(desk, monkeypatch):
    desk.start(BUILT)
    with monkeypatch.context() as patch:
        patch.setattr(in_game, "act", lambda *_: 1 / 0)
        mail = desk.reply("Ben", "build pub 22")
    assert "from ben@example.org" in panel.to_do()["Mail that could not be processed"][0].text
    assert "ZeroDivisionError" in page_of(desk, mail)

    do(desk, mail, "retry")

    assert (mail.outcome, panel.to_do()) == ("played", {})


def reassign(desk, mail):
    client, path = desk.browser(), f"/panel/games/{desk.game.pk}/enter-orders/"
    assert f"{path}?seat=1&mail={mail.pk}" in page_of(desk, mail)
    filled = client.get(path, {"seat": 1, "mail": mail.pk}).context["form"].initial
    client.post(path, filled | {"reason": "It went astray", "confirm": "", "seen": 4})
    desk.handled(mail)


def test_orders_that_went_to_the_clubs_address_are_reassigned(desk):
    desk.start(BUILT)
    mail = desk.write("Ben", "Here you are:\nbuild pub 22")

    reassign(desk, mail)

    assert (mail.outcome, desk.orders[-1]) == ("reassigned", "build pub 22")
    assert "Ben built a pub at 22 (by a moderator)." in page_of(desk, mail)


def test_reassigning_warns_of_an_old_mail_and_leaves_a_waiting_one_alone(desk, held):
    desk.correct(Adjust("set the score of seat 1 to 1"))
    change = EnterOrders(1, ("build pub 22",), held.pk)
    assert "written for an earlier position" in desk.preview(change).summary[-1]
    IncomingMail.objects.update(outcome="waiting")

    desk.correct(change)

    assert IncomingMail.objects.get().outcome == "waiting"


def test_nobody_releases_or_reassigns_in_their_own_game_unchecked(desk, held):
    desk.leave_it_to("Ann")

    assert "You play in that game" in do(desk, held, "release")
    do(desk, held, "propose")
    assert (held.outcome, PendingCorrection.objects.count()) == ("held", 1)

    desk.reply("Ben", "agree")
    desk.reply("Cy", "agree")
    assert (desk.handled(held).outcome, desk.orders[-1]) == ("reassigned", "build pub 22")


def filled_in(desk, mail, game=None):
    path = f"/panel/games/{(game or desk.game).pk}/enter-orders/"
    return desk.browser().get(path, {"mail": mail.pk}).context["form"].initial["orders"]


@pytest.mark.parametrize(
    "text", ["build pub 99\nauto next build pub 27", "auto next build pub 27\nbuild pub 99"]
)
def test_a_standing_order_hides_neither_the_orders_beside_it_nor_their_refusal(desk, text):
    desk.start(BUILT)

    mail = desk.reply("Ben", text)

    page = page_of(desk, mail)
    assert "The order <code>build pub 99</code>" in page
    assert "There is no crossing 99" in page
    assert "pub 27" not in page
    assert filled_in(desk, mail) == "build pub 99"


def test_a_refused_standing_order_is_not_quoted_and_the_move_beside_it_can_be_entered(desk):
    desk.start(BUILT)

    mail = desk.reply("Ben", "build pub 22\nauto next build zeppelin 27")

    assert "The fault is in a standing order" in page_of(desk, mail)
    assert "zeppelin" not in page_of(desk, mail)
    assert filled_in(desk, mail) == "build pub 22"


def test_orders_in_a_players_own_words_are_filled_in_and_an_empty_form_says_why(desk):
    game = desk.start(BUILT)
    words, chat = desk.write("Ben", "I'll put a pub on 22"), desk.write("Ben", "Lovely weather")
    held = desk.reply("Ben", "I'll put a pub on 22", sender="ben@work.example")

    assert filled_in(desk, words) == "build pub 22"
    assert "The order <code>build pub 22</code>" in page_of(desk, held)
    page = desk.browser().get(f"/panel/games/{game.pk}/enter-orders/", {"mail": chat.pk})
    assert "no order that you can be shown" in page.text


def test_a_moderator_who_plays_cannot_read_an_opponents_unplayed_move(desk):
    other, game = desk.start(BUILT.replace("Ann", "Dee")), desk.start(BUILT)
    mails = [
        desk.reply("Cy", "build pub 27"),
        desk.reply("Cy", "build pub 27", sender="cy@work.example"),
        desk.write("Cy", "build pub 27"),
        desk.write("Unknown", "build pub 27"),
        desk.reply("Ben", "build pub 27", sender="ben@work.example"),
        desk.reply("Ben", "build pub 27\nbuild pub 99"),
        desk.reply("Ben", "build pub 27\nbuild pub 99", sender="ben@work.example"),
    ]
    own = desk.reply("Ann", "build pub 28")
    assert all("pub 27" in filled_in(desk, mail) for mail in mails)

    desk.leave_it_to("Ann")

    for mail in mails:
        page = page_of(desk, mail)
        assert "You may play against its sender" in page
        assert [leak for leak in ("pub 27", "crossing 99", "Enter them") if leak in page] == []
        assert filled_in(desk, mail, game) == filled_in(desk, mail, other) == ""
    assert "build pub 28" in page_of(desk, own)


def test_a_moderator_who_plays_proposes_a_held_move_unseen(desk, held):
    desk.leave_it_to("Ann")

    seen = do(desk, held, "propose")
    seen += desk.browser().get(f"/panel/corrections/{PendingCorrection.objects.get().pk}/").text
    seen += desk.remarks_to("Cy")
    assert "only then shown" in seen
    assert not re.search(r"pub (at )?22", seen)
    assert "build pub 22" in desk.memo_to("Ben")


def test_a_moderator_who_plays_cannot_discard_an_opponents_held_move(desk, held):
    desk.leave_it_to("Ann")

    assert 'value="discard"' not in page_of(desk, held)
    assert "You play in that game" in do(desk, held, "discard")
    assert "You play in that game" in do(desk, held, "retry")
    desk.reply("Ben", "yes", to=held.answer)
    assert desk.orders[-1] == "build pub 22"


def test_a_mail_that_was_played_meanwhile_is_not_said_to_be_discarded(desk, held):
    desk.reply("Ben", "yes", to=held.answer)

    assert "no longer held" in do(desk, held, "discard")
    assert held.outcome == "played"


def test_a_turn_mail_and_a_memo_are_sent_again(desk):
    desk.start(BUILT)
    memos.send(address("Cy"), memos.Memo("News"))
    lost, memo = desk.latest("Ben"), OutgoingMail.objects.latest("pk")
    OutgoingMail.objects.filter(pk__in=[lost.pk, memo.pk]).update(status="failed")

    for mail in (lost, memo):
        desk.browser().post(f"/panel/mail/sent/{mail.pk}/", {"again": ""})
    desk.browser().post(f"/panel/seats/{desk.holder('Ben').pk}/resend/")

    assert list(lost.holder.mails.values_list("kind", flat=True)) == ["turn"] * 3
    assert OutgoingMail.objects.get(pk=memo.pk).status == "waiting"
    assert panel.to_do() == {}


def test_old_mail_is_purged_and_a_second_copy_is_still_known(desk, held, time_machine, settings):
    settings.TURNPOST_KEEP_MAIL_DAYS = 7
    reply = letter(address("Ben"), "note Watch Ann")
    reply.replace_header("To", addresses.tagged_address(desk.latest("Ben").token))
    imap._store(reply.as_bytes(), is_cut=False)
    old = desk.handled(IncomingMail.objects.latest("pk"))
    time_machine.move_to(old.received_at + timedelta(days=8))
    recent = desk.reply("Ben", "status")

    tasks.purge_mail()

    for mail in (old, held, recent):
        mail.refresh_from_db()
    assert (bytes(old.raw), old.reading, old.outcome) == (b"", None, "answered")
    assert (held.outcome, Question.objects.open().exists()) == ("discarded", False)
    assert recent.reading
    assert "more than 7 days old" in page_of(desk, old)
    imap._store(reply.as_bytes(), is_cut=False)
    assert IncomingMail.objects.latest("pk") == recent
    assert desk.receive(reply).outcome == "duplicate"
