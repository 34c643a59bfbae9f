"""The reference's two answers for a layout, worked out just as the puzzle's text says.

The rest of the package joins and hunts by quicker means. This file shares no code with them, so
that each can check the other.
"""

import re
from collections.abc import Iterator, Sequence
from math import prod
from typing import NamedTuple

from csp.base.grid import Layout
from csp.jigsaw.puzzle.tiles import Jigsaw

Rows = Sequence[str]


class Parts(NamedTuple):
    """What we print of a layout. Coloured pieces have only a part 1."""

    part1: int | None
    part2: int | str | None
    monsters: int | None


def parts_of(puzzle: Jigsaw, layout: Layout, monster: Rows) -> Parts:
    top, bottom = layout[0], layout[-1]
    corners = {top[0].tile, top[-1].tile, bottom[0].tile, bottom[-1].tile}
    if puzzle.kind == "pieces":
        return Parts(prod(corners), None, None)
    picture = _joined(puzzle, layout)
    monsters, roughness = max(_hunt(each, monster) for each in _orientations(picture))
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
        picture += ["".join(pieces) for pieces in zip(*insides, strict=True)]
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
    """How many monsters stand upright in the picture, and how many `#` are part of none."""
    body = [
        (down, right)
        for down, row in enumerate(monster)
        for right, pixel in enumerate(row)
        if pixel == "#"
    ]
    # To be quick, look first for the monster's fullest row. As a regular expression it matches
    # just where it should, since `.` is any pixel. The lookahead lets matches overlap.
    fullest = max(monster, key=lambda row: row.count("#"))
    depth = monster.index(fullest)
    fullest_row = re.compile(f"(?={fullest})")

    monsters = 0
    covered: set[tuple[int, int]] = set()
    for top in range(len(picture) - len(monster) + 1):
        for match in fullest_row.finditer(picture[top + depth]):
            left = match.start()
            if all(picture[top + down][left + right] == "#" for down, right in body):
                monsters += 1
                covered.update((top + down, left + right) for down, right in body)
    return monsters, "".join(picture).count("#") - len(covered)
