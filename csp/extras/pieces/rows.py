"""Read the table of a piece list: its size, its header, and the columns of sides and ids.

Rows, columns and cells here are those of the file, as in a spreadsheet. Colours are still strings.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from csp.base import limits
from csp.base.grid import Size
from csp.base.spreadsheet import cells
from csp.base.text import Text
from csp.extras.pieces.frames import COMPASS

# Read up to three header lines, and one piece past the limit, which shows that a list is too long.
_MOST_ROWS = 3 + limits.TILES.most + 1

# `0215` or `0215 @`, and whatever separates it from the next piece. The groups are digits and pin.
TETRAVEX_PIECE = re.compile(r"([0-9]{4})(?![0-9])\s*+(@?)[\s,;]*+")
_WORDS_FOR_SIDE = {
    "N": {"top", "north", "up", "n", "t", "u"},
    "E": {"right", "east", "e", "r"},
    "S": {"bottom", "south", "down", "s", "b", "d"},
    "W": {"left", "west", "w", "l"},
}
_BETWEEN_WORDS = re.compile(r"[\W_]+")  # as in `top_edge` or `Top (colour)`
_PANDAS_HEADER = ["", "0", "1", "2", "3"]  # pandas' header for an index and four unnamed columns
_MOST_SIZE_DIGITS = 9

# The two usual widths of a row, in cells.
_SIDES_ONLY = 4
_SIDES_AND_ID = 5
_ID = re.compile(r"(?P<digits>[0-9]+)(?:\.0+)?")  # `12`, or `12.0` as a spreadsheet may write it
_AROUND_ID = "#:."  # as in `#12`, `12:` and `12.`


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


# What may stand above the pieces: the board's size, and the names of the columns.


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


# Which columns hold the sides, and which holds the ids.


class _Columns(NamedTuple):
    """The indexes of the columns that hold the sides, that hold the ids, and that are ignored."""

    sides: list[int]
    id: int | None
    left_out: list[int]


def read_entries(
    text: Text, rows: list[Row], header: Header | None
) -> tuple[list[Entry], list[str]]:
    """Give the piece in each row, and a warning for each column that is left out.

    If no column holds ids, the pieces are numbered from 1.
    """
    width = header.width if header else _usual_width(rows)
    if width == _SIDES_ONLY:
        return [Entry(row.line, id, row.cells) for id, row in enumerate(rows, 1)], []

    columns = _named_columns(text, rows, header) if header else _guessed_columns(text, rows)
    entries = []
    for position, row in enumerate(rows, 1):
        id = position if columns.id is None else _id_in(text, row, columns.id)
        assert id is not None  # the column was chosen for having an id in every row
        entries.append(Entry(row.line, id, [row.cells[column] for column in columns.sides]))
    warnings = [
        f"column {column + 1} holds neither a side nor the ids, and is left out"
        for column in columns.left_out
    ]
    return entries, warnings


def _usual_width(rows: list[Row]) -> int:
    widths = Counter(len(row.cells) for row in rows)
    return _SIDES_AND_ID if widths[_SIDES_AND_ID] > widths[_SIDES_ONLY] else _SIDES_ONLY


def _named_columns(text: Text, rows: list[Row], header: Header) -> _Columns:
    """Take the sides from the header, and look for the ids among the other columns."""
    _check_widths(text, rows, least=max(header.side_columns) + 1, most=header.width)
    others = [column for column in range(header.width) if column not in header.side_columns]
    if 0 in others:  # ids usually come first, so a bad one there is reported as a typo
        _check_no_bad_id(text, rows, column=0)
    id_column = _id_column(text, rows, others)
    left_out = [column for column in others if column != id_column]
    return _Columns(header.side_columns, id_column, left_out)


def _guessed_columns(text: Text, rows: list[Row]) -> _Columns:
    """Expect ids in the first or last of five columns. Failing that, expect names in the first."""
    _check_widths(text, rows, least=_SIDES_AND_ID, most=_SIDES_AND_ID)
    first, last = 0, 4
    id_column = _id_column(text, rows, [first, last])
    if id_column == first:
        return _Columns(sides=[1, 2, 3, 4], id=first, left_out=[])
    if id_column == last:
        return _Columns(sides=[0, 1, 2, 3], id=last, left_out=[])
    names = {row.cells[first] for row in rows}
    if len(names) < len(rows):  # a repeat suggests a fifth colour, and not a name
        raise text.error(rows[0].line, "a piece has four colours; a fifth column must be ids")
    return _Columns(sides=[1, 2, 3, 4], id=None, left_out=[first])


def _check_widths(text: Text, rows: list[Row], least: int, most: int) -> None:
    for row in rows:
        if not least <= len(row.cells) <= most:
            cause = f"expected {most} cells as in the other lines, not {len(row.cells)}"
            raise text.error(row.line, cause)


def _id_column(text: Text, rows: list[Row], candidates: list[int]) -> int | None:
    """Give the first candidate column in which every row has a different id, if there is one."""
    suitable = [column for column in candidates if _distinct_ids(text, rows, column) == len(rows)]
    return suitable[0] if suitable else None


def _check_no_bad_id(text: Text, rows: list[Row], column: int) -> None:
    """If a column is mostly distinct ids, refuse the first row whose id is missing or repeated."""
    if _distinct_ids(text, rows, column) <= len(rows) / 2:
        return
    seen = set()
    for row in rows:
        id = _id_in(text, row, column)
        if id is None or id in seen:
            raise text.error(row.line, "expected an id: a whole number that no other piece has")
        seen.add(id)


def _distinct_ids(text: Text, rows: list[Row], column: int) -> int:
    """Count the different ids in a column."""
    ids = {_id_in(text, row, column) for row in rows}
    return len(ids - {None})


def _id_in(text: Text, row: Row, column: int) -> int | None:
    if column >= len(row.cells):
        return None
    match = _ID.fullmatch(row.cells[column].strip(_AROUND_ID))
    return text.integer(row.line, match["digits"]) if match else None
