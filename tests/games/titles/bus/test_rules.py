import pytest

from games.rules.registry import TITLES
from games.titles.bus.board import CROSSINGS, STREETS
from games.titles.bus.position import Action, Building, Duty
from tests.support.games import random_game
from tests.support.records import BUS, Table

OPENING = """
Ann: build office 16; build pub 16
Ben: build home 21; build office 17
Cy: build pub 22; build pub 22
Ann: line 15-16
Ben: line 21-22
Cy: line 10-11; line 11-17
Ben: line 22-27
Ann: line 16-17
"""


def opened():
    return Table(BUS + OPENING)


def laying(*lines, markers=1, version=2):
    """Ann is to extend the first of these lines."""
    table = Table(f"rules: {version}\n{BUS}{OPENING}")
    for player, line in zip(table.position.players, lines, strict=False):
        player.line = list(line)
    table.position.duties = [Duty(Action.LINES, 0, left=markers)]
    return table


def test_the_board_has_its_crossings_sites_and_streets():
    assert (len(CROSSINGS), len(STREETS)) == (36, 70)
    assert sum(len(crossing.sites) for crossing in CROSSINGS.values()) == 47
    assert all(a in CROSSINGS[b].neighbours and b in CROSSINGS[a].neighbours for a, b in STREETS)


@pytest.mark.parametrize("seats", [3, 4, 5])
@pytest.mark.parametrize("seed", range(3))
def test_pieces_are_conserved(seats, seed):
    placed = [0] * seats
    for match, latest in random_game(TITLES["bus"], seats, seed):
        position = match.position
        for move in latest:
            placed[move.seat] += move.order.startswith("action")

        assert position.supply + sum(map(position.passengers, CROSSINGS)) == 15
        assert position.stones + sum(p.stones for p in position.players) == (4 if seats == 3 else 5)
        assert [20 - player.markers for player in position.players] == placed
        assert min(position.supply, *position.waiting.values()) >= 0
        assert all(position.vacancies(crossing) >= 0 for crossing in CROSSINGS)
        assert all(len(position.buildings[n]) <= len(c.sites) for n, c in CROSSINGS.items())
        for player in position.players:
            assert len(set(player.streets)) == len(player.streets) <= 25
            assert 1 <= player.buses <= 5


def test_three_players_may_keep_all_five_stones():
    assert Table(BUS).state["stones"] == 4
    assert Table(BUS.strip() + "\nstones: 5").state["stones"] == 5


@pytest.mark.parametrize(
    ("written", "canonical"),
    [
        ("Build a House at 15.", ["build home 15"]),
        ("build work 15, pub 16", ["build office 15", "build pub 16"]),
        ("build pubs at 15 and 16", ["build pub 15", "build pub 16"]),
        ("build pub 15 x2", ["build pub 15"] * 2),
        ("build pub 15, then build home 16", ["build pub 15", "build home 16"]),
        ("line 15–16–22", ["line 15-16", "line 16-22"]),
        ("line from 15 to 16", ["line 15-16"]),
        ("lines 15-16, 21-22", ["line 15-16", "line 21-22"]),
        ("line 15, 16", ["line 15-16"]),
        ("passengers 11 x3", ["passenger 11"] * 3),
        ("passengers 11×2, 26", ["passenger 11", "passenger 11", "passenger 26"]),
        ("“action line”", ["action lines"]),
        ("Action: start player", ["action start"]),
        ("stop the clock", ["clock stop"]),
        ("vroom 11 -> 17 x2", ["ride 11-17"] * 2),
        ("pass, please", ["pass"]),
    ],
)
def test_friendly_forms(written, canonical):
    assert list(map(str, TITLES["bus"].grammar.parse(written))) == canonical


@pytest.mark.parametrize(
    "written",
    ["build pub 15?", "line 15-16 or 17", "line 15", "ride 11-17-18", "don't pass", "clock"],
)
def test_what_is_unclear_is_not_guessed(written):
    assert not TITLES["bus"].grammar.understands(written)


def test_a_street_may_be_written_from_either_side_unless_both_are_ends():
    assert laying([1, 2]).play("Ann: line 3-2") == ["line 2-3"]
    assert laying([15, 14, 21, 22, 16]).play("Ann: line 16-15") == ["line 16-15"]
    assert laying([1, 2], markers=2).refusal("Ann: line 4-3-2").rule == "A line grows from its ends"


def test_an_empty_street_comes_before_a_taken_one():
    refusal = laying([1, 2], [4, 3, 2, 8]).refusal("Ann: line 2-3")

    assert refusal.rule == "Empty streets come first"
    assert "From there you may go to 9" in refusal.problem


