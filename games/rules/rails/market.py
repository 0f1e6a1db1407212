"""The stock market: a grid of prices, with rows of different lengths."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

Cell = tuple[int, int]  # Row and column, from the top left.


@dataclass(frozen=True)
class Market:
    rows: Sequence[Sequence[int]]
    par_cells: Mapping[int, Cell]
    yellow: frozenset[Cell]  # Shares priced here do not count towards the certificate limit.

    def price(self, cell: Cell) -> int:
        return self.rows[cell[0]][cell[1]]

    def up(self, cell: Cell) -> Cell:
        return max(cell[0] - 1, 0), cell[1]

    def down(self, cell: Cell, rows: int = 1) -> Cell:
        """Moves down by `rows`, stopping at the bottom of the column."""
        bottom = sum(cell[1] < len(row) for row in self.rows) - 1
        return min(cell[0] + rows, bottom), cell[1]

    def right(self, cell: Cell) -> Cell:
        """Moves right, or up at the end of a row."""
        row, column = cell
        return (row, column + 1) if column + 1 < len(self.rows[row]) else self.up(cell)

    def left(self, cell: Cell) -> Cell:
        """Moves left, or down at the left edge."""
        row, column = cell
        return (row, column - 1) if column else self.down(cell)

    def rank(self, cell: Cell) -> tuple[int, int, int]:
        """Sorts the dearest first, then the one further right, then the higher."""
        return -self.price(cell), -cell[1], cell[0]
