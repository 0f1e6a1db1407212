"""Which column of a roster holds what: by its heading, or else by its cells."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from functools import lru_cache

from moderator.leagues.roster import cells, divisions
from moderator.leagues.roster.sheets import MAX_CELL, MAX_COLUMNS, SheetRow

DEPTH = 30  # How many rows may stand between the headings and the first address.

_MAIL = r"(?!no|without|needs).{0,40}(mail|courriel|correo).{0,40}"
_ANOTHERS = (
    r"parent|guardian|emergency|partner|spouse|friend|captain|old|former|previous|mailing|backup"
    r"|alternat|other|second(?!div)|work|confirm|paypal|refer"
)
_NO_NAME = r"user|nick|screen|team|club|town|city|school|game|file|league|division|group|note"
_OWN = rf"(?!.*({_ANOTHERS}|{_NO_NAME}))"


class Column(Enum):
    """Each value lists heading patterns, surest first, in lower case with no spaces or marks."""

    ADDRESS = (
        r"(your|own|players?|members?|new|current|main|primary)?e?mail(address)?",
        rf"(?!.*({_ANOTHERS})){_MAIL}",
        _MAIL,
    )
    GIVEN = (
        r"first(name)?|fname|givenname|forename|vorname|prénom|voornaam|nombre|imię",
        rf"{_OWN}.*(first|given|fore|christian)names?",
    )
    FAMILY = (
        r"l(ast)?name|surname|familyname|nachname|achternaam|apellidos?|cognome|nazwisko",
        rf"last|secondname|{_OWN}(?!.*(first|nameand)).*(last|sur|family)name",
    )
    NAME = (
        r"(your)?(full|real|player|member)?s?name|nom|naam|nome",
        r"displayname|players?|members?|spieler|entrants?|participants?",
        rf"{_OWN}(?!.*(first|given|fore|christian|middle|last|sur|family)name).*name.*",
    )
    DIVISION = (
        r"div(ision)?",
        r"(?!.*(last|previous|old))(.*division.*|div.{0,8})",
        r"(which)?(tier|liga|league|group|pool|section|level|flight)|grp|gruppe|poule|divisie|división|klasse|serie|дивизион",
        r".*division.*",
    )
    RANK = (
        r"(final|last)?(rank(ing)?|place|pos(ition)?|standing)|platz|rang",
        r"(final|last)?seed(ing)?",
    )
    POINTS = (r"total(points|pts)", r"points|pts|punkte", r"(total)?score|total", r"rating")


Columns = dict[Column, int]
Held = dict[int, list[str]]  # The cells of each column.

NAMES = (Column.NAME, Column.GIVEN, Column.FAMILY)


@lru_cache(maxsize=5000)
def meanings(cell: str) -> dict[Column, int]:
    """What a cell would mean as a heading, with the doubt about each meaning, from 0."""
    if "@" in cell or len(cell) > MAX_CELL:
        return {}
    word = re.sub(r"[\W_]", "", cell.casefold().replace("#", "number"))
    doubts = {
        column: [doubt for doubt, pattern in enumerate(column.value) if re.fullmatch(pattern, word)]
        for column in Column
    }
    if doubts[Column.ADDRESS]:  # Such as "Email (with your name)" or "Division 1 email".
        return {Column.ADDRESS: doubts[Column.ADDRESS][0]}
    if divisions.number(cell):  # "Division 1" stands over its people.
        del doubts[Column.DIVISION]
    return {column: found[0] for column, found in doubts.items() if found}


def is_anothers(heading: str) -> bool:
    """Whether it heads a second address, such as a parent's."""
    return meanings(heading).get(Column.ADDRESS) == len(Column.ADDRESS.value) - 1


def best(lines: Sequence[SheetRow], below: SheetRow, *, is_first: bool) -> SheetRow | None:
    """Which of these lines, which have no address, heads the people from `below` on."""
    found = []
    for line in (each for each in lines[-DEPTH:] if 1 < len(each.cells) <= MAX_COLUMNS):
        columns, doubt = _by_heading(line.cells)
        is_named = any(each in columns for each in NAMES)
        is_sure = any(meanings(each).get(Column.ADDRESS) == 0 for each in line.cells.values())
        # Further down, it could be a person with no address and a cell that says "member".
        if is_sure or (is_named and (is_first or Column.ADDRESS in columns)):
            found.append((len(columns), -doubt, line.number, line))
    if found:  # A title can look like headings, so the best is taken.
        return max(found, key=lambda each: each[:3])[-1]
    return lines[-1] if is_first and lines and _is_foreign(lines[-1], below) else None


