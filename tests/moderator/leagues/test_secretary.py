"""What a roster does to a league that has members already."""

import pytest

from moderator.leagues import draw, fixtures, membership, roster, secretary
from moderator.leagues.models import Entry
from tests.support.leagues import headlines, rows
from tests.support.pages import member

SIX = "Ann Ben Cy Dee Ed Fay"


def divisions(league):
    groups = draw.make(league.current_season()).groups
    return [" ".join(sorted(each.name for each in group.players)) for group in groups]


def test_a_roster_seeds_only_those_who_have_not_played_in_the_league(org):
    league = org.begin(SIX, divisions=2, games=1).league
    org.play_out()
    sheet = roster.read(
        "Name,Email,Division,Rank\nDee,dee@example.org,2,1\nGil,gil@example.org,1,1"
    )

    dee, gil = secretary.vet(league, sheet)
    secretary.enrol(league, sheet, org.secretary)

    assert (dee.seeding, gil.seeding) == ("", "division 1, rank 1")
    assert "keep the place they earned" in dee.remark
    assert divisions(league) == ["Ann Ben Dee Gil", "Cy Ed Fay"]


@pytest.mark.parametrize(
    ("division", "expected"),
    [
        (1, ["Ann Ben Ivy", "Cy Dee Ed", "Fay Gil Hal"]),
        (2, ["Ann Ben Cy", "Dee Ed Ivy", "Fay Gil Hal"]),
        (3, ["Ann Ben Cy", "Dee Ed Fay", "Gil Hal Ivy"]),
        (9, ["Ann Ben Cy", "Dee Ed Fay", "Gil Hal Ivy"]),
    ],
)
def test_in_an_unseeded_league_the_rest_fill_in_round_one_who_is_placed(org, division, expected):
    league = org.found(f"Ivy {SIX} Gil Hal", divisions=3)

    league.members.filter(player=member("Ivy")).update(division=division)

    assert divisions(league) == expected


def test_no_roster_enters_or_mails_someone_who_said_no_or_dropped_out(org):
    league = org.begin("Ann Ben Cy", games=1, must_confirm=True).league
    secretary.enrol(league, rows("Dee"), org.secretary, ask_first=True)
    for name in ("Ann", "Dee"):
        membership.sit_out(league, member(name))
    fixtures.drop(Entry.objects.get(player=member("Ben")))
    names = ("Ann", "Ben", "Dee")
    before = [*map(headlines, names)]

    assert secretary.enrol(league, rows(*names, "Cy"), org.secretary) == 1

    assert [*map(headlines, names)] == before
    assert [*map(org.status, (*names, "Cy"))] == ["out", "out", "left", "playing"]
