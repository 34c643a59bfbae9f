"""Read a user's layout, as given to verify, pins or start.

It may be a grid (`grids.py`), JSON, a link (a board viewer's URL; see `links.py`), or Python rows.
"""

import os
from collections import defaultdict
from typing import Any, NamedTuple

from csp.base import limits
from csp.base.errors import InputError, excerpt
from csp.base.grid import AS_GIVEN, Cell, Layout, Placement, Pose, Size, by_cell, size_of
from csp.base.limits import is_whole
from csp.base.text import Text, as_text, read_json
from csp.extras.pieces.links import EMPTY, parse_link
from csp.jigsaw.tiles import Jigsaw, Look
from csp.reading.grids import has_grid_with_poses, read_grid

_EXAMPLE = '{"tile": 1951, "turns": 0, "flipped": false}'
_LONGEST_PATH = 1000  # characters; a longer string is not looked for among the files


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
    if isinstance(source, str) and _names_a_file(source):
        raise InputError(f"{excerpt(source)} names a file; give it as a pathlib.Path")
    if isinstance(source, str | os.PathLike | Text):
        return read_layout(as_text(source, "<layout>"), puzzle)
    if isinstance(source, dict):
        return _from_rows(source.get("layout"))
    if hasattr(source, "layout"):
        return _from_rows(source.layout)
    return _from_rows(source)


def _names_a_file(string: str) -> bool:
    return len(string) <= _LONGEST_PATH and os.path.isfile(string)


def as_it_lies(puzzle: Jigsaw) -> PartialLayout | None:
    """Give the layout that a puzzle's own file shows. Only a link shows one."""
    if not puzzle.is_laid or puzzle.board is None:
        return None
    placements = [tile.placed(AS_GIVEN) for tile in puzzle.tiles]
    return _from_rows(puzzle.board.in_rows(placements))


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
