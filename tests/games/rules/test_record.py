import pytest

from games.rules import record
from tests.support.records import CARDS, Table

CLEAN = "title: bus\nplayers: Zoë, Ben, Cy\n\nZoë: build pub 15\nZoë: build home 16\n"


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("ë", "e\u0308").encode(),
        CLEAN.replace("\n\n", "\n").encode(),
        CLEAN.replace("\n", " \t\n\n").encode(),
        CLEAN.replace(" ", "\xa0").encode(),
        CLEAN.replace("title: bus", "\n# A comment\n Title : Bus").rstrip().encode(),
        CLEAN.replace("15\nZoë:", "15;").encode(),
        CLEAN.replace("\nZoë:", "\nZOË:").encode(),
    ],
)
def test_a_record_reads_the_same_however_it_was_saved(data):
    assert str(record.parse(record.decode(data))) == CLEAN


def test_a_player_may_share_a_name_with_a_setting():
    table = Table(CARDS.replace("Ann", "Deck") + "Deck: start 1")

    assert table.state["players"]["Deck"]["at"] == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", 'no "title:" line'),
        ("title: bus", 'no "players:" line'),
        ("title: chess\nplayers: A, B", 'line 1: "chess" is no title'),
        ("title: bus\nplayers: A B C", "line 2: Bus takes 3, 4 or 5 players, with commas"),
        ("title: bus\nplayers: A, a, B", "line 2: Two players have the same name"),
        ("title: bus\nplayers: A, B, Pass", 'line 2: "Pass" would read as an order'),
        ("title: bus\nplayers: A, B, #1", 'line 2: "#1" cannot be used'),
        ("title: bus\ntitle: bus", 'line 2: The header already has "title:"'),
        ("title: bus\nplayers: A, B, C\nrules: 9", "line 3: This Turnpost has no version 9"),
        ("title: bus\nplayers: A, B, C\nrules: new", 'line 3: "rules:" takes a version'),
        ("title: bus\nplayers: A, B, C\nstones: 3", 'line 3: Write "stones: 5"'),
        ("title: bus\nplayers: A, B, C\n\nD: pass", 'line 4: "d" is not a player or a setting'),
        ("title: bus\nplayers: A, B, C\n\nbuild pub 15", "line 4: .* has no colon"),
        ("title: bus\nplayers: A, B, C\n\nB: build pub 15", "line 4: .* It is A's turn"),
        ("title: bus\nplayers: A, B, C\n\nA: build pub 1", "line 4: .* Lowest sites first"),
        ("title: bus\nplayers: A, B, C\n\nA: build pub 15\nD: x", 'line 5: "D" is not one of'),
        ("title: bus-cards\nplayers: A, B\n\nA: start 1", 'needs a "streets:" line'),
        (CARDS.replace("red-yellow", "red-blue"), "line 4: .* Add red-yellow. Remove red-blue"),
        (CARDS.replace("works", "stop"), "line 3: .* Add works. Remove stop"),
    ],
)
def test_a_fault_names_its_line_and_its_fix(text, message):
    with pytest.raises(record.BadRecord, match=message):
        Table(text)


@pytest.mark.parametrize(
    ("data", "message"),
    [(b"PK\3\4\0\0", "not a text file"), (b"#" * 5_000_001, "may have")],
    ids=["binary", "huge"],
)
def test_another_kind_of_file_is_refused(data, message):
    with pytest.raises(record.BadRecord, match=message):
        record.decode(data)
