from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from games.rules.refusal import Refusal
from moderator.leagues import roster

PEOPLE = [("Ann Smith", "ann@example.org"), ("José Müller", "jose@example.org")]
CLEAN = "Name,Email\nAnn Smith,ann@example.org\nJosé Müller,jose@example.org\n"


def people(source):
    return [(row.name, row.address) for row in roster.read(source) if not row.problem]


def workbook(*sheets):
    book, saved = openpyxl.Workbook(), BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


def repacked(data, name, change):
    saved = BytesIO()
    with ZipFile(BytesIO(data)) as old, ZipFile(saved, "w", ZIP_DEFLATED) as new:
        for part in old.namelist():
            new.writestr(part, change(old.read(part)) if part.endswith(name) else old.read(part))
    return saved.getvalue()


@pytest.mark.parametrize(
    "source",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", ";").replace("\n", "\r\n").encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("\n", "\r").encode(),
        "sep=;\nMailing list 2027;\n;\nE-MAIL ADDRESS;NAME\nANN@EXAMPLE.ORG ; ANN SMITH\n;\n"
        "jose@example.org;josé müller\n;\n",
        "Timestamp,First name,Surname,Your e-mail\n1,Ann,Smith,ann@example.org\n"
        "2,José,Müller,jose@example.org",
        "Name;Vorname;E-Mail\nSmith;Ann;ann@example.org\nMüller;José;jose@example.org",
        'Player,Email\n"Smith, Ann",mailto:ann@example.org\n"Müller, José",jose@example.org',
        "Gracz,Email\nAnn Smith,ann@example.org\nJosé Müller,jose@example.org",
        "Ann Smith <ann@example.org>\n\n  José Müller <Jose@Example.org>,",
        '"Smith, Ann" <ann@example.org>, "José Müller" <jose@example.org>',
        "Smith, Ann <ann@example.org>; Müller, José <jose@example.org>",
        "1. Ann Smith - ann@example.org\n2. José Müller (jose@example.org)",
        "ann@example.org\tAnn Smith\njose@example.org\tJosé Müller",
        "Ann,Smith,ann@example.org,paid\nJosé,Müller,jose@example.org,",
        "| Name | Email |\n| Ann Smith | ann@example.org |\n| José Müller | jose@example.org |",
        workbook(
            [["Notes"]], [["Members"], [], [None, "name", "MAIL"], *([1, *p] for p in PEOPLE)]
        ),
    ],
    ids=range(18),
)
def test_a_roster_reads_the_same_however_it_was_saved(source):
    assert [(row.name, row.address, row.problem) for row in roster.read(source)] == [
        (*person, "") for person in PEOPLE
    ]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Zoë Lefèvre", "cp1252"),
        ("Søren Ågård", "cp1252"),
        ("Begoña Muñoz", "cp1252"),
        ("João Gonçalves", "cp1252"),
        ("Chloé Groß", "macintosh"),
        ("山田 太郎", "shift_jis"),
        ("Łukasz Żółć", "cp1250"),
        ("Мария Иванова", "cp1251"),
    ],
)
def test_names_survive_in_the_chosen_alphabet_and_in_unicode(name, encoding):
    text = f"Name;Email\n{name};a@example.org\n"

    assert roster.read(text.encode(encoding), encoding)[0].name == name
    for unicode in ("utf-8", "utf-16"):
        assert roster.read(text.encode(unicode))[0].name == name


@pytest.mark.parametrize(
    "source",
    [
        "Member #,Name,Email\n1041,Ann Smith,ann@example.org",
        "Member,Name,Email\n1041,Ann Smith,ann@example.org",
        "Player #,Player,Email\n7,Ann Smith,ann@example.org",
        "Name,Parent email,Email\nAnn Smith,mum@example.org,ann@example.org",
        "Name,Old email,Contact email\nAnn Smith,old@example.org,ann@example.org",
        "Members,Spring 2027\nEmail,Name\nann@example.org,Ann Smith",
        "Members,Mailing list\nEmail,Name\nann@example.org,Ann Smith",
        "Players;as of 3 May\nSurname;First name;Email\nSmith;Ann;ann@example.org",
        "Smith, Ann ann@example.org",
    ],
)
def test_the_surest_heading_wins_wherever_it_stands(source):
    assert roster.read(source) == [roster.Row(source.count("\n") + 1, *PEOPLE[0])]


def test_points_seed_before_a_rating_and_a_rank_before_an_old_seed():
    for columns, seeding in (("Rating,Points", "2 points"), ("Seed,Rank", "rank 2")):
        assert roster.read(f"Name,Email,{columns}\nAnn,a@example.org,9,2")[0].seeding == seeding


