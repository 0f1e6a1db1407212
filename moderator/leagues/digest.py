"""Standings and results as sentences, which read well in any mail app."""

from games.models import Player
from games.rules.view import Section
from games.rules.wording import count, listed
from moderator.leagues.points import shown
from moderator.leagues.scoreboard import Division, Row, Scoreboard, Table

OWN, OTHERS = 30, 10  # How many lines of the reader's division, and of each other one.


def standings(board: Scoreboard, reader: Player | None) -> list[Section]:
    own = division_of(board, reader)
    return [
        Section(board.heading(each), _lines(board, each, reader, is_own=each is own))
        for each in board.divisions
    ]


def division_of(board: Scoreboard, reader: Player | None) -> Division | None:
    return next((d for d in board.divisions if any(_is(row, reader) for row in d.rows)), None)


def result(table: Table) -> str:
    places = [
        f"{seat} {shown(seat.award.points)}" for seat in table.by_place if seat.award is not None
    ]
    return f"At {table.fixture} ({table.title}) the points went to {listed(places)}."


def points(row: Row) -> str:
    return f"{shown(row.line.points)} point{'s' * (row.line.points != 1)}"


def _lines(
    board: Scoreboard, division: Division, reader: Player | None, *, is_own: bool
) -> list[str]:
    if not division.has_results:
        names = [str(row.entry) for row in division.rows[:OWN]]
        names += [f"{len(division.rows) - OWN} more"] * (len(division.rows) > OWN)
        return [f"No game has finished. The players are {listed(names)}."]
    most = OWN if is_own or len(board.divisions) == 1 else OTHERS
    rows = [row for n, row in enumerate(division.rows) if n < most or _is(row, reader)]
    lines = [_line(row, reader, is_final=board.season.closed_at is not None) for row in rows]
    left_out = len(division.rows) - len(rows)
    return lines + [f"And {count(left_out, 'other')}."] * bool(left_out)


def _line(row: Row, reader: Player | None, *, is_final: bool) -> str:
    line = row.line
    games = (
        count(line.games, "game") if is_final else f"{line.played} of {count(line.games, 'game')}"
    )
    marks = ["dropped out"] * row.entry.has_dropped_out
    marks += [f"goes {row.move}"] * bool(is_final and row.move)
    name = f"{row.entry}{' (you)' * _is(row, reader)}"
    return ", ".join([f"{line.rank}. {name}", f"{points(row)} from {games}", *marks]) + "."


def _is(row: Row, reader: Player | None) -> bool:
    return reader is not None and row.entry.player_id == reader.pk
