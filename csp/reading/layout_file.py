"""Read a user's layout, as given to verify, pins or start.

It may be a grid, JSON, a link (a board viewer's URL), or Python rows.
"""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple

from csp.base import limits
from csp.base.errors import InputError, excerpt
from csp.base.grid import AS_GIVEN, Cell, Layout, Placement, Pose, Size, by_cell, size_of
from csp.base.limits import is_whole
from csp.base.spreadsheet import SEPARATOR, split_row
from csp.base.text import Text, as_text, read_json
from csp.extras.pieces.links import EMPTY, parse_link
from csp.jigsaw.tiles import Jigsaw, Look

NOT_A_ROW = "expected a row of a layout, such as '1951r2 2311f0 .'"
_EXAMPLE = '{"tile": 1951, "turns": 0, "flipped": false}'
_LONGEST_PATH = 1000  # characters; a longer string is not looked for among the files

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


class PartialLayout(NamedTuple):
    """A layout that may have empty cells, and tiles whose pose is not given."""

    board: Size
    tiles: dict[Cell, int]
    poses: dict[Cell, Pose]
    motifs: str | None = None  # the viewer's set of patterns, if the layout came from a link

    @property
    def is_full(self) -> bool:
        return len(self.tiles) == self.board.area

    def layout(self) -> Layout:
        """Give rows of placements; every cell must be filled. A missing pose becomes r0."""
        placements = []
        for cell in self.board.cells():
            pose = self.poses.get(cell, AS_GIVEN)
            placements.append(Placement(self.tiles[cell], pose.turns, pose.flipped))
        return self.board.in_rows(placements)


def as_partial_layout(source: Any, puzzle: Jigsaw) -> PartialLayout:
    """Read a layout from any of these sources.

    - text, or a `Path` to a file
    - a result, or the dict of its JSON
    - rows whose items are placements, tile ids or None
    """
    source = text_or_object(source)
    if isinstance(source, Text):
        return read_layout(source, puzzle)
    if isinstance(source, dict):
        return _from_rows(source.get("layout"))
    if hasattr(source, "layout"):
        return _from_rows(source.layout)
    return _from_rows(source)


def text_or_object(source: Any) -> Any:
    """Read a string or a `Path` as a `Text`, and leave any other source as it is."""
    if isinstance(source, str) and len(source) <= _LONGEST_PATH and os.path.isfile(source):
        raise InputError(f"{excerpt(source)} names a file; give it as a pathlib.Path")
    return as_text(source, "<layout>") if isinstance(source, str | os.PathLike) else source


def as_it_lies(puzzle: Jigsaw) -> PartialLayout | None:
    """Give the layout that a puzzle's own file shows. Only a link shows one."""
    if not puzzle.piece_file.is_laid or puzzle.piece_file.board is None:
        return None
    placements = [tile.placed(AS_GIVEN) for tile in puzzle.tiles]
    return _from_rows(puzzle.piece_file.board.in_rows(placements))


def read_layout(text: Text, puzzle: Jigsaw) -> PartialLayout:
    """Read JSON, a link or a grid. A link or a grid may be surrounded by a solve's other output."""
    first_line_number, first_line = text.first()
    link_lines = [number for number, line in text.numbered() if "board_edges" in line.lower()]
    try:
        if first_line.startswith(("{", "[[")):
            return _from_json(read_json(text))
        # If the text has both a link and a grid, prefer the grid, since a link has no ids.
        if link_lines and not has_grid_with_poses(text):
            return _from_link(text, link_lines[0], puzzle)
        return _from_rows(read_grid(text, len(puzzle.tiles)))
    except InputError as error:
        if error.line is None:  # the error is about the layout as a whole
            raise InputError(error.cause, text.name, first_line_number) from None
        raise


def _from_json(data: object) -> PartialLayout:
    rows = data.get("layout") if isinstance(data, dict) else data
    given = _from_rows(rows)
    has_bare_ids = len(given.poses) < len(given.tiles)
    if has_bare_ids:
        raise InputError(f"in JSON, each cell is null or like {_EXAMPLE}")
    return given


def _from_rows(rows: Any) -> PartialLayout:
    board = _board_of(rows)
    tiles = {}
    poses = {}
    for cell, item in by_cell(rows).items():
        if is_whole(item):
            tiles[cell] = int(item)
        elif item is not None:
            placement = _checked_placement(item, cell)
            tiles[cell] = placement.tile
            poses[cell] = placement.pose
    return PartialLayout(board, tiles, poses)


def _board_of(rows: Any) -> Size:
    """Give the size of some rows, and refuse them unless they make a rectangle."""
    if not _is_list(rows) or not all(_is_list(row) for row in rows):
        raise InputError(f'a "layout" is a list of rows, each a list of {_EXAMPLE}')
    widths = {len(row) for row in rows}
    if len(widths) != 1 or 0 in widths:
        raise InputError("a layout needs rows of one length, and at least one cell")
    board = size_of(rows)
    limits.TILES.check(board.area)
    return board


def _is_list(value: object) -> bool:
    is_numpy_array = getattr(value, "ndim", 0) > 0
    return isinstance(value, list | tuple) or is_numpy_array


def _checked_placement(item: object, cell: Cell) -> Placement:
    """Take a `Placement`, or a dictionary with the same fields, if the values make sense."""
    fields = item._asdict() if isinstance(item, Placement) else item
    match fields:
        case {"tile": tile, "turns": turns, "flipped": bool(flipped)}:
            are_turns_valid = is_whole(turns) and 0 <= turns <= 3
            if is_whole(tile) and are_turns_valid:
                return Placement(int(tile), int(turns), flipped)
    row, col = cell
    raise InputError(
        f"cell {row},{col} should be like {_EXAMPLE}, with turns from 0 to 3: {excerpt(str(item))}"
    )


def _from_link(text: Text, line_number: int, puzzle: Jigsaw) -> PartialLayout:
    """Give each cell the first unused piece that can show its colours, since a link has no ids."""
    if puzzle.has_pixels:
        raise text.error(
            line_number, "a link is a layout of coloured pieces, and these are pixel tiles"
        )
    link = parse_link(text, line_number)
    looks_showing = _looks_by_colours(puzzle)
    # A link shows an empty cell as four sides of colour 0. Such cells are read as pieces instead if
    # the puzzle has enough pieces like that to fill them all.
    has_empty_cells = link.cells.count(EMPTY) > len(looks_showing[EMPTY])

    tiles = {}
    poses = {}
    used = set()
    for cell, colours in zip(link.board.cells(), link.cells, strict=True):
        if colours == EMPTY and has_empty_cells:
            continue
        unused = (look for look in looks_showing[colours] if look.tile not in used)
        look = next(unused, None)
        if look is None:
            row, col = cell
            shown = " ".join(str(colour) for colour in colours)
            raise text.error(line_number, f"no piece is left for cell {row},{col} ({shown})")
        used.add(look.tile)
        tiles[cell] = look.tile
        poses[cell] = look.poses[0]
    return PartialLayout(link.board, tiles, poses, link.motifs)


def _looks_by_colours(puzzle: Jigsaw) -> defaultdict[tuple[int, ...], list[Look]]:
    """Group the looks by their colours. In a group, r0 comes first and flipped looks come last."""
    groups: defaultdict[tuple[int, ...], list[Look]] = defaultdict(list)
    for look in sorted(puzzle.looks, key=lambda look: (look.flipped, look.turns > 0)):
        groups[look.sides].append(look)
    return groups


# A grid, with rows such as `1951r2 2311f0 .` or `1951,,2311`.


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
            raise text.error(number, NOT_A_ROW)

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
