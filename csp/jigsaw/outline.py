"""The shape that pixel tiles make by themselves, when they are joined with no board."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from csp.base.grid import OPPOSITE, SIDES, STEPS, Cell, Size
from csp.jigsaw.puzzle.tiles import Jigsaw, Label, Look


class Outline(NamedTuple):
    """The largest patch of tiles whose edges lead from one to the next."""

    board: Size  # the smallest that holds it, with no more rows than columns
    tiles: int


def outline(puzzle: Jigsaw, tiles: Iterable[int]) -> Outline:
    """The outline of some of a puzzle's tiles."""
    tiles = list(tiles)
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
    """A flood fill from one tile, which follows an edge only if just one other tile has it."""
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
