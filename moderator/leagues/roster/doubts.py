"""What the secretary should check, because the roster could as well mean something else."""

import unicodedata
from collections.abc import Iterator
from itertools import groupby

from moderator.leagues.roster import cells, divisions, headings
from moderator.leagues.roster.blocks import Block
from moderator.leagues.roster.headings import NAMES, Column
from moderator.leagues.roster.sheets import SheetRow

SMALLEST_GROUP = 3  # Shorter runs of rows are a list that is spaced out.


def of_list(block: Block) -> list[str]:
    held = headings.by_column(block.people) if block.columns else {}
    spare = {at: column for at, column in held.items() if at not in block.columns.values()}
    found = [*_of_names(block, held, spare), *_of_divisions(block, held, spare), *_of_groups(block)]
    return ["This list is on a hidden sheet."] * block.is_hidden + found


def of_row(block: Block, line: SheetRow, name: str) -> Iterator[str]:
    own = {block.columns[each] for each in (Column.ADDRESS, *NAMES) if each in block.columns}
    if (own or line.cells.keys()) & set(line.struck):
        yield "It is struck out in the sheet."
    # Such as a note in the name, a mark from the wrong alphabet, or a surname first in capitals.
    marks = {each for each in name if unicodedata.category(each)[0] in "NPS"}
    first = name.partition(" ")[0]
    if marks - set(".'-\u2019") or (first.isalpha() and first[2:].isupper()):
        yield "Check how the name is written."


def _of_names(block: Block, held: headings.Held, spare: headings.Held) -> Iterator[str]:
    taken = [block.columns[each] for each in NAMES if each in block.columns]
    if len(taken) > 1 and not all(headings.meanings(block.headings.get(at, "")) for at in taken):
        yield "In this list, check that first names come before surnames."
    if len(taken) != 1 or not headings.are_single_words(held.get(taken[0], [])):
        return
    for at in spare:
        if headings.variety(spare[at]) > len(block.people) / 2:
            yield f'The names in this list are single words. "{_title(block, at)}" may have more.'
            return


def _of_divisions(block: Block, held: headings.Held, spare: headings.Held) -> Iterator[str]:
    used = held.get(block.columns.get(Column.DIVISION, -1), [])
    rivals = [
        _title(block, at)
        for at, column in spare.items()
        if column != used
        if Column.DIVISION in headings.meanings(block.headings.get(at, ""))
        or headings.holds_divisions(column, is_headed=False)
    ]
    if rivals:
        yield f'The divisions of this list may be those in "{cells.quoted(rivals)}".'
    for line in block.people if used else ():
        own = divisions.number(line.cells.get(block.columns[Column.DIVISION], ""))
        above = next(filter(divisions.number, (line.title, block.sheet)), "")
        if above and own not in (None, divisions.number(above)):
            yield f'This list takes divisions from a column that disagrees with "{above}".'
            return


def _of_groups(block: Block) -> Iterator[str]:
    if Column.DIVISION in block.columns or divisions.number(block.sheet):
        return
    runs = groupby(enumerate(block.lines), key=lambda each: each[1].number - each[0])
    sizes = [len(list(run)) for _, run in runs]
    is_titled = any(line.title for line in block.lines)
    if len(sizes) > 1 and min(sizes) >= SMALLEST_GROUP and not is_titled:
        yield (
            f'This list is in {len(sizes)} groups. If they are divisions, write "Division 1" '
            "and so on above them."
        )


def _title(block: Block, at: int) -> str:
    return cells.quoted([block.headings.get(at) or f"Column {cells.letter(at)}"])
