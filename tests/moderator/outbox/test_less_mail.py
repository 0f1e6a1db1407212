"""Mail settings, digests, unsubscribing and the day's budget."""

import re
from datetime import UTC, datetime, timedelta
from urllib.parse import unquote

import pytest
from django.test import Client
from django.utils import timezone

from games.models import Player
from moderator import tasks
from moderator.models import OutgoingMail
from tests.support.post import kind, prose_of
from tests.support.records import BUS


def kinds(club, name):
    return [kind(mail) for mail in club.post.to(name)]


def test_mail_turn_saves_the_news_and_the_talk_for_the_turn(club):
    club.start(BUS)
    club.reply("Cy", "mail turn")
    club.reply("Ann", "say Hurry up")
    club.reply("Ann", "build pub 15 16")
    club.reply("Ben", "build home 21 22")

    assert kinds(club, "Cy") == ["update", "answer", "turn"]
    for news in ("Hurry up", "Ann built a pub at 15 and 16.", "Ben built a home at 21 and 22."):
        assert news in prose_of(club.latest("Cy"))


def test_the_digest_comes_once_each_morning_by_the_players_clock(club, monkeypatch):
    def at(day, hour):
        monkeypatch.setattr(timezone, "now", lambda: datetime(2099, 1, day, hour, tzinfo=UTC))
        tasks.write_digests()
        return kinds(club, "Cy").count("digest")

    club.start(BUS)
    club.reply("Cy", "mail daily\ntimezone New York")
    at(4, 15)
    club.reply("Ann", "build pub 15 16")

    assert [at(4, 23), at(5, 11), at(5, 12), at(5, 20), at(6, 12)] == [0, 0, 1, 1, 1]
    assert "Ann built a pub at 15 and 16." in prose_of(club.latest("Cy"))


def test_one_click_unsubscribes_and_opening_the_link_does_not(club):
    club.start(BUS)
    update, provider = club.latest("Cy"), Client(enforce_csrf_checks=True)
    page = re.match(r"<(http[^>]+)>", update["List-Unsubscribe"].strip())[1]
    assert update["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"

    assert "=?" not in dict(update.raw_items())["List-Unsubscribe"]

    assert provider.get(page).status_code == 200
    assert provider.post(page.replace("-", "-0")).status_code == 404
    assert Player.objects.get(name="Cy").mail == "every"

    assert provider.post(page, {"List-Unsubscribe": "One-Click"}).status_code == 200
    assert Player.objects.get(name="Cy").mail == "turn"


@pytest.mark.usefixtures("open_club")
def test_with_no_site_an_invited_stranger_unsubscribes_by_mail(club, settings):
    settings.TURNPOST_LINKS_IN_MAIL = False
    club.write("Ann", "start bus with zoe@example.org")
    club.reply("Ann", "yes")
    subject = re.fullmatch(r"<mailto:.*=(.*)>", club.latest("Zoe")["List-Unsubscribe"].strip())[1]

    club.write("Zoe", "", subject=unquote(subject), Auto_Submitted="auto-generated")

    (answer,) = club.reply("Ann", "start bus with zoe@example.org")
    assert "wants no invitations" in prose_of(answer)


@pytest.fixture
def spend(club, settings):
    """Use up the day's 100 mails, to a given number."""
    settings.TURNPOST_DAILY_LIMIT = 100
    club.start(BUS)

    def spend(total):
        more = total - OutgoingMail.objects.filter(status="sent").count()
        sent = [OutgoingMail(status="sent", sent_at=timezone.now()) for _ in range(more)]
        OutgoingMail.objects.bulk_create(sent)

    return spend


def test_when_the_budget_is_tight_updates_give_way_and_their_news_is_not_lost(club, spend):
    spend(60)

    assert [kind(mail) for mail in club.reply("Ann", "build pub 15 16")] == ["turn"]
    club.reply("Ben", "build home 21 22")

    assert kinds(club, "Cy") == ["update", "turn"]
    assert "Ann built a pub at 15 and 16." in prose_of(club.latest("Cy"))


def test_a_mail_that_was_put_off_does_not_hold_up_a_turn_mail(club, spend):
    spend(90)
    assert club.reply("Ben", "help") == []

    assert [kind(mail) for mail in club.reply("Ann", "build pub 15 16")] == ["answer", "turn"]


def test_the_last_of_the_budget_goes_to_turn_mails_and_the_rest_waits(club, spend):
    spend(99)
    assert club.reply("Cy", "help") == []
    assert [kind(mail) for mail in club.reply("Ann", "build pub 15 16")] == ["turn"]
    assert club.reply("Ben", "build home 21 22") == []

    OutgoingMail.objects.exclude(sent_at=None).update(sent_at=timezone.now() - timedelta(days=1))
    OutgoingMail.objects.update(due_at=timezone.now())
    tasks.sweep()

    assert (kinds(club, "Cy")[1], kinds(club, "Cy")[-1]) == ("answer", "turn")
