"""Work out a layout's two answers in the plain way that the puzzle's text describes.

`monsters.py` joins the picture and finds monsters by a quicker method. The two files share
no code, so that each can check the other.
"""

import re
from collections.abc import Iterator, Sequence
from math import prod
from typing import NamedTuple

from csp.base.grid import Layout
from csp.jigsaw.tiles import Jigsaw

Rows = Sequence[str]


class Parts(NamedTuple):
    """A layout's answers. Coloured pieces have only a part 1."""

    part1: int | None  # the product of the corner tiles' ids
    part2: int | str | None  # the roughness: how many `#` are part of no monster
    monsters: int | None  # how many there are, in the orientation that shows most


def parts_of(puzzle: Jigsaw, layout: Layout, monster: Rows) -> Parts:
    top, bottom = layout[0], layout[-1]
    corners = {top[0].tile, top[-1].tile, bottom[0].tile, bottom[-1].tile}
    if not puzzle.has_pixels:
        return Parts(prod(corners), None, None)
    picture = _joined(puzzle, layout)
    filled = "".join(picture).count("#")
    hunts = [_hunt(posed, monster) for posed in _orientations(picture)]
    # `max` picks the orientation with the most monsters, and of those the roughest.
    monsters, roughness = max((monsters, filled - covered) for monsters, covered in hunts)
    return Parts(prod(corners), roughness, monsters)


def _joined(puzzle: Jigsaw, layout: Layout) -> Rows:
    """Remove each tile's border, pose it, and put the tiles side by side."""
    picture = []
    for placements in layout:
        insides = []
        for tile, turns, flipped in placements:
            rows: Rows = [row[1:-1] for row in puzzle.by_id[tile].rows[1:-1]]
            if flipped:
                rows = _flipped(rows)
            for _ in range(turns):
                rows = _turned(rows)
            insides.append(rows)
        picture += ["".join(segments) for segments in zip(*insides, strict=True)]
    return picture


def _orientations(picture: Rows) -> Iterator[Rows]:
    for _ in range(4):
        yield picture
        yield _flipped(picture)
        picture = _turned(picture)


def _flipped(rows: Rows) -> Rows:
    return [row[::-1] for row in rows]


def _turned(rows: Rows) -> Rows:
    """A clockwise quarter turn: each column, read from the bottom up, becomes a row."""
    width = len(rows[0])
    bottom_up = "".join(reversed(rows))
    return [bottom_up[col::width] for col in range(width)]


def _hunt(picture: Rows, monster: Rows) -> tuple[int, int]:
    """How many monsters stand upright in the picture, and how many `#` they cover."""
    body = [
        (down, right)
        for down, row in enumerate(monster)
        for right, pixel in enumerate(row)
        if pixel == "#"
    ]
    # For speed, look first for the monster's row with the most `#`. That row is already a regular
    # expression, in which `.` matches any pixel. Only its first pixel is consumed, so that
    # matches may overlap.
    fullest = max(monster, key=lambda row: row.count("#"))
    fullest_down = monster.index(fullest)
    fullest_row = re.compile(f"{fullest[0]}(?={fullest[1:]})")

    monsters = 0
    covered: set[tuple[int, int]] = set()
    for top in range(len(picture) - len(monster) + 1):
        for match in fullest_row.finditer(picture[top + fullest_down]):
            left = match.start()
            if all(picture[top + down][left + right] == "#" for down, right in body):
                monsters += 1
                covered.update((top + down, left + right) for down, right in body)
    return monsters, len(covered)
