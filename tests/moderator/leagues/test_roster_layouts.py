"""Fourteen people in two divisions, laid out as secretaries lay them out."""

from itertools import zip_longest

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.styles import Font

from games.rules.refusal import Refusal
from moderator.leagues import roster
from moderator.leagues.roster import blocks, divisions, sheets
from tests.support.rosters import PEOPLE, workbook

TOP, LOW = [list(each) for each in PEOPLE[:6]], [list(each) for each in PEOPLE[6:]]
ALL = [[*each, 1] for each in TOP] + [[*each, 2] for each in LOW]
HEAD = ["Name", "Email"]


def text(rows, mark=","):
    return "\n".join(mark.join(str(cell or "") for cell in row) for row in rows)


def beside(left, right, gap=1):
    width = max(map(len, left)) + gap
    return [[*a, *[None] * (width - len(a)), *b] for a, b in zip_longest(left, right, fillvalue=[])]


def mailed(people):
    return [f"{name} <{address}>" for name, address in people]


def parted(people):
    return [[*name.split(" ", 1), *rest] for name, *rest in people]


def labelled(top, low, heading="Division"):
    return [[*HEAD, heading], *([n, a, top if d == 1 else low] for n, a, d in ALL)]


def once(top, low):
    firsts = {0: top, 6: low}
    return [["Division", *HEAD], *([firsts.get(at), *each] for at, each in enumerate(PEOPLE))]


def struck(cell):
    return lambda sheet: setattr(sheet[cell], "font", Font(strike=True))


def with_column(heading, top, low):
    return [[*HEAD, "Division", heading], *([*e, top if e[2] == 1 else low] for e in ALL)]


