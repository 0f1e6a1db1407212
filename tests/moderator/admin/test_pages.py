from datetime import UTC, datetime, timedelta
from functools import partial

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from games import audit
from games.models import Player
from moderator import tasks
from moderator.admin import site as panel
from moderator.admin.correction_forms import FORMS
from moderator.corrections.history import Strike
from moderator.members import questions
from moderator.models import ClubClock, MailboxCursor, Outage, OutgoingMail, Question, UnfetchedMail
from tests.support.browser import faults
from tests.support.club import at_once
from tests.support.desk import BUILT, Desk
from tests.support.tampering import drop_triggers
from tests.support.troubles import make_trouble


def test_only_a_moderator_gets_in_and_a_superuser_is_none(desk):
    paths = make_trouble(desk)
    Player.objects.filter(name="Ben").update(is_superuser=True)
    stranger, superuser = Client(), desk.browser(desk.member("Ben"))

    for path in [*paths, "/panel/games/clocks/", f"/panel/seats/{desk.holder('Ben').pk}/resend/"]:
        assert stranger.get(path).url.startswith("/account/")
        assert (superuser.get(path).status_code, superuser.post(path).status_code) == (403, 403)


def test_there_is_no_table_to_edit_and_no_password_to_give(desk):
    Player.objects.update(is_superuser=True)

    for path in ("login/", "games/player/", "games/ledgerentry/", "account/", "auth/group/"):
        assert desk.browser().get(f"/panel/{path}").status_code == 404


@pytest.mark.backend
def test_opening_a_page_changes_nothing_and_costs_the_same_in_a_larger_club(desk):
    def queries(paths):
        counts = []
        for path in paths:
            with CaptureQueriesContext(connection) as captured:
                assert client.get(path).status_code == 200
            writes = [q["sql"] for q in captured if q["sql"].startswith(("INS", "UPD", "DEL"))]
            assert writes == []
            counts.append(len(captured))
        return counts

    client = desk.browser()
    few = queries(paths := make_trouble(desk))
    for name in ("Dee", "Eli"):
        desk.member(name)
        make_trouble(desk)

    assert queries(paths) == few


def test_the_front_page_links_each_need_to_its_remedy(desk):
    assert "No game is overdue" in desk.browser().get("/panel/").text
    make_trouble(desk)

    needs, page = panel.to_do(), desk.browser().get("/panel/").text

    assert [need.text for found in needs.values() for need in found] == [
        f'Ann would like to correct {desk.game}: "A lost bus"',
        f"{desk.game} waits for Ben.",
        f'Cy asks about {desk.game}: "Can we have a week off at Easter?"',
        f"A reply for Ben in {desk.game} came from ben@work.example.",
        "Mail is not reaching Cy at cy@example.org.",
        "A mail from ben@example.org was not acted on.",
        f"A mail to cy@example.org in {desk.game} was given up.",
    ]
    for found in needs.values():
        assert f'href="{found[0].link}"' in page
        assert desk.browser().get(found[0].link).status_code == 200


@pytest.mark.parametrize("has_links", [True, False])
def test_each_monday_a_mail_sums_up_what_waits(desk, time_machine, settings, has_links):
    def summaries_on(day, hour):
        time_machine.move_to(datetime(2027, 3, day, hour, tzinfo=UTC))
        tasks.sum_up_week()
        return list(OutgoingMail.objects.filter(memo__headline__startswith="This week"))

    settings.TURNPOST_LINKS_IN_MAIL = has_links
    assert summaries_on(1, 9) == []
    game = desk.start(BUILT)
    OutgoingMail.objects.update(status="sent")

    assert summaries_on(8, 9) == summaries_on(15, 7) == []
    (summary,) = summaries_on(16, 9)
    assert summaries_on(21, 23) == [summary]

    link = f" Open the game: {settings.TURNPOST_URL}/panel/games/{game.pk}/" * has_links
    assert summary.memo["sections"] == [
        {"caption": "Overdue games", "lines": [f"{game} waits for Ben.{link}"]}
    ]


def test_a_question_is_answered_from_the_panel(desk):
    desk.start(BUILT)
    desk.reply("Cy", "moderator Is <b>this</b> right?")
    path = f"/panel/questions/{Question.objects.get().pk}/"
    page = desk.browser().get(path).text
    assert "Is &lt;b&gt;this" in page
    assert f'about <a href="/panel/games/{desk.game.pk}/">{desk.game}</a>' in page

    desk.browser().post(path, {"answer": "", "text": "It is."})

    assert 'The answer is: "It is."' in desk.memo_to("Cy")
    assert f"An answer from Mo about {desk.game}" in desk.memo_to("Cy")
    assert panel.to_do() == {}


def test_a_question_to_the_club_lists_the_games_that_it_may_be_about(desk):
    game = desk.start(BUILT)
    questions.to_moderators(desk.member("Cy"), "Is it my turn?")

    page = desk.browser().get(f"/panel/questions/{Question.objects.get().pk}/").text

    assert f'They play in <a href="/panel/games/{game.pk}/">' in page


