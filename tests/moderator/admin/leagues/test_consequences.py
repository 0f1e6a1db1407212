"""A step that bears on a league says so first, and then does what it said."""

import csv

import pytest
from playwright.sync_api import expect

from moderator.corrections.history import Reopen
from moderator.leagues import membership, promotions
from moderator.leagues.models import Entry
from tests.support.browser import Site, faults
from tests.support.leagues import adjudicate, cancel, correct, headlines, holder, memos_to
from tests.support.pages import member, signed_in, tree, words

SEASON = "Spring League, season 1"


@pytest.fixture
def sec(org):
    return signed_in("Sec")


def preview(sec, game, kind, **fields):
    return words(sec.post(f"/panel/games/{game.pk}/{kind}/", {"reason": "Why", **fields}), "form")


def replace_ann(org, sec, **fields):
    """Previews the replacement and makes it. Returns the preview's words."""
    [game] = org.running("Ann")
    fields |= {"seat": holder(game, "Ann").seat.number, "newcomer": member("Zoe").pk}
    said = preview(sec, game, "hand-over", **fields)
    confirmed = {"reason": "Why", "confirm": "", "seen": game.head_number, **fields}
    sec.post(f"/panel/games/{game.pk}/hand-over/", confirmed)
    org.beat()
    return said


def entry(name):
    return Entry.objects.get(player=member(name))


@pytest.mark.parametrize("fields", [{}, {"extent": "out"}])
def test_replacing_a_player_says_that_they_drop_out(org, sec, fields):
    org.begin("Ann Ben Cy", at_once=1)
    org.beat()

    said = replace_ann(org, sec, **fields)

    assert f"Ann drops out of {SEASON}, and is ranked last" in said
    assert "out of all later seasons" in said
    assert "2 games yet to begin" in said
    assert (entry("Ann").has_dropped_out, org.status("Ann")) == (True, "out")


def test_suspending_a_player_says_that_they_drop_out(org, sec):
    org.begin("Ann Ben Cy", at_once=1)

    page = sec.post(f"/panel/members/{member('Ann').pk}/", {"preview": "suspend"})

    assert f"Ann drops out of {SEASON}" in words(page)


def test_cover_for_one_game_costs_that_game_alone(org, sec):
    org.begin("Ann Ben Cy", at_once=1)
    org.beat()
    form = tree(sec.get(f"/panel/games/{org.running()[0].pk}/hand-over/"))
    assert form.css_first("[name=extent][checked]").attributes["value"] == "cover"

    said = replace_ann(org, sec, extent="cover")
    org.play_out()

    assert "Ann keeps their place" in said
    assert "Ann gets none from this game" in said
    assert (org.points()["Ann"], org.status("Ann")) == (20, "playing")
    assert "cover for this game only" in str(memos_to("Ann"))


@pytest.fixture
def closed(org):
    """Ann has won, but would be level with Ben without the last game."""
    org.begin("Ann Ben Cy", games=3, at_once=3)
    orders = (["Ben", "Ann", "Cy"], ["Ann", "Ben", "Cy"], ["Ann", "Cy", "Ben"])
    for game, order in zip(org.running(), orders, strict=True):
        adjudicate(game, order)
    org.beat()
    return org.games().last()


def test_a_reopened_season_is_undecided_on_every_page_and_has_no_champion(org, sec, closed):
    said = preview(sec, closed, "reopen")
    assert "marked as undecided" in said
    assert "title is withheld from Ann" in said
    league, season = org.league.get_absolute_url(), org.season(1).get_absolute_url()
    pages = [league, season, f"{season}cross-table/", f"{season}schedule/"]
    pages += [f"{league}hall-of-fame/", f"/panel{league}", f"/panel{season}promotions/"]
    pages += [f"/leagues/players/{member(name).pk}/" for name in ("Ann", "Ben")]

    correct(closed, Reopen())

    for _ in ("at once", "once the league has noticed"):
        for page in pages:
            text = words(sec.get(page))
            assert "undecided" in text, page
            assert not any(word in text for word in ("went to", "champion", "Follow the")), page
        assert words(sec.get(f"{league}hall-of-fame/"), "td.total") == "undecided 0 0 0"
        org.beat()
    assert headlines("Ann").count(f"Your title in {SEASON} is undecided") == 1