GONE = ["Al Gone", "al@x.org"]
DIVIDED = {
    "Dutch, with a column for the particles": text(
        [["Voornaam", "Tussenvoegsel", "Achternaam", "E-mailadres", "Klasse"]]
        + [[g, *f.rpartition(" ")[::2], a, d] for g, f, a, d in parted(ALL)]
    ),
    "a mailing list's headings": text([["FNAME", "LNAME", "EMAIL", "DIV"], *parted(ALL)]),
    "Name merged over two columns": workbook(
        ["A1:B1"], S=[["Name", None, "Email", "Division"], *parted(ALL)]
    ),
    "a display name first": text(
        [["Display name", "Full name", "Email", "Div"], *([e[1][:2], *e] for e in ALL)]
    ),
    "a form that says Pick a division": text(labelled(1, 2, "Pick a division")),
    "a note struck out": workbook(change=struck("D2"), S=with_column("Notes", "owes", "")),
    "a committee that plays": text(with_column("Role", "Committee", "")),
    "a form with a Paid column first": text(
        [["Paid", "Your full name", "Email Address", "Which division are you in?"]]
        + [["Yes", n, a, f"Division {d}"] for n, a, d in ALL]
    ),
    "a form that asks in its own words": text(
        [["Timestamp", "Paid?", "What should we call you?", "Where do we write?", "Division"]]
        + [["1/2/2027 10:00", "Yes", *each] for each in ALL]
    ),
    "a form that has the address twice": text(
        [["Email Address", "First name", "Last name", "Email", "Div"]]
        + [[a, g, f, a, d] for g, f, a, d in parted(ALL)]
    ),
    "headings in Polish": text(
        [["Imię i nazwisko", "Adres", "Dywizja"], *([n, a, f"Liga {d}"] for n, a, d in ALL)], ";"
    ),
    "no headings": text(ALL, "\t"),
    "a Member column of yes": text([["Member", "Who", "Email", "Tier"], *(["Y", *e] for e in ALL)]),
    "words": text(labelled("Premier", "Championship")),
    "the club's own words": text(labelled("Owls", "Larks", "League")),
    "ordinals": text(labelled("First", "Second")),
    "Roman numerals": text(labelled("I", "II")),
    "merged cells": workbook(["A2:A7", "A8:A15"], Sheet1=once("Top", "Bottom")),
    "merged cells saved as CSV": text(once(1, 2)),
    "heading rows": text([HEAD, ["Division 1"], *TOP, ["Division 2"], *LOW]),
    "heading rows and no headings": text([["Div A:"], *TOP, [], ["Div B:"], *LOW]),
    "stacked tables whose columns differ": text(
        [["Division 1"], HEAD, *TOP, ["Division 2"], HEAD[::-1], *(each[::-1] for each in LOW)]
    ),
    "the division as the names' heading": text(
        [["Division 1", "Email"], *TOP, ["Division 2", "Email"], *LOW]
    ),
    "side by side": workbook(S=beside([["Division 1"], HEAD, *TOP], [["Division 2"], HEAD, *LOW])),
    "side by side with no headings": text(beside([["Div 1"], *TOP], [["Div 2"], *LOW]), "\t"),
    "side by side, addresses first": text(
        beside(*([[t], HEAD[::-1], *(e[::-1] for e in p)] for t, p in (("A", TOP), ("B", LOW))), 0)
    ),
    "side by side under one row": text(
        beside([["Div 1 name", "Div 1 email"], *TOP], [["Div 2 name", "Div 2 email"], *LOW], 0)
    ),
    "side by side, one lower down": workbook(
        S=beside([["Division 1"], HEAD, *TOP], [[], [], [], ["Division 2"], HEAD, *LOW])
    ),
    "tabs": workbook(**{"Div 2": [HEAD, *LOW], "Div 1": [HEAD, *TOP], "Fees": [[12]]}),
    "a tab of everyone, and then tabs": workbook(
        All=[HEAD, *PEOPLE], A=[HEAD, *TOP], B=[HEAD, *LOW]
    ),
    "a parent's name and address": text(
        [[*HEAD, "Division", "Parent name", "Parent email"]]
        + [[*each, "Pat Doe", f"p{at}@x.org"] for at, each in enumerate(ALL)]
    ),
    "a line for each division": (
        f"Division 1: {', '.join(mailed(TOP))}\nDivision 2: {', '.join(mailed(LOW))}"
    ),
    "a column for each person": workbook(S=zip(*labelled(1, 2), strict=True)),
    "a column of ticks for each division": text(
        [
            [*HEAD, "Division 1", "Division 2"],
            *([n, a, d == 1 and "x", d == 2 and "x"] for n, a, d in ALL),
        ]
    ),
    "ditto marks": workbook(S=[[cell or '"' for cell in row] for row in once(1, 2)]),
    "lined up with spaces": "\n".join(f"{n:24}{a:24}{d}" for n, a, d in [[*HEAD, "Div"], *ALL]),
    "the division in brackets": "\n".join(f"{n} <{a}> (Div {d})" for n, a, d in ALL),
    "titles with more beside them": text(
        [["Division 1", "Mondays"], HEAD, *TOP, [], ["Division 2", "8 players"], *LOW]
    ),
    "First and Last under a title": text(
        beside(
            *([[t], ["First", "Last", "Mail"], *parted(p)] for t, p in (("I", TOP), ("II", LOW)))
        )
    ),
    "side by side, with one heading unknown": text(
        beside([["Division 1"], ["Имя", "Email"], *TOP], [["Division 2"], HEAD, *LOW], 0)
    ),
    "headings that begin with Name": text(
        [["Name - First Name", "Name - Last Name", "E-mail", "Division (pick one)"], *parted(ALL)]
    ),
    "names above addresses": "\n".join(
        ["Division 1", *map("\n".join, TOP), "", "Division 2", *map("\n".join, LOW)]
    ),
}
IN_OWN_WORDS = {
    "Spanish, the lower first": text(
        [[*HEAD, "División"], *labelled("Primera", "Segunda")[:0:-1]], ";"
    ),
    "words, the lower first": text(
        [labelled("Gold", "Silver")[0], *labelled("Gold", "Silver")[:0:-1]]
    ),
    "Premier above Division 1": text(labelled("Premier", "Division 1")),
    "heading rows of the club's own words": text([HEAD, ["Owls"], *TOP, ["Larks"], *LOW]),
    "stacked tables": text(
        [["Winter League 2027"], [], ["Premier"], HEAD, *TOP, [], ["Second Division"], HEAD, *LOW]
    ),
    "side by side with no gap": text(beside([["Owls"], HEAD, *TOP], [["Larks"], HEAD, *LOW], 0)),
    "a column for each division": workbook(
        S=[["Premier", "Championship"], *zip_longest(mailed(TOP), mailed(LOW))]
    ),
    "tabs with titles": workbook(Sheet1=[["Gold"], HEAD, *TOP], Sheet2=[["Bronze"], HEAD, *LOW]),
    "a known word and then the club's own": text([["Premier"], *TOP, [], ["Challengers"], *LOW]),
    "titles with a remark": text([HEAD, ["PREMIER (promoted: none)"], *TOP, ["DIV ONE"], *LOW]),
    "tabs": workbook(Owls=[HEAD, *TOP], Larks=LOW),
}
WITH_ONE_MORE = {
    "someone struck out": workbook(change=struck("A16"), S=[*labelled(1, 2), [*GONE, 1]]),
    "someone struck out beside another list": workbook(
        change=struck("A9"),
        S=beside([["Division 1"], HEAD, *TOP, GONE], [["Division 2"], HEAD, *LOW]),
    ),
    "a status": text([*with_column("Status", "In", "In"), [*GONE, 1, "Waiting list"]]),
    "a note that someone has gone": "\n".join(
        ["Div 1", *mailed(TOP), "Al Gone <al@x.org> (withdrawn)", "Div 2", *mailed(LOW)]
    ),
    "a division's reserves": text([["Div 1"], *TOP, ["Div 1 reserves"], GONE, ["Div 2"], *LOW]),
    "a waiting list with a long title": text([*labelled(1, 2), ["Waiting list for May"], GONE]),
    "an old copy": workbook(
        DivB=[HEAD, *LOW], DivA=[HEAD, *TOP], **{"DivA (old)": [HEAD, ["Al Gone", "al@x.org"]]}
    ),
    "a hidden sheet": workbook(hidden=["2025"], League=labelled(1, 2), **{"2025": [HEAD, GONE]}),
    "a tab of reserves": workbook(League=labelled(1, 2), Reserves=[HEAD, GONE]),
    "someone above the headings": text([GONE, *labelled(1, 2)]),
}
UNDIVIDED = {
    "notes after the addresses": "\n".join(f"{each} - away in May" for each in mailed(PEOPLE)),
    "one long line": " ".join(mailed(PEOPLE)),
    "one long line with no marks": " ".join(" ".join(each) for each in PEOPLE),
    "a To line in one cell": workbook(S=[["To: " + "; ".join(mailed(PEOPLE))]]),
    "a To line that was wrapped": ",\n".join(", ".join(mailed(each)) for each in (TOP, LOW)),
    "addresses before names": ", ".join(f"{address}, {name}" for name, address in PEOPLE),
    "captions": "\n\n".join(f"Name: {name}\nEmail: {address}" for name, address in PEOPLE),
    "slashes": "\n".join(map(" / ".join, PEOPLE)),
    "a sentence": ", ".join(f"{name} ({address})" for name, address in PEOPLE) + ".",
    "a title": text([["Tuesday Knights"], HEAD, *PEOPLE]),
    "a second address": text([[*HEAD, "Email 2"], *([n, a, f"x{a}"] for n, a in PEOPLE)]),
    "a form's pages": workbook(Sheet1=[HEAD, *TOP], Sheet2=[HEAD, *LOW]),
}