def test_an_address_from_another_column_is_pointed_out():
    [row] = roster.read("Name,Parent email,Email\nAnn,mum@example.org,")

    assert "from another column" in row.remark


@pytest.mark.parametrize("headings", ["", "Name,Email\n"])
@pytest.mark.parametrize("address", ["Ben Ng@example.org", "Ben J. O'Ng@example.org"])
def test_an_address_with_a_space_in_it_is_not_taken_for_another(headings, address):
    [row] = roster.read(f"{headings}Ben,{address}")

    assert "not a whole mail address" in row.problem


@pytest.mark.parametrize(
    "source",
    [
        'Name,Email\n"John Smith, Jr.",j@example.org',
        'Name,Email\n"Smith, John, Jr.",j@example.org',
        "John Smith, Jr. <j@example.org>",
        "John Smith, Jr., j@example.org",
    ],
)
def test_a_suffix_stays_at_the_end_of_a_name(source):
    assert people(source) == [("John Smith Jr.", "j@example.org")]


def test_bare_addresses_are_people_but_a_second_address_is_not():
    assert people("a@example.org, b@example.org") == [("", "a@example.org"), ("", "b@example.org")]
    [row] = roster.read("Ann, a@example.org, b@example.org")
    assert (row.address, row.remark) == ("a@example.org", "Only the first address is used.")


def test_each_row_that_cannot_be_used_has_its_number_and_its_reason():
    rows = roster.read(
        "Ask sec@example.org\nName,Email\nAnn,ann@example.org\n\nBen,\nCy,cy@example\n"
        "Ann,ANN@example.org\nDee,ann@example.org\nEd,ed jones@example.org\nFay,fay at example.org"
    )

    assert [(row.number, row.problem.split(".")[0]) for row in rows] == [
        (1, ""),
        (3, ""),
        (5, "It has no mail address"),
        (6, "That is not a whole mail address"),
        (7, "It repeats row 3"),
        (8, "Ann has that address, in row 3"),
        (9, "That is not a whole mail address"),
        (10, "That is not a whole mail address"),
    ]


def test_earlier_standings_give_a_seeding_and_what_is_unclear_is_said():
    rows = roster.read(
        "Name;Email;Div;Points\nA;a@x.org;Division 2;12,5\nB;b@x.org;a;7\nC;c@x.org;Premier;1,234"
    )

    assert [row.seeding for row in rows] == ["division 2, 12.5 points", "division 1, 7 points", ""]
    assert 'Choose a division for "Premier"' in rows[2].remark
    assert '"1,234" is left out' in rows[2].remark
    assert roster.read("Pos,Name,Email,Pts\n3rd,A,a@x.org,9")[0].seeding == "rank 3"


_SMALL = workbook([PEOPLE[0]])
_ENTITIES = b'<!DOCTYPE x [<!ENTITY a "aaaaaaaaaa"><!ENTITY b "&a;&a;&a;&a;">]>'


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        (b"", "no mail address"),
        ('Al, al@example.org\n"Bo, bo@example.org\nCy, cy@example.org', "Row 2 opens a quot"),
        (b"a@example.org\n" * 80_000, "may be 1 MB"),
        ("a@example.org" + "\n" * 6000, "5,000 rows"),
        ("".join(f"a{n}@example.org\n" for n in range(501)), "500 people"),
        ("x" * 200_000 + "@", "not a list of people"),
        (b"\xd0\xcf\x11\xe0" + bytes(100), "save it as CSV"),
        (_SMALL[:500], "damaged"),
        (repacked(_SMALL, "sheet2.xml", lambda xml: xml + b" " * 6_000_000), "too large"),
        (repacked(_SMALL, "sheet2.xml", lambda xml: _ENTITIES + xml), "damaged"),
        (
            repacked(_SMALL, "sheet2.xml", lambda x: x.replace(b'r="1"', b'r="999999999"')),
            "no mail",
        ),
    ],
    ids=range(11),
)
def test_what_is_no_roster_or_too_large_is_refused_with_the_reason(source, reason):
    with pytest.raises(Refusal, match=reason):
        roster.read(source)


@given(st.text('an@.,;"<> \t\n\r\0Email') | st.binary(max_size=60))
def test_nothing_else_goes_wrong_whatever_is_given(source):
    try:
        rows = roster.read(source)
    except Refusal:
        return
    assert all(row.problem or row.address.count("@") == 1 for row in rows)
