"""In a game that is carried on from a file, each seat has its own holdings."""

import pytest

from games.models import Game, Source
from games.rules import record
from games.rules.registry import TITLES
from moderator.accounts import erasure
from moderator.actions import lobby
from moderator.lobby.proposals import Plan
from moderator.models import Proposal
from tests.support.api import Caller
from tests.support.pages import member, signed_in, tree, words
from tests.support.post import prose_of

PLAYED = record.parse("title: bus\nplayers: Hal, Ida B., Jo, Kit\n\nHal: build pub 15\n")


def table_of(*seating):
    guests = [each for each in seating if "@" in each]
    plan = Plan(TITLES["bus"], guests, seating.count("bot"), 4, seating=seating, record=PLAYED)
    return lobby.start(member("Ann"), plan, Source.WEB).or_raise().table


def seated():
    return [holder.name for holder in Game.objects.get().holders()]


def write(club, name, text):
    """Gives the club's answer, having confirmed the mail if it was asked to."""
    member(name)
    club.write(name, text)
    if club.latest(name)["X-Turnpost-Kind"] == "confirm":
        club.reply(name, "yes")
    return next(prose_of(m) for m in club.post.to(name)[::-1] if "X-Turnpost-Game" not in m)


def by_mail(club, name, table, seat):
    return write(club, name, f"join {table.pk}" + ("" if seat is None else f" seat {seat + 1}"))


def on_the_web(club, name, table, seat):
    fields = {"action": "join", "seat": "" if seat is None else seat}
    return words(signed_in(name).post(f"/tables/{table.pk}/", fields, follow=True))


def through_the_api(club, name, table, seat):
    body = {} if seat is None else {"seat": seat}
    return Caller(name).post(f"tables/{table.pk}/join/", **body).text


@pytest.mark.parametrize("join", [by_mail, on_the_web, through_the_api])
def test_open_seats_are_chosen_and_never_go_by_order_of_arrival(club, join):
    table = table_of("", "", "host", "")

    asked = join(club, "Ben", table, None)
    assert "choose seat 1 (played so far by Hal), seat 2 (played so far by Ida B.) or" in asked
    assert table.players.count() == 1
    join(club, "Ben", table, 1)
    join(club, "Ben", table, 3)
    assert "That is no free seat" in join(club, "Cy", table, 3)
    join(club, "Cy", table, 1)
    join(club, "Dee", table, None)

    assert seated() == ["Dee", "Cy", "Ann", "Ben"]
    assert Proposal.objects.get().played_by == []


@pytest.mark.parametrize(
    "text", ["join {} as ida b.", "Can I join table {} as Ida B please?", "Join {}, seat 2."]
)
def test_a_seat_is_named_as_people_would_name_it(club, text):
    table = table_of("host", "", "", "")

    answer = write(club, "Ben", text.format(table.pk))

    assert "You have seat 2 (played so far by Ida B.)" in answer
    assert f'any member can take with "join {table.pk} seat 3"' in answer


def test_the_host_says_which_seat_a_later_guest_or_bot_has(club):
    table = table_of("host", "ben@example.org", "", "")
    assert "You would have seat 2 (played so far by Ida B.)" in prose_of(club.latest("Ben"))
    club.reply("Ben", "no")

    assert "so choose seat 2" in write(club, "Ann", f"invite cy@example.org to {table.pk}")
    assert "one seat at a time" in write(club, "Ann", f"invite 2 bots to {table.pk}")
    write(club, "Ann", f"invite cy@example.org to table {table.pk} as Jo")
    write(club, "Ann", f"invite bot to {table.pk} seat 4")
    signed_in("Ann").post(f"/tables/{table.pk}/", {"action": "invite", "seat1": "bot", "seat": 1})
    club.reply("Cy", "yes")

    assert seated() == ["Ann", "Robin (bot)", "Cy", "Tess (bot)"]


def test_a_seat_that_is_given_up_can_be_chosen_again(db):
    table = table_of("host", "", "", "bot")
    lobby.join(member("Ben"), table.pk, seat=1).or_raise()
    lobby.leave(member("Ben"), table.pk).or_raise()

    page = tree(signed_in("Cy").get(f"/tables/{table.pk}/"))

    assert [box.attrs["value"] for box in page.css("input[name=seat]")] == ["1", "2"]
    assert Caller("Cy").get(f"tables/{table.pk}/").json()["free_places"] == [
        {"seat": 1, "played_by": "Ida B."},
        {"seat": 2, "played_by": "Jo"},
    ]


def test_a_table_stored_before_seats_were_chosen_still_begins(db):
    table = table_of("", "host", "", "")
    table.players.add(member("Ben"))
    Proposal.objects.update(played_by=[])

    lobby.join(member("Cy"), table.pk, seat=0).or_raise()
    lobby.join(member("Dee"), table.pk, seat=2).or_raise()

    assert seated() == ["Cy", "Ann", "Dee", "Ben"]


def test_the_seats_of_a_new_game_are_not_chosen(db):
    table = lobby.start(member("Ann"), Plan(TITLES["bus"]), Source.WEB).table

    assert "Leave the seat out" in lobby.join(member("Ben"), table.pk, seat=1).refusal.problem


def test_an_erased_member_is_not_named_as_a_seats_earlier_player(db):
    table_of("host", "", "", "")

    erasure.erase(member("Kit"))

    assert Proposal.objects.get().played_by == ["Hal", "Ida B.", "Jo", "a former member"]