def usable(source):
    return sorted((r.name, r.address, r.division) for r in roster.read(source) if not r.problem)


@pytest.mark.parametrize("layout", DIVIDED)
def test_everyone_is_read_by_name_and_in_their_division(layout):
    assert usable(DIVIDED[layout]) == sorted(map(tuple, ALL))


@pytest.mark.parametrize("layout", IN_OWN_WORDS)
def test_the_secretary_is_asked_what_the_clubs_own_words_for_divisions_mean(layout):
    loaded = sheets.load(IN_OWN_WORDS[layout])
    first = roster.reading(loaded, blocks.find(loaded))
    meant = (1, 2) if first.rows[0].name == TOP[0][0] else (2, 1)

    chosen = dict(zip(first.labels, meant, strict=True))
    rows = roster.reading(loaded, blocks.find(loaded), chosen).rows

    assert f'"{next(iter(first.labels))}"' in first.rows[0].remark
    assert sorted([row.name, row.address, row.division] for row in rows) == sorted(ALL)


@pytest.mark.parametrize("layout", WITH_ONE_MORE)
def test_nobody_is_left_out_unless_the_secretary_says_so(layout):
    read = usable(WITH_ONE_MORE[layout])

    assert [each for each in read if each[1] != GONE[1]] == sorted(map(tuple, ALL))
    assert len(read) == len(ALL) + 1


def test_notes_are_no_divisions_and_leave_nobody_out(shared):
    rows = roster.read((shared / "faults/notes-column.csv").read_bytes())

    assert [(row.division, row.problem, row.remark) for row in rows] == [
        (division, "", "") for division in (1, 1, 1, 1, 2, 2, 2, 2)
    ]


@pytest.mark.parametrize("layout", UNDIVIDED)
def test_no_division_is_made_up(layout):
    assert usable(UNDIVIDED[layout]) == sorted((*each, None) for each in PEOPLE)


@pytest.mark.parametrize("name", ["forms1.csv", "merged.xlsx", "side.xlsx", "tabs.xlsx"])
def test_the_sample_rosters_need_no_correction(shared, name):
    rows = roster.read((shared / "faults/rosters" / name).read_bytes())

    assert [(row.name, row.division, row.problem) for row in rows] == [
        (name, 1 if at < 7 else 2, "") for at, (name, _) in enumerate(PEOPLE)
    ]


