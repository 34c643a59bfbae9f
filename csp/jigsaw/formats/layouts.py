"""Read a layout as people write one: JSON, a grid of ids with or without poses, or a link."""

import os
import re
from collections import defaultdict
from itertools import product
from typing import Any, NamedTuple

from csp.base import limits
from csp.base.errors import InputError, excerpt
from csp.base.grid import AS_GIVEN, Cell, Layout, Placement, Pose, Size, by_cell, size_of
from csp.base.limits import is_whole
from csp.base.spreadsheet import split_row
from csp.base.text import Text, as_text, read_json
from csp.jigsaw.formats.links import EMPTY, parse_link
from csp.jigsaw.puzzle.tiles import Jigsaw, Look

_EXAMPLE = '{"tile": 1951, "turns": 0, "flipped": false}'
# pandas writes 1951.0 in a column that has an empty cell.
_CELL = re.compile(r"([0-9]{1,100})(?:([rf])([0-3])|\.0)?|\.?", re.IGNORECASE)


class PartialLayout(NamedTuple):
    """A layout that may have empty cells, and tiles whose pose is not given."""

    board: Size
    tiles: dict[Cell, int]
    poses: dict[Cell, Pose]
    motifs: str | None = None

    @property
    def is_full(self) -> bool:
        return len(self.tiles) == self.board.area

    def layout(self) -> Layout:
        """Of a full one. A tile with no pose lies as given."""
        poses = self.poses
        laid = (Placement(self.tiles[x], *poses.get(x, AS_GIVEN)) for x in self.board.cells())
        return self.board.in_rows(laid)


def as_partial_layout(source: Any, puzzle: Jigsaw) -> PartialLayout:
    """From a text or a path to one; from a result; or from rows of placements, ids and None."""
    if isinstance(source, str) and source[:1000] == source and os.path.isfile(source):
        raise InputError(f"{excerpt(source)} names a file; give it as a pathlib.Path")
    if isinstance(source, str | os.PathLike | Text):
        return read_layout(as_text(source, "<layout>"), puzzle)
    rows = source.get("layout") if isinstance(source, dict) else getattr(source, "layout", source)
    return _from_rows(rows)


def as_it_lies(puzzle: Jigsaw) -> PartialLayout | None:
    """A link is a puzzle and a layout at once."""
    if not (puzzle.is_laid and puzzle.board):
        return None
    return _from_rows(puzzle.board.in_rows(tile.placed(AS_GIVEN) for tile in puzzle.tiles))


def read_layout(text: Text, puzzle: Jigsaw) -> PartialLayout:
    """The text may be the whole output of a solve, with a link or a grid somewhere in it."""
    number, first = text.first()
    links = [at for at, line in text.numbered() if "board_edges" in line.lower()]
    try:
        if first.startswith(("{", "[[")):
            return _from_json(read_json(text))
        if links and not any(map(_has_poses, map(_words, text.lines))):
            return _from_link(text, links[0], puzzle)
        return _from_rows(_grid(text, len(puzzle.tiles)))
    except InputError as error:
        raise error if error.line else InputError(error.cause, text.name, number) from None


def _from_json(data: object) -> PartialLayout:
    given = _from_rows(data.get("layout") if isinstance(data, dict) else data)
    if len(given.poses) < len(given.tiles):
        raise InputError(f"in JSON, each cell is null or like {_EXAMPLE}")
    return given


def _from_rows(rows: Any) -> PartialLayout:
    if not _is_list(rows) or not all(map(_is_list, rows)):
        raise InputError(f'a "layout" is a list of rows, each a list of {_EXAMPLE}')
    if not len(rows) or not len(rows[0]) or any(len(row) != len(rows[0]) for row in rows):
        raise InputError("a layout needs rows of one length, and at least one cell")
    limits.TILES.check(len(rows) * len(rows[0]))
    given = PartialLayout(size_of(rows), {}, {})
    for cell, item in by_cell(rows).items():
        match item._asdict() if isinstance(item, Placement) else item:
            case None:
                pass
            case {"tile": tile, "turns": turns, "flipped": bool(flipped)} if (
                is_whole(tile) and is_whole(turns) and 0 <= turns <= 3
            ):
                given.tiles[cell], given.poses[cell] = int(tile), Pose(int(turns), flipped)
            case _ if is_whole(item):
                given.tiles[cell] = int(item)
            case _:
                cause = (
                    f"cell {cell[0]},{cell[1]} should be like {_EXAMPLE}, with turns from 0 to 3"
                )
                raise InputError(f"{cause}: {excerpt(str(item))}")
    return given


