"""Find the shape that pixel tiles form when they are joined by their sides, with no board.

`census.py` compares that shape with the number of tiles, to notice lost or extra tiles.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from csp.base.grid import OPPOSITE, SIDES, STEPS, Cell, Size
from csp.jigsaw.puzzle.tiles import Jigsaw, Label, Look


class Outline(NamedTuple):
    """The size of the largest connected patch of tiles."""

    board: Size  # the patch's bounding box, turned to have no more rows than columns
    tile_count: int


def outline(puzzle: Jigsaw, tiles: Iterable[int]) -> Outline:
    """Join the tiles with these ids into patches, and measure the largest patch."""
    tiles = list(tiles)
    # For each side and label, the looks that show the label on that side.
    showing: dict[tuple[int, Label], list[Look]] = defaultdict(list)
    for tile in tiles:
        for look in puzzle.looks_of[tile]:
            for side in SIDES:
                showing[side, look.sides[side]].append(look)

    largest: dict[Cell, Look] = {}
    used: set[int] = set()
    for tile in tiles:
        if tile not in used:
            patch = _patch(puzzle.looks_of[tile][0], showing, used)
            largest = max(largest, patch, key=len)
    height = len({row for row, _ in largest})
    width = len({col for _, col in largest})
    return Outline(Size(min(height, width), max(height, width)), len(largest))


def _patch(
    first: Look, showing: dict[tuple[int, Label], list[Look]], used: set[int]
) -> dict[Cell, Look]:
    """Flood fill from one look, crossing a side only if exactly one look of another tile fits it.

    The patch's tiles are added to `used`.
    """
    patch = {(0, 0): first}
    used.add(first.tile)
    frontier = [(0, 0)]
    while frontier:
        row, col = frontier.pop()
        look = patch[row, col]
        for side, (down, right) in enumerate(STEPS):
            facing = showing.get((OPPOSITE[side], look.sides[side]), [])
            others = [other for other in facing if other.tile != look.tile]
            beyond = row + down, col + right
            if len(others) == 1 and others[0].tile not in used and beyond not in patch:
                patch[beyond] = others[0]
                used.add(others[0].tile)
                frontier.append(beyond)
    return patch
