"""Join a layout's picture and hunt for monsters in it.

The picture is one big integer, so a monster is looked for everywhere at once with a shift and an
AND for each of its pixels. It is the monster that is turned, not the picture.
"""

import re
from itertools import chain
from typing import NamedTuple

from csp.grid import POSES, Cell, Layout, Picture, Pose, board_of, posed
from csp.jigsaw.tiles import Jigsaw

SEA_MONSTER = (
    "..................#.",
    "#....##....##....###",
    ".#..#..#..#..#..#...",
)
_BITS = str.maketrans(".#", "01")


class Hunt(NamedTuple):
    """What is found with the monster in one pose."""

    pose: Pose
    shape: list[Cell]
    sightings: list[Cell]
    roughness: int  # how many `#` are under no monster

    @property
    def merit(self) -> tuple[int, int]:
        return len(self.sightings), self.roughness


def joined(puzzle: Jigsaw, layout: Layout) -> list[str]:
    tiles = puzzle.by_id
    bands = (
        zip(*[posed(tiles[p.tile].rows, p.pose)[1:-1] for p in row], strict=True) for row in layout
    )
    return ["".join([part[1:-1] for part in parts]) for parts in chain.from_iterable(bands)]


def hunt(picture: Picture, monster: Picture) -> list[Hunt]:
    """A hunt for each of the eight poses."""
    height, width = board_of(picture)
    sea = int("".join(picture).translate(_BITS)[::-1], 2)  # bit `row * width + col`
    hunts = []
    for pose in POSES:
        rows = posed(monster, pose)
        shape = [(r, c) for r, row in enumerate(rows) for c, x in enumerate(row) if x == "#"]
        tall, wide = board_of(rows)
        room = ("0" * (wide - 1) + "1" * (width - wide + 1)) * (height - tall + 1)
        found = int(room, 2) if tall <= height and wide <= width else 0
        for r, c in shape:
            found &= sea >> (r * width + c)
        covered = 0
        for r, c in shape:
            covered |= found << (r * width + c)
        sightings = [divmod(bit.start(), width) for bit in re.finditer("1", f"{found:b}"[::-1])]
        hunts.append(Hunt(pose, shape, sightings, sea.bit_count() - covered.bit_count()))
    return hunts