DOUBTFUL = {
    'Check that "Owls" is division 1.': text(labelled("Owls", "Larks")),
    'Check that "Div 1 South" is division 1.': text(labelled("Div 1 North", "Div 1 South")),
    'may be those in "Next season"': text(with_column("Next season", 2, 1)),
    'may be those in "Sarja"': text(labelled(1, 2, "Sarja")),
    'disagrees with "Division 1"': workbook(**{"Division 1": labelled(2, 1), "Fees": [[1]]}),
    "no division, though others have": text([*labelled(1, 2), GONE]),
    "This list is in 2 groups": text([HEAD, *TOP, [], *LOW]),
    "If they are divisions": "\n".join([*mailed(TOP), "", *mailed(LOW)]),
    "first names come before surnames": text([f, g, a] for g, f, a in parted(PEOPLE)),
    '"Sobrenome" may have more': text([["Nome", "Sobrenome", "Email"], *parted(PEOPLE)]),
    "It is struck out": WITH_ONE_MORE["someone struck out"],
    "on a hidden sheet": WITH_ONE_MORE["a hidden sheet"],
    'may be those in "2027 Division"': text(
        [[*HEAD, "2026 Division", "2027 Division"], *([n, a, 3 - d, d] for n, a, d in ALL)]
    ),
}


@pytest.mark.parametrize("remark", DOUBTFUL)
def test_what_could_mean_something_else_has_a_remark(remark):
    assert remark in " ".join(r.remark for r in roster.read(DOUBTFUL[remark]) if not r.problem)


@pytest.mark.parametrize("name", ["Ann Smith (captain)", "SMITH Ann", "S¿ren Dahl", "Ann Smith*"])
def test_an_odd_name_has_a_remark(name):
    assert roster.read(text([HEAD, [name, "a@x.org"]]))[0].remark.startswith("Check how the name")


@pytest.mark.parametrize(
    "layout", ["a form with a Paid column first", "heading rows", "side by side", "tabs"]
)
def test_a_plain_roster_has_no_remark(layout):
    assert {row.remark for row in roster.read(DIVIDED[layout])} == {""}


def test_a_person_with_no_address_is_not_taken_for_a_heading():
    source = text(
        [["Tuesday Knights"], [*HEAD, "Status"], *TOP, ["Al", "", "member"], ["Bo"], *LOW]
    )

    rows = roster.read(source)

    assert [row.name for row in rows if row.problem] == ["Al", "Bo"]
    assert {row.division for row in rows} == {None}


def test_headings_that_head_nobody_are_no_list():
    [row] = roster.read("Ann,Bo\nRank,Bo\n\nDivision 2,Name,Email\n,Cy,cy@x.org")

    assert (row.name, row.division) == ("Cy", 2)


_CELLS = st.sampled_from(
    [
        *("", "", "", "@", "@", "@", "Ann Lee <@>", "@; @", "see @ or @.", "x" * 310 + " @"),
        *("Name", "Email", "Parent email", "Division", "Division 2", "Reserves", "Owls", "1", "2"),
        *("Ann Lee", "Bo", "Yes", "Questions to @", "Division 1: @", "<>", ")", "To: ", "a, b"),
    ]
)
_SHEETS = st.lists(st.lists(st.lists(_CELLS, max_size=6), max_size=8), min_size=1, max_size=3)


@given(_SHEETS, st.sampled_from([",", "\t", ";", "workbook"]), st.randoms(use_true_random=False))
def test_every_address_is_a_row_or_is_listed_as_unused(tabs, kind, random):
    written = []

    def with_addresses(cell):
        first, *rest = cell.split("@")
        written.extend(fresh := [f"p{len(written) + n}x@example.org" for n in range(len(rest))])
        return first + "".join(map("".join, zip(fresh, rest, strict=True)))

    tabs = [[[with_addresses(cell) for cell in row] for row in tab] for tab in tabs]
    named = dict(zip(("Division 1", "Former members", "Sheet3"), tabs, strict=False))
    source = workbook(**named) if kind == "workbook" else "\n".join(text(t, kind) for t in tabs)
    loaded = sheets.load(source)
    if not written:
        with pytest.raises(Refusal, match="no mail address"):
            roster.read(source)
        return
    found = blocks.find(loaded)

    for _ in ("as guessed", "as a secretary might choose"):
        reading = roster.reading(loaded, found, {"Owls": divisions.LEFT_OUT})
        shown = " ".join([*(r.address for r in reading.rows), *(u.text for u in reading.unused)])
        assert [address for address in written if address not in shown] == []
        for block in found:
            block.is_used = random.random() < 0.8
            block.columns = {c: random.randrange(6) for c in roster.Column if random.random() < 0.4}
