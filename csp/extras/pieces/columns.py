"""Find out which columns of a piece list hold the sides, and which holds the ids.

`pieces.read_list` calls this on the rows below any header. A cell here is one field of a row.
"""

import re
from collections import Counter
from typing import NamedTuple

from csp.base.text import Text
from csp.extras.pieces.headers import Header
from csp.extras.pieces.written import Entry, Row

# The two usual widths of a row, in cells.
_SIDES_ONLY = 4
_SIDES_AND_ID = 5
_ID = re.compile(r"(?P<digits>[0-9]+)(?:\.0+)?")  # `12`, or `12.0` as a spreadsheet may write it
_AROUND_ID = "#:."  # as in `#12`, `12:` and `12.`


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
