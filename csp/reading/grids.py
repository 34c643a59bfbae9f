"""Read a layout that is written as a grid, with rows such as `1951r2 2311f0 .` or `1951,,2311`."""

import re
from collections.abc import Sequence
from itertools import product

from csp.base import limits
from csp.base.errors import InputError
from csp.base.grid import Placement, by_cell
from csp.base.spreadsheet import SEPARATOR, split_row
from csp.base.text import Text

_CELL = re.compile(
    rf"""
    (?P<tile> [0-9]{{1,{limits.DIGITS.most}}} )     # `1951`
    (?:
        (?P<flip> [rf] ) (?P<turns> [0-3] )         # `1951r2`
        | \.0                                       # `1951.0`, from a pandas column with gaps
    )?
    | \.?                                           # an empty cell: a dot, or nothing
    """,
    re.IGNORECASE | re.VERBOSE,
)
_POSE = re.compile(r"[rf][0-3]", re.IGNORECASE)  # the `r2` of `1951r2`
_SPREADSHEET_DELIMITER = re.compile(r"[,;\t]")  # as in `1951,,2311`


def read_grid(text: Text, tile_count: int) -> list[list[Placement | int | None]]:
    """Give rows of placements, or of bare ids if no cell has a pose. An empty cell is None."""
    rows = {}  # the words of each line, by line number
    for number, line in enumerate(text.lines, 1):
        if words := _words(line):
            rows[number] = words
    has_poses = any(_is_row_with_poses(words) for words in rows.values())
    has_other_lines = not all(_is_row(words) for words in rows.values())
    if has_poses and has_other_lines:  # the text is a solve's output, with a grid in it
        _check_one_layout(text)
        rows = {number: words for number, words in rows.items() if _is_row_with_poses(words)}
    for number, words in rows.items():
        if not _is_row(words):
            raise text.error(number, "expected a row of a layout, such as '1951r2 2311f0 .'")

    grid = list(rows.values())
    if any(_SPREADSHEET_DELIMITER.search(text.line(number)) for number in rows):
        grid = _without_margins(grid, tile_count)
    return [[_content(word, has_poses) for word in row] for row in grid]


def has_grid_with_poses(text: Text) -> bool:
    return any(_is_row_with_poses(_words(line)) for line in text.lines)


def _words(line: str) -> list[str]:
    """Split a line into one word for each cell of the board, with "" for an empty one."""
    return [word for field in split_row(line) for word in SEPARATOR.split(field)]


def _is_row(words: list[str]) -> bool:
    return all(_CELL.fullmatch(word) for word in words)


def _is_row_with_poses(words: list[str]) -> bool:
    return _is_row(words) and any(_POSE.search(word) for word in words)


def _check_one_layout(text: Text) -> None:
    """Refuse the output of `count --list` if it lists more than one layout."""
    headings = [line for _, line in text.numbered() if line.startswith("Layout ")]
    if len(headings) > 1:
        raise InputError("this holds several layouts; keep one")


def _without_margins(grid: list[list[str]], tile_count: int) -> list[list[str]]:
    """Decide which of a spreadsheet's empty rows and columns are part of the board.

    Try several ways to trim them, and take the first that leaves exactly one cell for each tile.
    If none does, the board runs from the top left to the last row and column that hold anything.
    """
    word_at = {cell: word for cell, word in by_cell(grid).items() if word}
    if not word_at:
        word_at = {(0, 0): ""}  # a board has at least one cell
    used_rows = sorted({row for row, _ in word_at})
    used_cols = sorted({col for _, col in word_at})
    all_rows = range(len(grid))
    all_cols = range(max(len(row) for row in grid))
    rows_to_last = range(used_rows[-1] + 1)
    cols_to_last = range(used_cols[-1] + 1)
    cols_from_first_to_last = range(used_cols[0], used_cols[-1] + 1)

    def cut_out(rows: Sequence[int], cols: Sequence[int]) -> list[list[str]]:
        limits.TILES.check(len(rows) * len(cols))
        return [[word_at.get((row, col), "") for col in cols] for row in rows]

    row_choices: list[Sequence[int]] = [all_rows, rows_to_last, used_rows]
    col_choices = [all_cols, cols_to_last, cols_from_first_to_last]
    for rows, cols in product(row_choices, col_choices):
        if len(rows) * len(cols) == tile_count:
            return cut_out(rows, cols)
    return cut_out(rows_to_last, cols_to_last)


def _content(word: str, has_poses: bool) -> Placement | int | None:
    """Say what lies in a cell. In a grid that has poses, a bare id means pose r0."""
    match = _CELL.fullmatch(word)
    if match is None or match["tile"] is None:
        return None
    tile = int(match["tile"])
    if not has_poses:
        return tile
    if match["turns"] is None:
        return Placement(tile, turns=0, flipped=False)
    return Placement(tile, int(match["turns"]), flipped=match["flip"].lower() == "f")