def test_a_reopened_season_is_undecided_in_its_spreadsheet(org, sec, closed):
    def marks():
        text = sec.get(f"{org.season(1).get_absolute_url()}standings.csv").text
        return [row["Undecided"] for row in csv.DictReader(text.splitlines())]

    assert marks() == ["", "", ""]
    correct(closed, Reopen())
    assert marks() == ["yes", "yes", "yes"]


def test_a_changed_title_is_previewed_and_mailed_to_both_champions(org, sec, closed):
    correct(closed, Reopen())
    org.beat()
    order = ["Ben", "Cy", "Ann"]
    places = {f"place-{holder(closed, n).seat.number}": order.index(n) + 1 for n in order}
    assert "title passes from Ann to Ben" in preview(sec, closed, "adjudicate", **places)

    adjudicate(closed, order)
    promotions.change(org.season(1), {}, "Sec")  # Saving them first must not swallow the news.
    org.beat()

    changed = f"The title of {SEASON} has changed hands"
    assert [headlines(name).count(changed) for name in ("Ann", "Ben", "Cy")] == [1, 1, 0]
    assert "had gone to Ann, now goes to Ben" in str(memos_to("Ann")[-1])
    assert "went to Ben" in words(sec.get(org.season(1).get_absolute_url()))


def test_a_champion_hears_that_their_title_stands(org, closed):
    correct(closed, Reopen())
    org.beat()
    adjudicate(closed, ["Ann", "Ben", "Cy"])
    org.beat()

    assert headlines("Ann")[-1] == f"The title of {SEASON} stands"
    assert not any("title" in each for each in headlines("Ben"))


def test_a_reopened_game_of_a_lower_division_leaves_the_title_alone(org, sec):
    org.begin("Ann Ben Cy Dee Ed Fay", divisions=2, games=1)
    org.play_out()

    correct(org.games("Dee")[0], Reopen())
    org.beat()

    text = words(sec.get(org.season(1).get_absolute_url()))
    assert "undecided" in text
    assert "went to Ann" in text
    assert not any("title" in each for each in headlines("Ann"))


def test_ending_a_seasons_last_game_says_that_the_season_closes(org, sec):
    org.begin("Ann Ben Cy", games=2)
    first, last = org.running()
    places = {f"place-{seat}": seat + 1 for seat in range(3)}
    assert "so it closes" not in preview(sec, last, "adjudicate", **places)
    adjudicate(first, org.names)

    assert "so it closes" in preview(sec, last, "adjudicate", **places)
    assert "stays open for 3 days" in preview(sec, last, "cancel")
    cancel(last)
    void = sec.get(f"/panel/leagues/{org.league.pk}/act/", {"void": last.fixture.pk})
    assert "so it closes" in words(void)


@pytest.mark.parametrize(
    ("before", "after", "status"),
    [
        ([], [], "playing"),
        (["sit out"], [], "sitting out"),
        ([], ["sit out"], "sitting out"),
        ([], ["sign up", "sit out"], "sitting out"),
        (["sit out"], ["sign up"], "playing"),
        ([], ["leave"], "out"),
    ],
)
def test_letting_a_player_back_in_keeps_their_own_wish(org, sec, before, after, status):
    org.begin("Ann Ben Cy", at_once=1)
    path = f"/panel/leagues/{org.league.pk}/act/"

    for wishes, button in ((before, "drop"), (after, "reinstate")):
        for wish in wishes:
            membership.ACTIONS[wish](org.league, member("Ann"))
        sec.post(path, {button: entry("Ann").pk})
    org.beat()

    assert (entry("Ann").has_dropped_out, org.status("Ann")) == (False, status)


def test_no_grave_button_acts_on_one_tap(transactional_db, org, phone):
    league = org.begin("Ann Ben Cy", at_once=1).league

    def tap(name, consequence, role="button"):
        phone.get_by_role(role, name=name).first.click()
        expect(phone.get_by_text(consequence)).to_be_visible()
        assert faults(phone) == []

    with Site() as site:
        site.visit(phone, f"/panel/leagues/{league.pk}/", org.secretary)
        phone.get_by_text("Take a player out").click()
        tap("Take out", "out of all later seasons")
        assert not entry("Ann").has_dropped_out
        tap("Take out", "Ann is out")
        tap("Retire it", "Season 1 is played out")
        tap("Change nothing", "To stop for good", role="link")

        site.visit(phone, league.get_absolute_url(), member("Ben"))
        phone.get_by_text("More choices").click()
        tap("Leave the league", "Others play your 2 games")
        assert org.status("Ben") == "playing"
        tap("Leave the league", "You have dropped out of season 1")