def test_a_quiet_game_with_a_bot_is_overdue_if_it_keeps_a_person_waiting(desk, time_machine):
    shared = desk.start(BUILT, bots=["Ann"], practice=True)
    desk.start(BUILT, bots=["Ann", "Cy"], practice=True)
    OutgoingMail.objects.update(status="sent")
    assert panel.to_do() == {}

    time_machine.move_to(timezone.now() + timedelta(days=15))

    assert [need.text for need in panel.to_do()["Overdue games"]] == [f"{shared} waits for Ben."]


def test_the_clubs_clocks_are_paused_and_restarted(desk):
    make_trouble(desk)

    desk.browser().post("/panel/games/clocks/", {"paused": "yes"})
    assert "Mo has paused all" in desk.remarks_to("Ben")
    assert "clocks are paused" in panel.to_do()["Overdue games"][0].text

    desk.browser().post("/panel/games/clocks/", {"paused": "no"})
    assert not ClubClock.objects.get().is_paused


@pytest.mark.backend
@pytest.mark.parametrize("junk", ["", "9" * 30, "-1", "\0", "{9}", "<script>"])
def test_junk_in_any_form_is_refused_with_nothing_changed(desk, junk):
    game, client = desk.start(BUILT), desk.browser()
    names = "to entry order seat orders mail newcomer amount unit terms place-0 points q game page"
    fields = dict.fromkeys(names.split(), junk)

    for kind in [*FORMS, "adjust-score"]:
        path = f"/panel/games/{game.pk}/{kind}/"
        assert client.get(path, fields).status_code == 200
        for more in ({}, {"seat": 1, "entry": 2}):
            page = client.post(path, fields | more | {"reason": "x", "confirm": "", "seen": junk})
            assert (page.status_code, "<script>" in page.text) == (200, False)
    for path in ("mail/", "mail/sent/", "members/", "games/", f"games/{game.pk}/"):
        assert client.get(f"/panel/{path}", fields).status_code == 200
    assert game.entries.count() == 4


@pytest.mark.parametrize("moderator", ["Mo", "Ann"])
def test_a_repeated_confirmation_acts_once_and_does_not_contradict_itself(desk, moderator):
    game = desk.start(BUILT)
    desk.leave_it_to(moderator)
    client, path = desk.browser(), f"/panel/games/{game.pk}/strike/"
    fields = {"entry": 4, "reason": "A slip", "confirm": "", "seen": 4, "hash": game.head_hash}
    client.post(path, fields)
    before = (game.entries.count(), OutgoingMail.objects.count())

    page = client.post(path, fields, follow=True)

    assert (game.entries.count(), OutgoingMail.objects.count()) == before
    assert [each.level_tag for each in page.context["messages"]] == ["success"] * 2
    assert 'class="notice error"' not in page.text
    assert "made already" not in client.post(path, fields | {"entry": 3}, follow=True).text


@pytest.mark.backend
def test_two_taps_at_once_make_one_correction(club):
    game, clients = club.start(BUILT), [Client(), Client()]
    for client in clients:
        client.force_login(club.appoint("Mo"))
    fields = {"entry": 4, "reason": "A slip", "confirm": "", "seen": 4}

    pages = at_once(*(partial(c.post, f"/panel/games/{game.pk}/strike/", fields) for c in clients))

    assert ([page.status_code for page in pages], game.reasons.count()) == ([302, 302], 1)


def test_a_reason_is_redacted_after_a_preview_and_can_never_gain_words(desk):
    game, client = desk.start(BUILT), desk.browser()
    desk.correct(Strike(4), why="Benny is ill, so Benny's wife will play")
    path = f"/panel/games/reasons/{game.reasons.get().pk}/redact/"
    assert path in client.get(f"/panel/games/{game.pk}/").text
    assert "no such words" in client.post(path, {"words": "Ben", "confirm": ""}).text

    assert "[redacted] is ill" in client.post(path, {"words": "benny"}).text
    assert "Benny is ill" in desk.story[-1]
    for words in ("benny", "ill"):
        client.post(path, {"words": words, "confirm": ""})

    assert desk.story[-1].endswith('"[redacted] is [redacted], so [redacted]\'s wife will play"')
    client.post(path, {"confirm": ""})
    assert desk.story[-1] == 'That was done by Mo. The reason given: "[redacted]"'
    audit.verify(game.pk)


def test_a_damaged_game_is_named_with_its_entry(transactional_db):
    desk = Desk()
    game = desk.start("title: bus-cards\nplayers: Ann, Ben", bots=["Ann"])
    drop_triggers()
    game.entries.filter(number=2).update(source="web")

    page = desk.browser().get(f"/panel/games/{game.pk}/").text

    assert "Does not verify" in page
    assert "entry 2: its content does not match its hash" in page


def test_every_page_is_fit_for_a_phone_by_day_and_by_night(site, phone, monkeypatch):
    monkeypatch.setattr("moderator.jobs.queueing.enqueue", lambda *_: None)  # No mail need go.
    desk = Desk()
    Outage.objects.create(said=f"535 Not accepted. See https://help.example/{'a' * 80}")
    inbox = MailboxCursor.objects.create(folder="INBOX", since=timezone.localdate())
    inbox.unfetched.create(uid=7, tries=UnfetchedMail.PATIENCE, said="FETCH failed")

    for number, path in enumerate(make_trouble(desk)):
        phone.emulate_media(color_scheme="dark" if number % 2 else "light")
        site.visit(phone, path, desk.moderator)
        assert (path, faults(phone)) == (path, [])
