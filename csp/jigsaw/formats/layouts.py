"""Read a layout as people write one: JSON, a grid of ids with or without poses, or a link."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from csp.base import limits
from csp.base.cells import cells, unquoted
from csp.base.checks import is_whole
from csp.base.errors import InputError, excerpt
from csp.base.grid import AS_GIVEN, Cell, Layout, Placement, Pose, Size, by_cell, size_of
from csp.base.text import Text, as_text
from csp.jigsaw.formats.json_text import read_json
from csp.jigsaw.formats.links import EMPTY, parse_link
from csp.jigsaw.puzzle.tiles import Jigsaw, Look

_EXAMPLE = '{"tile": 1951, "turns": 0, "flipped": false}'
_CELL = re.compile(r"\.|([0-9]{1,100})(?:([rf])([0-3]))?", re.IGNORECASE)


class Sketch(NamedTuple):
    """A layout that may have empty cells, and tiles whose pose is not given."""

    board: Size
    tiles: dict[Cell, int]
    poses: dict[Cell, Pose]
    motifs: str | None = None

    @property
    def is_full(self) -> bool:
        return len(self.tiles) == self.board.area

    def layout(self) -> Layout:
        """Of a full sketch. A tile with no pose lies as given."""
        poses = self.poses
        laid = (Placement(self.tiles[x], *poses.get(x, AS_GIVEN)) for x in self.board.cells())
        return self.board.in_rows(laid)


def as_sketch(given: Any, puzzle: Jigsaw) -> Sketch:
    """From a text or a path to one; from a result; or from rows of placements, ids and None."""
    if isinstance(given, str) and given[:1000] == given and os.path.isfile(given):
        raise InputError(f"{excerpt(given)} names a file; give it as a pathlib.Path")
    if isinstance(given, str | os.PathLike | Text):
        return read_sketch(as_text(given, "<layout>"), puzzle)
    rows = given.get("layout") if isinstance(given, dict) else getattr(given, "layout", given)
    return _from_rows(rows)


def as_it_lies(puzzle: Jigsaw) -> Sketch | None:
    """A link is a puzzle and a layout at once."""
    if not (puzzle.is_laid and puzzle.board):
        return None
    return _from_rows(puzzle.board.in_rows(tile.placed(AS_GIVEN) for tile in puzzle.tiles))


def read_sketch(text: Text, puzzle: Jigsaw) -> Sketch:
    """The text may be the whole output of a solve, with a link or a grid somewhere in it."""
    number, first = text.first()
    links = [at for at, line in text.numbered() if "board_edges" in line.lower()]
    try:
        if first.startswith(("{", "[[")):
            return _from_json(read_json(text))
        if links and not any(map(_has_poses, text.lines)):
            return _from_link(text, links[0], puzzle)
        return _from_rows(_grid(unquoted(text)))
    except InputError as error:
        raise error if error.line else InputError(error.cause, text.name, number) from None


def _from_json(data: object) -> Sketch:
    sketch = _from_rows(data.get("layout") if isinstance(data, dict) else data)
    if len(sketch.poses) < len(sketch.tiles):
        raise InputError(f"in JSON, each cell is null or like {_EXAMPLE}")
    return sketch


def _from_rows(rows: Any) -> Sketch:
    if not _is_list(rows) or not all(map(_is_list, rows)):
        raise InputError(f'a "layout" is a list of rows, each a list of {_EXAMPLE}')
    if not len(rows) or not len(rows[0]) or any(len(row) != len(rows[0]) for row in rows):
        raise InputError("a layout needs rows of one length, and at least one cell")
    limits.TILES.check(len(rows) * len(rows[0]))
    sketch = Sketch(size_of(rows), {}, {})
    for cell, item in by_cell(rows).items():
        match item._asdict() if isinstance(item, Placement) else item:
            case None:
                pass
            case {"tile": tile, "turns": turns, "flipped": bool(flipped)} if (
                is_whole(tile) and is_whole(turns) and 0 <= turns <= 3
            ):
                sketch.tiles[cell], sketch.poses[cell] = int(tile), Pose(int(turns), flipped)
            case _ if is_whole(item):
                sketch.tiles[cell] = int(item)
            case _:
                cause = (
                    f"cell {cell[0]},{cell[1]} should be like {_EXAMPLE}, with turns from 0 to 3"
                )
                raise InputError(f"{cause}: {excerpt(str(item))}")
    return sketch


def _is_list(value: object) -> bool:
    return isinstance(value, list | tuple) or getattr(value, "ndim", 0) > 0


def _has_poses(line: str) -> bool:
    matches = [_CELL.fullmatch(word) for word in re.split(r"[\s,;]+", line.strip())]
    return all(matches) and any(match and match[2] for match in matches)


def _grid(text: Text) -> list[list[Placement | int | None]]:
    lines = list(text.numbered())
    has_poses = any(_has_poses(line) for _, line in lines)
    if has_poses and not all(_is_row(line) for _, line in lines):  # it stands among other output
        if sum(line.startswith("Layout ") for _, line in lines) > 1:
            raise InputError("this holds several layouts; keep one")
        lines = [(number, line) for number, line in lines if _has_poses(line)]
    for number, line in lines:
        if not _is_row(line):
            raise text.error(number, "expected a row of a layout, such as '1951r2 2311f0 .'")
    return [list(_placements(line, has_poses)) for _, line in lines]


def _words(line: str) -> list[str]:
    return [word for cell in cells(line) for word in cell.split() or ["."]]


def _is_row(line: str) -> bool:
    return all(map(_CELL.fullmatch, _words(line)))


def _placements(line: str, has_poses: bool) -> Iterable[Placement | int | None]:
    for tile, flip, turns in (_CELL.findall(word)[0] for word in _words(line)):
        if not tile:
            yield None
        else:
            yield (
                Placement(int(tile), int(turns or 0), flip in ("f", "F"))
                if has_poses
                else int(tile)
            )


def _from_link(text: Text, number: int, puzzle: Jigsaw) -> Sketch:
    """A link has no ids, so each cell gets the first unused piece that can look so."""
    if puzzle.pixels:
        raise text.error(number, "a link is a layout of coloured pieces, and these are pixel tiles")
    board, colours, motifs = parse_link(text, number)
    showing: dict[tuple[int, ...], list[Look]] = defaultdict(list)
    for look in sorted(puzzle.looks, key=lambda look: (look.flipped, look.turns > 0)):
        showing[look.sides].append(look)
    is_blank_a_piece = colours.count(EMPTY) <= len(showing[EMPTY])
    sketch, used = Sketch(board, {}, {}, motifs), set()
    for cell, sides in zip(board.cells(), colours, strict=True):
        if sides == EMPTY and not is_blank_a_piece:
            continue
        found = next((look for look in showing[sides] if look.tile not in used), None)
        if found is None:
            shown = " ".join(map(str, sides))
            raise text.error(number, f"no piece is left for cell {cell[0]},{cell[1]} ({shown})")
        used.add(found.tile)
        sketch.tiles[cell], sketch.poses[cell] = found.tile, found.poses[0]
    return sketch
