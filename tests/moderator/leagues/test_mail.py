from datetime import timedelta

import pytest
from django.test import Client

from moderator import members
from moderator.leagues import engine
from moderator.models import OutgoingMail
from moderator.outbox import budget
from moderator.reader.commands import IN_A_GAME, TO_THE_CLUB, Command
from tests.support.leagues import Organiser, adjudicate
from tests.support.pages import member
from tests.support.post import address, html_of, kind, prose_of, reply_to


@pytest.fixture
def org(club, time_machine):
    return Organiser(time_machine)


@pytest.mark.parametrize(
    ("line", "command"),
    [
        ("Standings?", Command("standings")),
        ("standings for the Spring League", Command("standings", "Spring League")),
        ("standings 2", Command("standings", "2")),
        ("Sign me up!", Command("sign up")),
        ("signup for league Winter Cup.", Command("sign up", "league Winter Cup")),
        ("I'll sit out next season", Command("sit out")),
        ("Leave the league please", Command("leave", "league")),
        ("reserve off league 2", Command("reserve off", "league 2")),
        ("Sign up for our newsletter", None),
        ("Standings are close", None),
        ("leave the league?", None),
        ("Leave it to me", None),
    ],
)
def test_league_commands_are_told_from_chat(line, command):
    assert IN_A_GAME.parse(line) == TO_THE_CLUB.parse(line) == command


def test_someone_on_a_pasted_roster_is_told_why_and_can_answer_in_a_word(org, club):
    org.found("Ann", name="Other")
    org.found("Ann Ben Cy")
    welcome = club.latest("Ann")
    assert "Sec has entered you in Spring League" in prose_of(welcome)
    assert "It is played by mail" in prose_of(club.latest("Ben"))

    for text, status in [
        ("No thanks", "sitting out"),
        ("Yes please", "playing"),
        ("sit out", "sitting out"),
        ("leave", "left"),
        ("sign up", "playing"),
        ("unsubscribe", "left"),
    ]:
        club.receive(reply_to(welcome, text))
        assert org.status("Ann") == status, text
    assert member("Ann").memberships.get(league__name="Other").status == "playing"
    [rules] = club.receive(reply_to(welcome, "league rules"))
    assert "At a table of 3 the places score 10, 4 and 1." in prose_of(rules)


@pytest.mark.usefixtures("open_club")
def test_a_stranger_signs_up_at_the_clubs_address_once_they_confirm(org, club):
    league = org.found("Ann")
    org.found("Ann", name="Winter Cup")

    [refusal] = club.write("Zoe", "sign up")
    assert f'"sign up league {league.pk}" for Spring League' in prose_of(refusal)
    club.receive(reply_to(refusal, "leagues"))
    assert "is Winter Cup. Season 1 begins on Monday 8 March" in prose_of(club.latest("Zoe"))
    [question] = club.write("Yan", "Sign up for league winter cup")
    assert (kind(question), members.with_address(address("Yan"))) == ("confirm", None)
    club.reply("Yan", "yes")

    assert org.status("Yan") == "playing"


def test_standings_come_by_reply_to_any_mail_and_from_the_clubs_address(org, club, settings):
    org.begin("Ann Ben Cy", games=2, at_once=1)
    adjudicate(org.running()[0], org.names)
    of_a_game, of_the_league = club.latest("Ben"), club.post.to("Ben")[0]
    assert "X-Turnpost-Game" in of_a_game

    answers = [
        *club.receive(reply_to(of_a_game, "standings")),
        *club.receive(reply_to(of_the_league, "standings")),
        *club.write("Ben", "", subject="Standings"),
    ]

    assert len(answers) == 3
    for answer in answers:
        assert "2. Ben (you), 4 points from 1 of 2 games." in prose_of(answer)
    settings.TURNPOST_PUBLIC_GAMES = False
    assert "for its members to see" in prose_of(club.write("Zoe", "standings")[0])


def test_quoting_a_leagues_mail_without_marks_asks_for_nothing(org, club):
    org.found("Ann")
    welcome = club.latest("Ann")
    reply = reply_to(welcome, "")
    reply.set_content("Thanks\n\n" + welcome.get_body(("plain",)).get_content())

    club.receive(reply)

    assert org.status("Ann") == "playing"


def test_one_click_stops_that_leagues_bulletin_and_nothing_else(org, club, time_machine):
    org.found("Ann", name="Other")
    org.begin("Ann Ben", games=1)
    time_machine.shift(timedelta(days=7))
    engine.attend_to(org.league)
    bulletin = club.latest("Ann")
    link = bulletin["List-Unsubscribe"].split(">")[0].strip(" <")
    wanted = member("Ann").memberships.filter(gets_bulletin=True)
    assert (kind(bulletin), "Get no more bulletins" in html_of(bulletin)) == ("bulletin", True)

    assert b"Stop the weekly bulletin?" in Client().get(link).content
    assert wanted.count() == 2
    Client(enforce_csrf_checks=True).post(link, {"List-Unsubscribe": "One-Click"})

    assert [each.league.name for each in wanted] == ["Other"]
    assert (org.status("Ann"), member("Ann").mail) == ("playing", "every")
    club.reply("Ben", "unsubscribe")
    assert not member("Ben").memberships.get().gets_bulletin
    assert org.status("Ben") == "playing"


def test_the_bulletin_waits_for_a_quiet_day_and_then_gives_up(org, settings, time_machine):
    org.found("Ann Ben Cy")
    settings.TURNPOST_DAILY_LIMIT = 4
    bulletin = OutgoingMail(kind=OutgoingMail.Kind.BULLETIN)

    assert budget.judge(OutgoingMail(kind=OutgoingMail.Kind.LEAGUE)) == budget.Verdict.SEND
    assert budget.judge(bulletin) == budget.Verdict.WAIT
    bulletin.created_at -= timedelta(days=3)
    assert budget.judge(bulletin) == budget.Verdict.SKIP
    time_machine.shift(timedelta(days=1))
    assert budget.judge(bulletin) == budget.Verdict.SEND