def test_a_line_may_follow_another_that_ends_at_the_same_crossing():
    assert laying([1, 2], [4, 3, 2]).play("Ann: line 2-3") == ["line 2-3"]


@pytest.mark.parametrize(
    ("others", "allowed_in"),
    [
        ([[4, 3, 2]], {1, 2}),
        ([[2, 3, 4]], {1, 2}),
        ([[4, 3, 2], [2, 3, 10]], {1, 2}),
        ([[3, 2, 8, 9, 2]], {1}),  # It ends here, but this is the street of its other end.
        ([[4, 3, 2], [10, 3, 2, 8]], {1}),  # A third line only passes through.
        ([[4, 3, 2], [10, 3, 2, 8, 9, 2]], {1, 2}),  # It passes through, and ends here too.
        ([[4, 3, 2, 8]], set()),
    ],
)
@pytest.mark.parametrize("version", [1, 2])
def test_which_line_may_be_followed_in_each_version(others, allowed_in, version):
    table = laying([7, 8, 2], *others, version=version)

    assert ("line 2-3" in table.match.legal()) == (version in allowed_in)


def test_with_no_empty_street_any_other_may_be_taken():
    assert laying([11, 12], [4, 5, 12, 11, 18]).play("Ann: line 12-5") == ["line 12-5"]


def test_a_line_has_only_25_markers():
    around = [1, 2, 3, 4, 5, 12, 11, 18, 24, 36, 35, 34, 33, 32, 31, 30, 26, 25, 19, 13, 6, 7, 8, 9]
    table = laying([*around, 15], markers=3)

    table.play("Ann: line 15-14")

    assert len(table.state["players"]["Ann"]["line"]) == 25
    assert not any(order.startswith("line") for order in table.match.legal())


def test_nobody_passes_before_two_markers():
    assert opened().refusal("Ann: pass").rule == "Two markers before passing"


def test_a_round_from_choosing_to_scoring():
    table = opened()
    table.play("""
        Ann: action vroom
        Ben: action bus
        Cy: action passengers
        Ann: action start
        Ben: action passengers
        Cy: action vroom
        Ann: pass
        Ben: pass
        Cy: pass; passengers 11 x2
        Ben: passenger 26
    """)

    assert table.state["clock"] == "office"
    assert table.refusal("Ann: ride 16-17").rule == "Only waiting passengers ride"
    assert table.refusal("Ann: ride 15-16").rule == "The clock says where passengers go"
    assert table.refusal("Ann: ride 11-17").rule == "Buses keep to their line"

    table.play("Ann: ride 15-17")

    assert table.state["players"]["Ann"]["score"] == 1
    assert table.moves[-1].report[1:] == (
        "{2}'s marker on vroom had nothing to do.",
        "Round 2 began, with {0} choosing first.",
    )


def test_the_last_stone_ends_the_game_at_once():
    table = opened()
    table.position.stones = 1
    table.position.duties = [Duty(Action.CLOCK, 1, left=1), Duty(Action.VROOM, 0)]

    table.play("Ben: clock stop")

    assert [(s.score, s.place) for s in table.match.result] == [(0, 1), (-1, 3), (0, 1)]


def test_the_game_ends_after_the_round_that_fills_the_last_site():
    table = opened()
    table.position.buildings = {n: [Building.PUB] * len(c.sites) for n, c in CROSSINGS.items()}
    table.position.buildings[36].clear()
    table.position.duties = [Duty(Action.BUILDINGS, 0, left=3), Duty(Action.CLOCK, 1)]

    table.play("Ann: build home 36")
    assert table.mover == "Ben"
    table.play("Ben: clock advance")
    assert table.mover is None


def test_ties_go_to_more_stones_and_then_to_the_earlier_score():
    position = opened().position
    for player, facts in zip(position.players, [(2, 0, 7), (2, 0, 5), (3, 1, 6)], strict=True):
        player.score, player.stones, player.scored_at = facts

    assert [standing.place for standing in TITLES["bus"].result(position)] == [3, 2, 1]


def test_the_town_is_the_same_picture_while_actions_are_chosen():
    table = opened()
    before = table.match.view().pictures

    table.play("Ann: action bus")

    town, actions = table.match.view(table.moves[-1:]).pictures
    assert (town == before[0], actions == before[1]) == (True, False)


def test_the_pictures_print_every_name_that_an_order_needs():
    svg = "".join(picture.svg for picture in opened().match.view().pictures)

    assert all(f">{name}</text>" in svg for name in [*CROSSINGS, *Action, *Building])