def _is_list(value: object) -> bool:
    return isinstance(value, list | tuple) or getattr(value, "ndim", 0) > 0


def _words(line: str) -> list[str]:
    return [word for cell in split_row(line) for word in re.split(r"[\s,;]+", cell)]


def _is_row(words: list[str]) -> bool:
    return all(map(_CELL.fullmatch, words))


def _has_poses(words: list[str]) -> bool:
    return _is_row(words) and any(word[-2:-1].isalpha() for word in words)


def _grid(text: Text, tiles: int) -> list[list[Placement | int | None]]:
    rows = {number: words for number, words in enumerate(map(_words, text.lines), 1) if words}
    has_poses = any(map(_has_poses, rows.values()))
    if has_poses and not all(map(_is_row, rows.values())):  # it stands among other output
        if sum(line.startswith("Layout ") for _, line in text.numbered()) > 1:
            raise InputError("this holds several layouts; keep one")
        rows = {number: words for number, words in rows.items() if _has_poses(words)}
    for number, words in rows.items():
        if not _is_row(words):
            raise text.error(number, "expected a row of a layout, such as '1951r2 2311f0 .'")
    grid = list(rows.values())
    if any(re.search("[,;\t]", text.lines[number - 1]) for number in rows):
        grid = _without_margins(grid, tiles)
    return [[_placement(word, has_poses) for word in row] for row in grid]


def _without_margins(grid: list[list[str]], tiles: int) -> list[list[str]]:
    """A spreadsheet's empty rows and columns are the board's if it then has a cell a tile."""
    words = {cell: word for cell, word in by_cell(grid).items() if word} or {(0, 0): ""}
    rows, cols = ({cell[axis] for cell in words} for axis in (0, 1))
    as_saved = range(len(grid)), range(max(map(len, grid)))
    as_used = range(max(rows) + 1), range(max(cols) + 1)
    packed = sorted(rows), range(min(cols), max(cols) + 1)
    shapes = product(*zip(as_saved, as_used, packed, strict=True))
    whole = (shape for shape in shapes if len(shape[0]) * len(shape[1]) == tiles)
    kept_rows, kept_cols = next(whole, as_used)
    limits.TILES.check(len(kept_rows) * len(kept_cols))
    return [[words.get((row, col), "") for col in kept_cols] for row in kept_rows]


def _placement(word: str, has_poses: bool) -> Placement | int | None:
    tile, flip, turns = _CELL.findall(word)[0]
    if not tile:
        return None
    return Placement(int(tile), int(turns or 0), flip in ("f", "F")) if has_poses else int(tile)


def _from_link(text: Text, number: int, puzzle: Jigsaw) -> PartialLayout:
    """A link has no ids, so each cell gets the first unused piece that can look so."""
    if puzzle.pixels:
        raise text.error(number, "a link is a layout of coloured pieces, and these are pixel tiles")
    board, colours, motifs = parse_link(text, number)
    showing: dict[tuple[int, ...], list[Look]] = defaultdict(list)
    for look in sorted(puzzle.looks, key=lambda look: (look.flipped, look.turns > 0)):
        showing[look.sides].append(look)
    is_blank_a_piece = colours.count(EMPTY) <= len(showing[EMPTY])
    given, used = PartialLayout(board, {}, {}, motifs), set()
    for cell, sides in zip(board.cells(), colours, strict=True):
        if sides == EMPTY and not is_blank_a_piece:
            continue
        found = next((look for look in showing[sides] if look.tile not in used), None)
        if found is None:
            shown = " ".join(map(str, sides))
            raise text.error(number, f"no piece is left for cell {cell[0]},{cell[1]} ({shown})")
        used.add(found.tile)
        given.tiles[cell], given.poses[cell] = found.tile, found.poses[0]
    return given
