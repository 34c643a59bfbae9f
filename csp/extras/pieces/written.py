"""The rows and entries of a piece list, as raw strings, before colours are turned into labels.

A cell here is one field of a row, as in a spreadsheet.
"""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from csp.base import limits
from csp.base.spreadsheet import cells
from csp.base.text import Text

# Read up to three header lines, and one piece past the limit, which shows that a list is too long.
_MOST_ROWS = 3 + limits.TILES.most + 1


class Row(NamedTuple):
    """A line of the file that is not blank, split into cells."""

    line: int
    text: str  # the whole line, trimmed
    cells: list[str]


class Entry(NamedTuple):
    """One piece as the file gives it, with the line to blame for any fault in it."""

    line: int
    id: int
    sides: Sequence[str]  # in the file's order


def rows_of(text: Text) -> list[Row]:
    """Split the lines into cells. Drop leading columns that are empty in every row."""
    rows = [
        Row(number, line, cells(text.line(number)))
        for number, line in islice(text.numbered(), _MOST_ROWS)
    ]
    margin = min((_leading_empty_cells(row) for row in rows), default=0)
    return [Row(row.line, row.text, row.cells[margin:]) for row in rows]


def _leading_empty_cells(row: Row) -> int:
    for column, cell in enumerate(row.cells):
        if cell:
            return column
    return len(row.cells)


def spelling(side: str) -> str:
    """Give the form in which colours are compared: `Red` is `red`, but `R` is not `r`."""
    letters = sum(char.isalpha() for char in side)
    return side.lower() if letters > 1 else side


def is_digits(cell: str) -> bool:
    """Tell whether a cell is a number with no sign, such as `17`."""
    return cell.isascii() and cell.isdigit()
