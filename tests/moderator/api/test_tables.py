import pytest

from games.models import Game
from moderator.models import OutgoingMail, Proposal
from tests.support.api import Caller

pytestmark = pytest.mark.django_db


def test_a_table_of_bots_begins_at_once_with_its_options_and_clock():
    ann = Caller("Ann")
    titles = ann.get("titles/").json()["results"]
    title = next(each for each in titles if each["options"])
    option = title["options"][0]["setting"]

    made = ann.post(
        "tables/", title=title["slug"], bots=2, options=[option], clock="2 days", is_shuffled=False
    )

    assert made.status_code == 201
    game = ann.get(f"games/{made.json()['game']}/").json()
    assert [seat["player"] for seat in game["seats"]] == [ann.player.pk, None, None]
    assert game["deadline"]
    first = Game.objects.get().entries.first()
    assert (first.source, option in first.payload["settings"]) == ("api", True)
    assert len(ann.get(f"titles/{title['slug']}/").json()["rules"]) > 500


def test_members_join_and_leave_an_open_table_and_the_host_fills_it():
    ann, ben, cy = map(Caller, ("Ann", "Ben", "Cy"))
    table = ann.post("tables/", title="bus", name="<b>Fridays</b>").json()
    path = f"tables/{table['id']}/"

    assert cy.get("tables/").json()["results"] == [table]
    assert [each["name"] for each in cy.post(path + "join/").json()["players"]] == ["Ann", "Cy"]
    assert cy.post(path + "leave/").json()["players"] == table["players"]
    assert ben.post(path + "join/").json()["game"] is None
    assert ben.post(path + "invite/", bots=1).status_code == 422
    assert ann.post(path + "invite/", bots=1).json()["game"] == Game.objects.get().pk
    assert cy.post(path + "join/").status_code == 422
    assert cy.get("tables/").json()["results"] == []


def test_a_table_by_invitation_is_only_for_its_guests_and_shows_no_address():
    ann, ben, cy = map(Caller, ("Ann", "Ben", "Cy"))
    made = ann.post("tables/", title="bus-cards", guests=["Ben@Example.org"])
    path = f"tables/{made.json()['id']}/"

    assert (made.json()["invited"], "example.org" in ben.get(path).text) == (1, False)
    assert OutgoingMail.objects.get(kind="invitation").address == "ben@example.org"
    assert cy.get(path).status_code == cy.post(path + "join/").status_code == 404
    assert Caller().get("tables/").status_code == 401
    assert ben.post(path + "join/").json()["game"]


def test_a_guest_can_decline_once():
    table = Caller("Ann").post("tables/", title="bus", guests=["ben@example.org"]).json()
    ben, path = Caller("Ben"), f"tables/{table['id']}/decline/"

    assert ben.post(path).json()["invited"] == 0
    assert "no invitation" in ben.post(path).json()["problem"]


@pytest.mark.parametrize(
    ("plan", "problem"),
    [
        ({"seats": 2}, "takes 3, 4 or 5 players"),
        ({"clock": "soon"}, 'like "2 days"'),
        ({"options": ["jetpacks"]}, 'no option "jetpacks"'),
        ({"guests": ["ben@example.org", "turns@turnpost.localhost"]}, "the club's own address"),
    ],
)
def test_a_plan_that_is_refused_leaves_no_table_and_no_mail(plan, problem):
    refused = Caller("Ann").post("tables/", title="bus", **plan)

    assert problem in refused.json()["problem"]
    assert (Proposal.objects.count(), OutgoingMail.objects.count()) == (0, 0)
