"""Read a square tile in any pose without turning it.

With the pixels in one string, each row or column, forwards or backwards, is one slice of it.
"""

from collections.abc import Callable
from functools import cache
from operator import itemgetter

from csp.base.grid import POSES, Cell, Pose, Size

Cutter = Callable[[str], tuple[str, ...]]
Line = tuple[Cell, Cell]  # its first pixel and its last


@cache
def edge_cutters(size: int) -> dict[tuple[int, bool], Cutter]:
    """By pose: north, east, south and west, each read left to right or top to bottom."""
    nw, ne, sw, se = Size(size, size).corners
    return _cutters(size, [(nw, ne), (ne, se), (sw, se), (nw, sw)])


@cache
def inside_cutters(size: int) -> dict[tuple[int, bool], Cutter]:
    """By pose: the rows without the border."""
    return _cutters(size, [((row, 1), (row, size - 2)) for row in range(1, size - 1)])


@cache
def backward_cutter(size: int) -> Cutter:
    """The edges as given, each read the other way."""
    nw, ne, sw, se = Size(size, size).corners
    return _cutters(size, [(ne, nw), (se, ne), (se, sw), (sw, nw)])[POSES[0]]


def _cutters(size: int, lines: list[Line]) -> dict[tuple[int, bool], Cutter]:
    return {pose: itemgetter(*(_slice(size, pose, line) for line in lines)) for pose in POSES}


def _slice(size: int, pose: Pose, line: Line) -> slice:
    tile = Size(size, size)
    (row, col), (last_row, last_col) = (tile.moved(end, pose.inverse()) for end in line)
    step = (1 if row == last_row else size) * (1 if (row, col) <= (last_row, last_col) else -1)
    stop = last_row * size + last_col + step
    return slice(row * size + col, stop if stop >= 0 else None, step)