def _is_foreign(line: SheetRow, below: SheetRow) -> bool:
    """Whether it has a word over the address, as headings do in any language."""
    over = line.cells.get(min(below.addresses), "")
    is_word = cells.could_be_name(over) and not re.search(r"\w\.\w|^no\b", over.casefold())
    return is_word and len(line.cells) > 1 and not divisions.number(over)


def by_column(people: Sequence[SheetRow]) -> Held:
    held = Held()
    for line in people:
        for at, cell in line.cells.items():
            held.setdefault(at, []).append(cell)
    return held


def guess(headings: Mapping[int, str], people: Sequence[SheetRow]) -> Columns:
    """Returns no columns for lines that do not make a table, such as a mail's To line."""
    held = by_column(people)
    counts = Counter(at for line in people for at in line.addresses)
    fullest = min(counts, key=lambda at: (-counts[at], at))
    if not headings and (len(held) < 2 or not _is_table(people, fullest)):
        return {}

    def fits(column: Column, at: int) -> bool:
        if column == Column.ADDRESS:
            return at in counts or at not in held
        names = sum(map(cells.could_be_name, held.get(at, [])))
        return column not in NAMES or at in counts or 2 * names >= len(held.get(at, [])) > 0

    columns = {Column.ADDRESS: fullest} | _by_heading(headings, fits)[0]
    spare = {at: held[at] for at in sorted(held) if at not in columns.values()}
    if Column.DIVISION not in columns:
        found = (at for at in spare if holds_divisions(spare[at], is_headed=at in headings))
        if (at := next(found, -1)) >= 0:
            columns[Column.DIVISION] = at
            del spare[at]
    is_bare = any(map(cells.is_bare_address, held[fullest]))
    if is_bare and not any(each in columns for each in NAMES):
        likely = {at: spare[at] for at in spare if _may_head_names(headings.get(at, ""))}
        columns |= _names(likely, len(people))
    elif [each for each in NAMES if each in columns] == [Column.NAME]:
        at = columns[Column.NAME]  # Its heading may be merged over two columns.
        is_parted = at + 1 not in headings and variety(spare.get(at + 1, [])) > len(people) / 2
        if is_parted and are_single_words(held.get(at, [])):
            columns[Column.GIVEN], columns[Column.FAMILY] = columns.pop(Column.NAME), at + 1
    return columns


def _by_heading(
    headings: Mapping[int, str], fits: Callable[[Column, int], bool] = lambda *_: True
) -> tuple[Columns, int]:
    """Returns each column's likeliest index, and the total doubt about their headings."""
    claims = [
        (doubt, at, column)
        for at, heading in headings.items()
        for column, doubt in meanings(heading).items()
        if fits(column, at)
    ]
    columns, doubts = Columns(), 0
    for doubt, at, column in sorted(claims, key=lambda claim: claim[:2]):
        if column not in columns and at not in columns.values():
            columns[column], doubts = at, doubts + doubt
    if all(each in columns for each in NAMES):  # The third may be such as "Name on BGG".
        del columns[Column.NAME]
    return columns, doubts


def _may_head_names(heading: str) -> bool:
    return bool(re.match(_OWN, heading.casefold()) or divisions.number(heading))


def _is_table(people: Sequence[SheetRow], at: int) -> bool:
    is_plain = [cells.is_bare_address(line.cells.get(at, "")) for line in people]
    is_one_each = all(len(line.addresses) <= 2 for line in people)
    return len(people) > 1 and is_one_each and sum(is_plain) >= 0.75 * len(people)


def variety(column: Sequence[str]) -> int:
    """How many different names it could hold."""
    return len(set(filter(cells.could_be_name, column)))


def are_single_words(column: Sequence[str]) -> bool:
    return sum(" " in cell for cell in column) < len(column) / 2


def holds_divisions(column: Sequence[str], *, is_headed: bool) -> bool:
    if not all(divisions.number(cell, alone=True) for cell in column):
        return False
    if any(len(cell) > 3 for cell in column):
        return True
    # Bare figures or letters could be anything, unless they part the people into a few groups.
    sizes = Counter(map(divisions.number, column))
    is_grouped = len(sizes) > 1 and set(sizes) == set(range(1, len(sizes) + 1))
    return not is_headed and is_grouped and min(sizes.values()) > 1


def _names(spare: Held, people: int) -> Columns:
    """Names differ from each other, and mostly have two words unless they take two columns."""
    likely = [at for at in spare if 2 * variety(spare[at]) >= people]
    if whole := [at for at in likely if not are_single_words(spare[at])]:
        return {Column.NAME: whole[0]}
    if parted := [at for at in likely if at + 1 in likely]:
        return {Column.GIVEN: parted[0], Column.FAMILY: parted[0] + 1}
    return {Column.NAME: likely[0]} if likely else {}
