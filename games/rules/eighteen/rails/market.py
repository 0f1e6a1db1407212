"""The stock market: a grid of prices, with rows of different lengths."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

Cell = tuple[int, int]  # Row and column, from the top left.


@dataclass(frozen=True)
class Market:
    rows: Sequence[Sequence[int]]  # A 0 stands for a cell that the grid does not have.
    par_cells: Mapping[int, Cell]
    yellow: frozenset[Cell]  # Shares priced here do not count towards the certificate limit.
    orange: frozenset[Cell] = frozenset()  # Nor here, where a player may also hold any amount.
    brown: frozenset[Cell] = frozenset()  # As orange, and a title may let several be bought.
    closing: frozenset[Cell] = frozenset()  # A title may end when a marker gets here.

    @cached_property
    def unlimited(self) -> frozenset[Cell]:
        return self.orange | self.brown

    @cached_property
    def uncounted(self) -> frozenset[Cell]:
        return self.yellow | self.unlimited

    def price(self, cell: Cell) -> int:
        return self.rows[cell[0]][cell[1]]

    def up(self, cell: Cell) -> Cell:
        return max(cell[0] - 1, 0), cell[1]

    def down(self, cell: Cell, rows: int = 1) -> Cell:
        """Moves down by `rows`, stopping at the bottom of the column."""
        bottom = sum(cell[1] < len(row) and row[cell[1]] > 0 for row in self.rows) - 1
        return min(cell[0] + rows, bottom), cell[1]

    def right(self, cell: Cell) -> Cell:
        """Moves right, or up at the end of a row."""
        row, column = cell
        return (row, column + 1) if column + 1 < len(self.rows[row]) else self.up(cell)

    def left(self, cell: Cell) -> Cell:
        """Moves left, or down at the left edge."""
        row, column = cell
        return (row, column - 1) if column and self.rows[row][column - 1] else self.down(cell)

    def rank(self, cell: Cell) -> tuple[int, int, int]:
        """Sorts the dearest first, then the one further right, then the higher."""
        return -self.price(cell), -cell[1], cell[0]
