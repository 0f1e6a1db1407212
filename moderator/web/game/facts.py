"""The figures that bear on a move, picked from the position so that they can stand beside it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from games.rules.match import Match
from games.rules.view import Table
from games.rules.wording import who, with_names


@dataclass(frozen=True)
class Row:
    subject: str
    figures: Sequence[tuple[str, str]]  # Each has its column's heading.


@dataclass(frozen=True)
class Facts:
    rows: Sequence[Row]
    lines: Sequence[str]


def facts_of(match: Match, seat: int, topics: Sequence[str]) -> Facts:
    """Returns what the position says of the player, and of whatever else `topics` name.

    A topic is a text such as the stage or a click's label, which may name a company.
    """
    # With stand-ins for the names, "Ann" is not found in "Ann Lee", nor a player in a topic.
    unnamed, own = replace(match, names=[*map(who, range(len(match.names)))]), who(seat)
    view, words = unnamed.view(), set(re.split(r"[\s:,()]+", " ".join(topics)))
    others = [row[0] for table in view.tables for row in table.rows if row[0] in words]
    # A mail's tables may have more columns than the view's.
    panels = match.title.guide.panels(unnamed, (), is_to_move=False) if others else ()
    tables = [*(each for each in panels if isinstance(each, Table)), *view.tables]
    found = [row for subject in (*others, own) if (row := _row(tables, subject))]
    lines = [line for section in view.sections for line in section.lines]
    beginnings = tuple(f"{subject} " for subject in others)
    lines = [line for line in lines if (line.startswith(beginnings) if others else own in line)]
    return Facts(
        [replace(row, subject=with_names(row.subject, match.names)) for row in found],
        [with_names(line, match.names) for line in lines],
    )


def _row(tables: Sequence[Table], subject: str) -> Row | None:
    for table in tables:
        for first, *cells in table.rows:
            if first == subject:
                return Row(subject, list(zip(table.headings[1:], cells, strict=True)))
    return None
