"""Read what may stand above a list of pieces: the board's size, and the names of the columns.

Rows, columns and cells here are those of the file, as in a spreadsheet.
"""

import re
from typing import NamedTuple

from csp.base.grid import Size
from csp.base.text import Text
from csp.extras.pieces.frames import COMPASS
from csp.extras.pieces.tetravex import TETRAVEX_PIECE
from csp.extras.pieces.written import Row, is_digits

_WORDS_FOR_SIDE = {
    "N": {"top", "north", "up", "n", "t", "u"},
    "E": {"right", "east", "e", "r"},
    "S": {"bottom", "south", "down", "s", "b", "d"},
    "W": {"left", "west", "w", "l"},
}
_BETWEEN_WORDS = re.compile(r"[\W_]+")  # as in `top_edge` or `Top (colour)`
_PANDAS_HEADER = ["", "0", "1", "2", "3"]  # pandas' header for an index and four unnamed columns
_MOST_SIZE_DIGITS = 9


class Header(NamedTuple):
    """A row that names the columns. The examples are for `id,top,left,bottom,right`."""

    order: str  # of the sides: "NWSE"
    side_columns: list[int]  # [1, 2, 3, 4]
    width: int  # 5


def take_size(text: Text, rows: list[Row]) -> tuple[Size | None, list[Row]]:
    """Give the board that the first rows state, if they do, and the rows that remain.

    A size is `COLUMNS ROWS`, or one number for a square. Two other kinds of row are skipped: the
    number of pieces, above the size; and `0`, the number of hints, above or below it.
    """
    board = None
    for index, row in enumerate(rows):
        if not _is_one_or_two_numbers(row):
            return board, rows[index:]
        if board is not None and row.cells != ["0"]:
            return board, rows[index:]
        numbers = [text.integer(row.line, cell) for cell in row.cells]
        rows_below = len(rows) - index - 1
        # A `1` above a single piece is taken for the size, 1x1.
        counts_pieces = numbers == [rows_below] and rows_below > 1
        counts_hints = numbers == [0]
        if not counts_pieces and not counts_hints:
            board = Size(rows=numbers[-1], cols=numbers[0])
    return board, []


def _is_one_or_two_numbers(row: Row) -> bool:
    if TETRAVEX_PIECE.match(row.text):
        return False
    return len(row.cells) in (1, 2) and all(is_digits(cell) for cell in row.cells)


def without_pandas_header(rows: list[Row]) -> list[Row]:
    if rows and rows[0].cells == _PANDAS_HEADER:
        return rows[1:]
    return rows


def take_header(rows: list[Row]) -> tuple[Header | None, list[Row]]:
    """Give (the header, the rows below it), or (None, all the rows) if there is no header."""
    if not rows:
        return None, rows
    first, rest = rows[0], rows[1:]
    header = as_header(first.cells)
    if header is None or _is_piece_in_letters(first, rest):
        return None, rows
    return header, rest


def as_header(cells: list[str]) -> Header | None:
    """Read a row as a header, if its cells name each of the four sides once."""
    side_in_column = {}
    for column, cell in enumerate(cells):
        words = set(_BETWEEN_WORDS.split(cell.lower()))
        for side, words_for_side in _WORDS_FOR_SIDE.items():
            if words & words_for_side:
                side_in_column[column] = side
    order = "".join(side_in_column.values())
    if sorted(order) != sorted(COMPASS):
        return None
    return Header(order, side_columns=list(side_in_column), width=len(cells))


def _is_piece_in_letters(first: Row, rest: list[Row]) -> bool:
    """Tell whether a row like `N E S W` is a piece: three or more of its cells recur below."""
    later_cells = {cell for row in rest for cell in row.cells}
    recurring = [cell for cell in first.cells if cell in later_cells]
    return len(recurring) >= 3


def may_end_in_size(first: Row, rows_below: int) -> bool:
    """Tell whether the first row may be a header whose last two numbers are the board's size.

    For example, `5 8 3 4` may be such a header if 3 * 4 rows follow it.
    """
    if not all(is_digits(cell) and len(cell) <= _MOST_SIZE_DIGITS for cell in first.cells):
        return False
    area = int(first.cells[-2]) * int(first.cells[-1])
    return area > 0 and area == rows_below
